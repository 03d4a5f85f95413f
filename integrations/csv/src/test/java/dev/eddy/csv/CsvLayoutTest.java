package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.EddyIoException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Headers, rows and separators. In the tables, `/` ends a line.
class CsvLayoutTest extends CsvFixture {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a,a,,a_2/1,2,3,4            => {'a':1,'a_3':2,'column3':3,'a_2':4}
          ,a/0,x                      => {'column1':0,'a':'x'}
          "","a"/"1",x                => {'column1':1,'a':'x'}
          a,,,d/1,2,3,4               => {'a':1,'column2':2,'column3':3,'d':4}
          Title//,a,b/0,1,2           => {'column1':0,'a':1,'b':2}
          Title,,/,a,b/0,1,2          => {'column1':0,'a':1,'b':2}
          Title//a,b/x,y              => {'a':'x','b':'y'}
          `#id,name/1,x`              => {'#id':1,'name':'x'}
          `# of items,name/3,x`       => {'# of items':3,'name':'x'}
          a,b/#1,x                    => {'a':'#1','b':'x'}
          land,2023,2024/x,1,2        => {'land':'x','2023':1,'2024':2}
          bob,12/ann,13               => {'column1':'bob','column2':12} {'column1':'ann','column2':13}
          1,5;2,5/3,5;4               => {'column1':1.5,'column2':2.5} {'column1':3.5,'column2':4.0}
          Price, EUR;Qty/1,5;2        => {'Price, EUR':1.5,'Qty':2}
          id,tags/1,a;b;c/2,d;e;f     => {'id':1,'tags':'a;b;c'} {'id':2,'tags':'d;e;f'}
          1001,2024-01-05,12.5,7,A7/1002,2024-01-06,3.25,8,15 => {'column1':1001,'column2':'2024-01-05','column3':12.5,'column4':7,'column5':'A7'} {'column1':1002,'column2':'2024-01-06','column3':3.25,'column4':8,'column5':'15'}
          Ann,ann@x.org/Bo,bo@x.org   => {'column1':'Ann','column2':'ann@x.org'} {'column1':'Bo','column2':'bo@x.org'}
          x,1950,2040/y,3,4           => {'column1':'x','column2':1950,'column3':2040} {'column1':'y','column2':3,'column3':4}
          land,1990,2020/x,1,2        => {'land':'x','1990':1,'2020':2}
          x,1990,2020/y,1985,2015     => {'column1':'x','column2':1990,'column3':2020} {'column1':'y','column2':1985,'column3':2015}
          id,2024/1,5                 => {'id':1,'2024':5}
          id,1,2,3/7,4,5,6            => {'id':7,'1':4,'2':5,'3':6}
          id,10,20/7,0.5,1.5          => {'id':7,'10':0.5,'20':1.5}
          "1","2"/3,4                 => {'1':3,'2':4}
          "1","2"/"3","4"             => {'column1':1,'column2':2} {'column1':3,'column2':4}
          a,b/x,y/a,b/"a",b           => {'a':'x','b':'y'} {'a':'a','b':'b'}
          a,b/1,y/\ufeffa,b/2,z        => {'a':1,'b':'y'} {'a':2,'b':'z'}
          a b/1 2                     => {'a':1,'b':2}
          full name/Ann Lee           => {'full name':'Ann Lee'}
          room name/Room 12           => {'room name':'Room 12'}
          sent at/2024-01-31 10:00    => {'sent at':'2024-01-31T10:00:00'}
          tags/a;b/c;d                => {'tags':'a;b'} {'tags':'c;d'}
          price/1,5/2,5               => {'price':1.5} {'price':2.5}
          a/1//2///                   => {'a':1} {'a':null} {'a':2}
          a/""/x                      => {'a':''} {'a':'x'}
          a,b/5" nail,x               => {'a':'5\\' nail','b':'x'}
          a\tb/x\ty/"Hi" there\tz     => {'a':'x','b':'y'} {'a':'\\'Hi\\' there','b':'z'}
          a\tb/"Hi" there\tz          => {'a':'\\'Hi\\' there','b':'z'}
          """)
  void isRead(String text, String rows) {
    assertThat(String.join(" ", read(text.replace('/', '\n')).rows())).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a,b/1,2/"x/y",2/3       => CorruptFileException: t.csv, line 5: the row has 1 cell, and the table has 2.
          a,b/1,2/1,2,3           => CorruptFileException: t.csv, line 3: the row has 3 cells, and the table has 2.
          a,b,c/x,1,/y,1,234,/z,2, => CorruptFileException: t.csv, line 3: the row has 4 cells
          a,b/1,2,3/4,5,6         => CorruptFileException: t.csv, line 2: the row has 3 cells
          a,b/1,2/3,"x/4,5        => CorruptFileException: t.csv, line 3: a quote opens and never closes
          a,b/1,"x"y"             => CorruptFileException: t.csv, line 2: text follows a closing quote
          name/Lee, Ann/Roe, Bob  => BadQueryException: t.csv, line 1: "name" has fewer cells
          Staff,,/a,b,c/x,y,z     => BadQueryException: t.csv, line 1: "Staff" has fewer cells than the rows below it.
          bob,12,A7/ann,13,15     => BadQueryException: t.csv, line 1: the first row may be a header or hold values
          0,1/5,6                 => BadQueryException: t.csv, line 1: the first row may be a header
          1,2,3,A7/4,5,6,15       => BadQueryException: t.csv, line 1: the first row may be a header
          nm,400,450,500/x,.1,.2,.3 => BadQueryException: t.csv, line 1: the first row may be a header
          land,2020,2021/FR,1999,2500 => BadQueryException: t.csv, line 1: the first row may be a header
          name,1,2,3/ann,5,2,4    => BadQueryException: t.csv, line 1: the first row may be a header
          bob,NA/ann,13           => BadQueryException: t.csv, line 1: the first row may be a header
          bob,Oslo/ann,Oslo/jo,Oslo => BadQueryException: t.csv, line 1: the first row may be a header
          On,2024-12-06/a,b/x,1/y,2 => BadQueryException: t.csv, line 1: "On" stands above a row that looks like a header
          a,b;c/x,y;z             => BadQueryException: t.csv, line 1: either of two separators fits every row.
          ``                      => CorruptFileException: t.csv is empty
          PK\3\4zip               => UnsupportedException: t.csv is a workbook
          """)
  void isRefused(String text, String message) {
    assertThat(refusal(csv(text.replace('/', '\n')))).startsWith(message);
  }

  @Test
  void eachRefusalHasItsOption() {
    assertThat(read(csv("a,b\n3\n").padShortRows(true)).rows()).containsExactly("{'a':3,'b':null}");
    assertThat(read(csv("a,b\n1,2,3\n4,5\n").skipLine(2)).rows()).containsExactly("{'a':4,'b':5}");
    assertThat(read(csv("a,b\n1,\"x\n").quotes(false)).rows())
        .containsExactly("{'a':1,'b':'\\'x'}");
    assertThat(read(csv("a,b;c\nx,y;z\n").separator(';')).rows())
        .containsExactly("{'a,b':'x,y','c':'z'}");
    assertThat(read(csv("\"My\" staff\na,b\nx,y\n").headerLine(2)).rows())
        .containsExactly("{'a':'x','b':'y'}");
    assertThat(read(csv("x\n").headerLine(0)).rows()).containsExactly("{'column1':'x'}");
    assertThat(refusal(csv("a\n1\n").headerLine(9))).endsWith("t.csv ends before its header");
  }

  @Test
  void emptyRowsCanBeKept() {
    assertThat(read(csv("a,b\n,\n\n1,2\n").keepEmptyRows(true)).rows())
        .containsExactly("{'a':null,'b':null}", "{'a':1,'b':2}");
    assertThat(read(csv("a\n1\n\n").keepEmptyRows(true)).rows())
        .containsExactly("{'a':1}", "{'a':null}");
  }

  @Test
  void aHeaderAloneIsATableWithoutRows() {
    assertThat(read("a,b\n")).isEqualTo(new Read("{a: utf8, b: utf8}", List.of(), List.of()));
  }

  @Test
  void aRowOfTotalsIsPointedOut() {
    Read table = read("a,b\nx,1\ny,2\nTotal,3\n");
    assertThat(table.rows()).hasSize(3);
    assertThat(table.notes())
        .singleElement()
        .asString()
        .contains("line 4", "totals", "skipLine(4)");
  }

  @Test
  void aFileThatChangesBetweenThePassesIsRefused() {
    try (CsvInput input = csv("a\n1\n").open()) {
      save("t.csv", "a\n1\nx\n");
      assertThatThrownBy(() -> Tables.rows(input))
          .isInstanceOf(EddyIoException.class)
          .hasMessageEndingWith("t.csv changed while it was being read");
    }
  }

  @Test
  void longCellsAndWideRowsHaveRoom() {
    String text = "xé€😀".repeat(600_000);
    assertThat(read("a,b\n1," + text + "\n").rows()).containsExactly("{'a':1,'b':'" + text + "'}");
    try (CsvInput input = csv("a,".repeat(19_999) + "a\n" + "1,".repeat(19_999) + "1\n").open()) {
      assertThat(input.schema().name(19_999)).isEqualTo("a_20000");
    }
    assertThat(refusal(csv("a,".repeat(100_001))))
        .startsWith("LimitReachedException: t.csv, line 1");
  }

  @Test
  void aMessageShowsNoControlCharactersAndLittleText() {
    assertThat(refusal(csv("a\n1\n\u001b[2J" + "x".repeat(1000)).type("a", "i64")))
        .doesNotContain("\u001b")
        .hasSizeLessThan(250);
  }
}
