package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The types and values of columns. In the tables, `~` separates the cells of one column.
class CsvTypesTest extends CsvFixture {
  private CsvInput.Builder column(String cells) {
    return csv("x,k\n\"" + cells.replace("~", "\",k\n\"") + "\",k\n").headerLine(1);
  }

  private static void assertColumn(Read table, String type, String values) {
    assertThat(table.schema()).isEqualTo("{x: " + type + ", k: utf8}");
    assertThat(table.rows().stream().map(row -> row.replaceAll("^\\{'x':|,'k':'k'}$|'", "")))
        .containsExactly(values.split("~", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~-9223372036854775808~+5~         | i64 | 1~-9223372036854775808~5~null
          18446744073709551615~0             | u64 | 18446744073709551615~0
          1~2.5~.5~1e3~-0.0~NaN~-inf         | f64 | 1.0~2.5~0.5~1000.0~-0.0~NaN~-Infinity
          0.30000000000000004~4.9E-324       | f64 | 0.30000000000000004~4.9E-324
          0.10000000000000001~1.000000000000000056e-01 | f64 | 0.1~0.1
          1.234~5.678                        | f64 | 1.234~5.678
          1,23,456~1,000,000~7               | i64 | 123456~1000000~7
          9007199254740993~0.5               | decimal(18,1) | 9007199254740993.0~0.5
          0.12345678901234567890123~-1       | decimal(38,23) | 0.12345678901234567890123~-1.00000000000000000000000
          1~NA~null~-~\\N~2                  | i64 | 1~null~null~null~null~2
          true~N/A~FALSE                     | bool | true~null~false
          31 Jan 2024~1-FEB-24~Sept 3, 2024~Monday, March 4th 2024 | date | 2024-01-31~2024-02-01~2024-09-03~2024-03-04
          01.02.2024~03.04.2024              | date | 2024-02-01~2024-04-03
          01/01/2024~02/02/2024              | date | 2024-01-01~2024-02-02
          0001-01-01~+10000-01-01~0000-00-00 | date | 0001-01-01~+10000-01-01~null
          9:05~23:59:59.5~12:30 AM~12:00:01 pm | time(us) | 09:05:00~23:59:59.5~00:30:00~12:00:01
          2024-01-31~2024-01-31 13:45~1/31/2024 1:45:07 PM | timestamp(us) | 2024-01-31T00:00:00~2024-01-31T13:45:00~2024-01-31T13:45:07
          1969-12-31T23:59:59.123456789      | timestamp(ns) | 1969-12-31T23:59:59.123456789
          2024-01-31T12:00:00Z~2024-01-31 12:00:00+05:30~2024-01-31 12:00 -0100~2024-01-31 12:00:00 UTC | timestamp(us,UTC) | 2024-01-31T12:00:00Z~2024-01-31T06:30:00Z~2024-01-31T13:00:00Z~2024-01-31T12:00:00Z
          """)
  void isInferred(String cells, String type, String values) {
    assertColumn(read(column(cells)), type, values);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "007~12",
        "+4915112345678~+14155550100",
        "12345678901234567890123~1",
        "18446744073709551615~-1",
        "1e400~1",
        "12E3~45E1",
        "192.168.100.200~10.100.100.100",
        "555 123 456~555 987 654",
        "255,128,100~200,100,150",
        "101,102,303~404,505,606",
        "1,234,56,789",
        "1.2.10~1.3.11",
        "10-11-12~01-02-03",
        "(1)~(2)",
        "NA~US~DE",
        "Nan~Inf",
        "yes~no",
        " a~b ~",
        "9999-12-31 00:00:00.000000001",
        "2024-01-31 00:00:00.0000000001",
        "24:00~25:61"
      })
  void staysTextSoAsToLoseNothing(String cells) {
    assertColumn(read(column(cells)), "utf8", cells);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1~2~about 3           | line 4, column "x": "about 3" is not a number, so the column is text. To read it as null, use nullText("about 3")
          kg~1~2                | skipLine(2). If the row is the header, use headerLine(2).
          2024-01-01~2024-02-30 | "2024-02-30" is not a date or time
          1.5~1,5               | "1.5" and "1,5" (line 3) differ in decimal mark
          13/01/2024~01/13/2024 | differ in the order of day and month
          2024-01-01 00:00Z~2024-01-01 00:00 | differ in having a time zone
          $5~$1,000.50          | has a currency symbol, so the column is text. To read the numbers, use type("x", "f64")
          """)
  void staysTextWithANote(String cells, String note) {
    Read table = read(column(cells));
    assertColumn(table, "utf8", cells);
    assertThat(table.notes()).singleElement().asString().contains(note);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          u8 | 007~255~12.0~NaN~n/a | 7~255~12~null~null
          utf8 | 1.50~NA | 1.50~NA
          decimal(15,2) | $1,000.5~-3~(4.25)~1e2 | 1000.50~-3.00~-4.25~100.00
          decimal(38,0) | 12345678901234567890123 | 12345678901234567890123
          f32 | 1.00000017881393421514957253748434595763683319091796875001 | 1.0000001
          f16 | 1.5 | 1.5
          bool | yes~N~1 | true~false~true
          date | 20240131~2024-02-01 00:00:00 | 2024-01-31~2024-02-01
          date(ms) | 2024-01-31 | 2024-01-31
          time(s) | 13:45 | 13:45:00
          timestamp(ms,Europe/Paris) | 2024-07-01 12:00~2024-07-01 12:00Z | 2024-07-01T10:00:00Z~2024-07-01T12:00:00Z
          uuid | 00000000-0000-0000-0000-00000000000A | 00000000-0000-0000-0000-00000000000a
          binary | AP8=~ | AP8=~
          """)
  void isGiven(String type, String cells, String values) {
    assertColumn(read(column(cells).type("x", type)), type, values);
    assertColumn(read(column(cells).type("x", type + "?")), type, values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          u8 | 256
          u64 | -1
          i64 | 1.5
          i64 | 9223372036854775808
          f32 | 1e39
          f16 | 70000
          f64 | abc
          decimal(4,2) | 1.001
          decimal(4,2) | 100
          date | 2024-01-31 10:00
          time(s) | 10:00:00.5
          timestamp(ns) | 9999-01-01
          timestamp(us) | 2024-01-31 10:00+01:00
          timestamp(s,Europe/Paris) | 2024-10-27 02:30
          uuid | 1-2-3-4-5
          """)
  void refusesWhatTheGivenTypeCannotHold(String type, String cell) {
    assertThat(refusal(column("~" + cell).type("x", type)))
        .startsWith(
            "BadQueryException: t.csv, line 3, column \"x\": \"%s\" is not a value of %s."
                .formatted(cell, type));
  }

  @ParameterizedTest
  @ValueSource(strings = {"i65", "list<i64>", "decimal(99,0)", "timestamp(us,Mars/Olympus)", ""})
  void badTypeNamesAreRefusedAtOnce(String name) {
    assertThatThrownBy(() -> column("1").type("x", name))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aTypeForNoColumnIsRefused() {
    assertThat(refusal(column("1").type("X", "bigint")))
        .contains("no column \"X\"", "\"x\", \"k\"");
  }

  @Test
  void theLastRowCounts() {
    assertThat(read("a,b\n" + "1,2\n".repeat(30_000) + "0.5,02\n").schema())
        .isEqualTo("{a: f64, b: utf8}");
  }

  @Test
  void anOpenDateOrderIsAskedForInTheCallersWords() {
    String cells = "01/01/2024~01/02/2024";
    assertThat(refusal(column(cells).optionSpelling((option, value) -> option + " " + value)))
        .isEqualTo(
            """
            BadQueryException: t.csv, line 3, column "x": "01/02/2024" may have the day or the month \
            first. Choose with DATE_ORDER dmy or DATE_ORDER mdy, or keep the text with TYPE x=utf8.\
            """);
    assertThat(refusal(column(cells).type("x", "date"))).contains("dateOrder(DMY)");
    assertColumn(read(column(cells).dateOrder(DateOrder.DMY)), "date", "2024-01-01~2024-02-01");
    assertColumn(read(column(cells).dateOrder(DateOrder.MDY)), "date", "2024-01-01~2024-01-02");
    assertColumn(read(column("24-01-31").dateOrder(DateOrder.YMD)), "date", "2024-01-31");
  }

  @Test
  void anOpenDecimalMarkIsAskedFor() {
    assertThat(refusal(column("12~1,234"))).contains("line 3", "\"1,234\"", "decimalMark(',')");
    assertThat(refusal(csv("x;k\n1.234;k\n"))).contains("line 2", "\"1.234\"", "decimalMark('.')");
    assertColumn(read(column("12~1,234").decimalMark('.')), "i64", "12~1234");
    assertColumn(read(column("12~1,234").decimalMark(',')), "f64", "12.0~1.234");
  }

  @Test
  void anOpenColumnFollowsItsNeighbours() {
    assertThat(read("a;b;c;d\n1.234;0,5;01/02/2024;12/25/2024\n").rows())
        .containsExactly("{'a':1234,'b':0.5,'c':'2024-01-02','d':'2024-12-25'}");
    assertThat(read("a,b\n\"1,2\",0.5\n").rows()).containsExactly("{'a':'1,2','b':0.5}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "192.168.100.200~10.100.100.100",
        "192.168.001.010",
        "1.100.200~2.101.113",
        "555 123 456~555 987 654",
        "555.123.456~555.987.654",
        "48 601 234 567~0"
      })
  void groupsOfDigitsStayTextBesideDecimalCommas(String cells) {
    String text = "x;k\n" + cells.replace("~", ";0,5\n") + ";0,5\n";
    for (CsvInput.Builder file : List.of(csv(text), csv(text).decimalMark(','))) {
      assertThat(read(file).rows())
          .isEqualTo(Stream.of(cells.split("~")).map("{'x':'%s','k':0.5}"::formatted).toList());
    }
  }

  @Test
  void groupedAmountsAreNumbersBesideSemicolons() {
    assertThat(read("x;y\n3.644.826;555 123 456\n1.841.179;1 200\n").rows())
        .containsExactly("{'x':3644826,'y':555123456}", "{'x':1841179,'y':1200}");
  }

  @Test
  void nullTextsCountInEveryColumn() {
    assertThat(read(csv("a,b\n-999,none\n1,\"\"\n2,\n").nullText("-999").nullText("none")).rows())
        .containsExactly("{'a':null,'b':null}", "{'a':1,'b':''}", "{'a':2,'b':null}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          s,n~"NA",0~NA,"0"          | {'s':'NA','n':null} {'s':null,'n':0}
          "s","n"~"NA","0"~"x","1"   | {'s':null,'n':null} {'s':'x','n':1}
          "s","n"~"NA",0~NA,1        | {'s':'NA','n':null} {'s':null,'n':1}
          s,n~"no, sorry",1          | {'s':null,'n':1}
          """)
  void quotesMakeANullTextTextUnlessNullsAreQuotedToo(String text, String rows) {
    CsvInput.Builder file = csv(text.replace('~', '\n'));
    assertThat(read(file.nullText("NA").nullText("0").nullText("no, sorry")).rows())
        .containsExactly(rows.split(" "));
  }

  @Test
  void aShortYearThatMayComeFirstIsAskedFor() {
    assertThat(refusal(column("24/01/15~24/01/31"))).contains("dateOrder(DMY)", "dateOrder(YMD)");
    assertColumn(read(column("15/01/24~31/01/24")), "date", "2024-01-15~2024-01-31");
  }

  @Test
  void aBlankAmongQuotedCellsIsNotedAsAmbiguous() {
    String text = "\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"\"\n";

    assertThat(read(csv(text)).rows()).containsExactly("{'a':1,'b':'x'}", "{'a':2,'b':''}");
    assertThat(read(csv(text)).notes())
        .singleElement()
        .asString()
        .contains("line 3", "nullText(\"\")");
    assertThat(read(csv(text).nullText("")).rows())
        .containsExactly("{'a':1,'b':'x'}", "{'a':2,'b':null}");
    assertThat(read(csv(text).nullText("")).notes()).isEmpty();
  }

  @Test
  void anyDoubleComesBackWithItsBits() {
    Random random = new Random(1);
    List<String> doubles =
        Stream.generate(() ->
                random.nextBoolean()
                    ? Double.longBitsToDouble(random.nextLong())
                    : random.nextInt() / Math.pow(10, random.nextInt(25)))
            .limit(20_000)
            .map(String::valueOf)
            .toList();
    String cells = String.join("~", doubles);
    assertColumn(read(column(cells)), "f64", cells);
  }
}
