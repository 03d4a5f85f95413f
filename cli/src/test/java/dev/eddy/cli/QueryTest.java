package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryTest {
  private static Path awkward;
  private static Path trades;

  @BeforeAll
  static void copyFiles(@TempDir Path folder) throws IOException {
    awkward = Run.fixture("awkward.vortex", folder);
    trades = Run.fixture("trades.vortex", folder);
  }

  @Test
  void aPipeGetsCsvThatTellsNullFromEmpty() {
    Run run = Run.piped("query", awkward, "--rows", "1:4", "--select", "text,bytes,tags,a,b");
    assertThat(run.succeeded())
        .isEqualTo(
            """
            text,bytes,tags,"a,b"
            "",/w==,"[""x"",null]",1
            "a,""b""
            c",YWI=,"[""\\\"\"\"\"]",2
            ,,,3
            """);
    assertThat(run.err()).isEmpty();
  }

  @Test
  void rowsAreGroupedAndSorted() {
    assertThat(
            Run.piped(
                    "query",
                    awkward,
                    "--rows",
                    ":5",
                    "--select",
                    "\"a,b\" % 2 AS odd, count(*) AS n, sum(\"a,b\")",
                    "--group-by",
                    "odd",
                    "--order-by",
                    "n, odd DESC")
                .succeeded()
                .lines()
                .skip(1))
        .containsExactly("1,2,4", "0,3,6");
  }

  @Test
  void havingKeepsSomeGroups() {
    Run run =
        Run.piped(
            "query",
            awkward,
            "--rows",
            ":5",
            "--select",
            "\"a,b\" // 2 AS pair, count(*) AS n",
            "--group-by",
            "pair",
            "--having",
            "n = 2",
            "--having",
            "sum(\"a,b\") BETWEEN n AND 9");
    assertThat(run.succeeded()).isEqualTo("pair,n\n1,2\n");
  }

  @Test
  void offsetSkipsRowsBeforeTheLimitCounts() {
    Run run = Run.piped("query", awkward, "--select", "\"a,b\" AS x", "--offset", 1, "--limit", 2);
    assertThat(run.succeeded()).isEqualTo("x\n1\n2\n");
    assertThat(Run.piped("query", awkward, "--offset", -1).err())
        .contains("--offset cannot be negative");
  }

  @Test
  void jsonLinesSpellEveryType() {
    assertThat(Run.piped("query", awkward, "--limit", 4, "--format", "jsonl").succeeded())
        .isEqualTo(
            """
            {"text":"plain","u64":0,"f64":10000000.0,"money":-0.50,\
            "wide":-12345678901234567890123456.0000000001,"day":"1970-01-01",\
            "at":"1970-01-01T00:00:00Z","bytes":"","tags":[],"point":{"x":1},"a,b":0}
            {"text":"","u64":18446744073709551615,"f64":"NaN","money":0.00,"wide":0.0000000000,\
            "day":"-5877641-06-23","at":"1970-01-01T00:00:01.5Z","bytes":"/w==","tags":["x",null],\
            "point":{"x":null},"a,b":1}
            {"text":"a,\\"b\\"\\nc","u64":1,"f64":-0.0,"money":12.30,"wide":0.0000000005,\
            "day":"+5881580-07-11","at":"1969-12-31T23:59:59.999Z","bytes":"YWI=","tags":["\\""],\
            "point":{"x":2},"a,b":2}
            {"text":null,"u64":null,"f64":null,"money":null,"wide":null,"day":null,"at":null,\
            "bytes":null,"tags":null,"point":null,"a,b":3}
            """);
  }

  @Test
  void aTerminalGetsATableThatAlignsWideCharactersAndDefusesControls() {
    Run run = Run.onScreen(80, "query", awkward, "--rows", "2:", "--select", "text, f64");
    assertThat(run.succeeded())
        .isEqualTo(
            """
            text                 f64
            utf8?               f64?
            ─────────────  ─────────
            a,"b"\\nc            -0.0
            NULL                NULL
            名前😀             1e-05
            =1+2           -Infinity
            \\x1b[2J\\u202e        1.5
            """);
    assertThat(run.err()).isEqualTo("(5 rows)\n");
  }

  @Test
  void aNarrowScreenLosesWholeColumnsAndIsToldSo() {
    Run run = Run.onScreen(40, "query", trades, "--limit", 2);
    assertThat(run.succeeded().lines()).hasSize(5).allMatch(line -> line.length() <= 40);
    assertThat(run.out()).contains("2024-01-01T09:00:01").doesNotContain("size");
    assertThat(run.err()).contains("no room for 1 more column");
  }

  @Test
  void aTableShortensLongTextAndCsvNeverDoes() {
    String text = "é".repeat(300);
    String select = "'" + text + "' AS long";
    assertThat(Run.onScreen(30, "query", trades, "--select", select, "--limit", 1).succeeded())
        .endsWith("\n" + "é".repeat(29) + "…\n");
    assertThat(Run.piped("query", trades, "--select", select, "--limit", 1).succeeded())
        .isEqualTo("long\n" + text + "\n");
  }

  @Test
  void aTableWidensWhenLaterRowsNeedIt() {
    String out =
        Run.piped("query", trades, "--select", "id * 5 AS n", "--format", "table").succeeded();
    assertThat(out.lines().filter(line -> line.strip().matches("\\d+"))).hasSize(30_000);
    assertThat(out).startsWith("    n\n").contains("\n\n     n\n").endsWith("\n149995\n");
  }

  @Test
  void theRangeAppliesBeforeTheFilterAndTheLimitAfterIt() {
    Run run =
        Run.piped(
            "query",
            trades,
            "--select",
            "id",
            "--rows",
            "10:99",
            "--where",
            "-id % 7 = 0",
            "--limit",
            2);
    assertThat(run.succeeded()).isEqualTo("id\n14\n21\n");
    assertThat(Run.piped("query", trades, "--select", "id", "--rows", "99999:").succeeded())
        .isEqualTo("id\n");
  }

  @Test
  void statsGoToStandardError() {
    Run run = Run.piped("query", trades, "--select", "id", "--where", "id = 29999", "--stats");
    assertThat(run.succeeded()).isEqualTo("id\n29999\n");
    assertThat(run.err())
        .matches(
            "1 row in .*s, 3 zones pruned \\(24,576 rows\\), \\d reads?, [\\d,]+ bytes read\n");
  }

  @Test
  void explainPrintsThePlanInPlaceOfRows() {
    Run run = Run.piped("query", trades, "--where", "id < 5", "--explain");
    assertThat(run.succeeded()).contains("filter id < 5", "Zoned").doesNotContain("2024");
    Run measured = Run.piped("query", trades, "--where", "id < 5", "--explain", "--stats");
    assertThat(measured.succeeded()).contains("filter id < 5", "5 rows").doesNotContain("2024");
    assertThat(measured.err()).startsWith("5 rows in ");
  }

  @Test
  void inspectShowsSchemaSizesEncodingsAndLayout() {
    assertThat(Run.piped("inspect", trades).succeeded())
        .contains("30,000 rows, 5 columns, 65.3 kB")
        .containsPattern("price +f64 +31.6 kB +█{16} +alp, for, bitpacked")
        .contains("└─ codes: flat, bitpacked  [30,000 rows, 11.7 kB]");
  }

  @Test
  void helpAndVersionAreResults() {
    assertThat(Run.piped("--help").succeeded()).contains("query", "inspect", "demo");
    assertThat(Run.piped("query", "--help").succeeded()).contains("--where", "--debug");
    assertThat(Run.piped("--version").succeeded()).startsWith("eddy ");
  }
}
