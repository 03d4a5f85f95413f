package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The layouts that R, pandas and databases write. In the tables, `~` ends a line, `→` is a tab and
/// `¬` a backslash.
class CsvProgramsTest extends CsvFixture {
  private static String spelled(String text) {
    return text.replace('~', '\n').replace('→', '\t').replace('¬', '\\');
  }

  private void assertRows(String text, String rows) {
    assertThat(String.join(" ", read(spelled(text)).rows())).isEqualTo(spelled(rows));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          "","s","x"~"1","NA",1.5~"2",NA,NA  => {'column1':1,'s':'NA','x':1.5} {'column1':2,'s':null,'x':null}
          "";"s";"x"~"a";"b c";1,5           => {'column1':'a','s':'b c','x':1.5}
          "s" "x"~"1" "b, c" 1.5~"2" NA 2    => {'column1':1,'s':'b, c','x':1.5} {'column1':2,'s':null,'x':2.0}
          "s" "t"~"b c" "said ¬"hi¬" C:¬new" => {'s':'b c','t':'said ¬'hi¬' C:¬¬new'}
          "x"~"a" 5~"b" 6                    => {'column1':'a','x':5} {'column1':'b','x':6}
          "s","t"~"r","u","v"                => {'column1':'r','s':'u','t':'v'}
          "2023"→"2024"~"a"→1→2              => {'column1':'a','2023':1,'2024':2}
          s x~1 ann 1.5~2 bo NA              => {'column1':1,'s':'ann','x':1.5} {'column1':2,'s':'bo','x':null}
          a→b~geneA→1→2~geneB→3→4            => {'column1':'geneA','a':1,'b':2} {'column1':'geneB','a':3,'b':4}
          10→20~a→1→2                        => {'column1':'a','10':1,'20':2}
          a→b~r→u→NA~q→w→z                   => {'column1':'r','a':'u','b':null} {'column1':'q','a':'w','b':'z'}
          x y s~5.1 3.5 setosa               => {'x':5.1,'y':3.5,'s':'setosa'}
          s1,s2~geneA,1,2                    => {'column1':'geneA','s1':1,'s2':2}
          a b~geneA 1 2                      => {'column1':'geneA','a':1,'b':2}
          """)
  void r(String text, String rows) {
    assertRows(text, rows);
  }

  @Test
  void rowNamesBetweenCommasMayBeADecimalComma() {
    CsvInput.Builder file = csv("name,price\napple,1,5\npear,2,25\n");
    assertThat(refusal(file)).contains("line 2", "needs quotes", "rowNames(true)");
    assertThat(read(file.rowNames(true)).rows()).contains("{'column1':'pear','name':2,'price':25}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          ,0,1~0,5,6~1,7,8                  => {'column1':0,'0':5,'1':6} {'column1':1,'0':7,'1':8}
          ,0~0,5                            => {'column1':0,'0':5}
          0,1~1.5,x                         => {'0':1.5,'1':'x'}
          ,s~a,x                            => {'column1':'a','s':'x'}
          ,,s~a,b,x                         => {'column1':'a','column2':'b','s':'x'}
          ,2024-01-01~a,5                   => {'column1':'a','2024-01-01':5}
          x~1.5~""~2.5                      => {'x':1.5} {'x':null} {'x':2.5}
          ,p,p~,min,max~town,,~Oslo,1,2     => {'town':'Oslo','p_min':1,'p_max':2}
          ,p,p~year,a,b~town,,~Oslo,1,2     => {'town':'Oslo','p_a':1,'p_b':2}
          ,p,p~,min,max~0,1,2               => {'column1':0,'p_min':1,'p_max':2}
          """)
  void pandas(String text, String rows) {
    assertRows(text, rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          id,s~1,"said ¬"hi¬""~2,"C:¬¬"  => {'id':1,'s':'said ¬'hi¬''} {'id':2,'s':'C:¬¬'}
          1,"a¬",b"~2,¬N                 => {'column1':1,'column2':'a¬',b'} {'column1':2,'column2':null}
          1,"C:¬¬d"~2,¬N                 => {'column1':1,'column2':'C:¬¬d'} {'column1':2,'column2':null}
          1→a¬→b~2→c¬~d~3→¬¬N            => {'column1':1,'column2':'a¬tb'} {'column1':2,'column2':'c¬nd'} {'column1':3,'column2':'¬¬N'}
          1→"a"~2→b¬tc~3→¬N              => {'column1':1,'column2':'¬'a¬''} {'column1':2,'column2':'b¬tc'} {'column1':3,'column2':null}
          1,a¬,b~2,c                     => {'column1':1,'column2':'a,b'} {'column1':2,'column2':'c'}
          1→~2→¬N                        => {'column1':1,'column2':''} {'column1':2,'column2':null}
          id→s~1→5¬" in C:¬¬             => {'id':1,'s':'5¬' in C:¬¬'}
          id→s~1→{"a":"¬""}              => {'id':1,'s':'{¬'a¬':¬'¬¬¬'¬'}'}
          x→¬N~y→z                       => {'column1':'x','column2':null} {'column1':'y','column2':'z'}
          id→s~1→AC¬DC~2→¬N              => {'id':1,'s':'AC¬¬DC'} {'id':2,'s':null}
          id,s~1,"C:¬"~2,C:¬new~3,¬¬host => {'id':1,'s':'C:¬¬'} {'id':2,'s':'C:¬¬new'} {'id':3,'s':'¬¬¬¬host'}
          """)
  void backslashes(String text, String rows) {
    assertRows(text, rows);
  }

  @Test
  void aDumpOfTextAloneMayLackAHeader() {
    assertThat(refusal(csv(spelled("ann→Oslo~bo→¬N~")))).contains("headerLine(0)");
  }

  @Test
  void escapesMayFirstShowOnTheLastLine() {
    String start = "id,s\n" + "1,\"a\\\\b\"\n".repeat(5000);
    assertThat(read(start + "2,\"\\\"\"\n").rows())
        .startsWith("{'id':1,'s':'a\\\\b'}")
        .endsWith("{'id':2,'s':'\\''}");
    assertThat(refusal(csv(start + "2,\"\\\"\"\n").backslashEscapes(false)))
        .contains("line 5002", "backslashEscapes(true)");
  }

  @Test
  void anEscapedLineEndIsKeptAndCountedWhereverABufferEnds() {
    String text = "id\ts\n" + "1\ta\r\\\nbc\n".repeat(9000);
    assertThat(read(text).rows()).hasSize(9000).containsOnly("{'id':1,'s':'a\\r\\nbc'}");
    assertThat(refusal(csv("\ufeffa\tb\n1\tx\\\ny\n2\n").backslashEscapes(true)))
        .contains("line 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          id→s~1→"A"~2→"B" again   => {'id':1,'s':'¬'A¬''} {'id':2,'s':'¬'B¬' again'}
          id→s~1→"A"~2→5" nail     => {'id':1,'s':'¬'A¬''} {'id':2,'s':'5¬' nail'}
          id→s~1→"A~2→B            => {'id':1,'s':'¬'A'} {'id':2,'s':'B'}
          id→s~1→"A"~2→"B~""C""!"  => {'id':1,'s':'A'} {'id':2,'s':'B¬n¬'C¬'!'}
          """)
  void tsvWithAndWithoutQuoting(String text, String rows) {
    assertRows(text, rows);
  }

  @Test
  void tsvMayFirstShowOnTheLastLineThatItDoesNotQuote() {
    assertThat(read("id\ts\n" + "1\t\"A\"\n".repeat(5000) + "2\t\"B\" again\n").rows())
        .hasSize(5001)
        .startsWith("{'id':1,'s':'\\'A\\''}");
  }

  @Test
  void quotesThatMayEncloseRowsAreAskedAbout() {
    CsvInput.Builder file = csv(spelled("id→s~1→\"A~2→B~3→C\"~"));
    assertThat(refusal(file)).contains("line 2", "quotes(false)", "quotes(true)");
    assertThat(read(file.quotes(false)).rows()).hasSize(3);
    assertThat(read(file.quotes(true)).rows()).hasSize(1);
  }

  @Test
  void quotedTsvThatIsCutShortIsRefused() {
    assertThat(refusal(csv(spelled("\"a\"→\"b\"~\"x\"→\"y")))).contains("cut short");
  }
}
