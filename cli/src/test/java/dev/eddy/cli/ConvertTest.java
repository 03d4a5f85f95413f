package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
  @TempDir Path folder;

  private Path file(String name) {
    return folder.resolve(name);
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(file(name), text);
  }

  private static String json(Path file) {
    return Run.piped("query", file, "--format", "jsonl").succeeded();
  }

  private List<String> listing() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(path -> path.getFileName().toString()).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.vortex", "out.arrow"})
  void typedFormatsKeepEveryValue(String name) throws IOException {
    Path awkward = Run.fixture("awkward.vortex", folder);
    Run run = Run.piped("convert", awkward, file(name));
    assertThat(run.succeeded()).isEmpty();
    assertThat(run.err())
        .matches("Wrote .*: 7 rows, 14.6 kB → [\\d.]+ kB \\([\\d.]+x \\w+\\), in .*s\n");
    assertThat(json(file(name))).isEqualTo(json(awkward));
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.tsv", "out.csv.gz", "OUT.TSV.GZ"})
  void textFormatsReadBack(String name) throws IOException {
    Path trades = Run.fixture("trades.vortex", folder);
    Run.piped("convert", trades, file(name)).succeeded();
    assertThat(json(file(name))).isEqualTo(json(trades));
  }

  @Test
  void csvIsWhatQueryPrints() throws IOException {
    Path awkward = Run.fixture("awkward.vortex", folder);
    Run.piped("convert", awkward, file("out.csv.gz"), "--escape-formulas").succeeded();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file("out.csv.gz")))) {
      assertThat(new String(in.readAllBytes(), UTF_8))
          .contains("\"'=1+2\"")
          .isEqualTo(Run.piped("query", awkward, "--escape-formulas").succeeded());
    }
  }

  @Test
  void nullAndSeparatorDescribeCsvOutput() throws IOException {
    Run.piped("convert", file("in.csv", "name,n\nNA,\nb,2\n"), file("a.vortex")).succeeded();
    Run.piped("convert", file("a.vortex"), file("b.csv"), "--null", "NA", "--separator", ";")
        .succeeded();
    assertThat(file("b.csv")).hasContent("name;n\n\"NA\";NA\nb;2\n");
    Run.piped("convert", file("a.vortex"), file("b.tsv")).succeeded();
    assertThat(file("b.tsv")).hasContent("name\tn\nNA\t\nb\t2\n");
  }

  @Test
  void parquetIsQueriedAndCastWhateverItsName() throws IOException {
    Path file = Files.move(Run.fixture("people.parquet", folder), file("part-0"));
    assertThat(Run.piped("query", file, "--where", "age > 30").succeeded())
        .isEqualTo("name,age\nAda,36\n");
    Run.piped("convert", file, file("out.vortex"), "--type", "age=decimal(4,1)").succeeded();
    assertThat(Run.piped("query", file("out.vortex")).succeeded())
        .isEqualTo("name,age\nAda,36.0\nBo,\n");
    assertThat(Run.piped("query", file, "--type", "aeg=f64").failedWith(1)).contains("aeg", "age");
  }

  @Test
  void compactFilesAreSmaller() throws IOException {
    StringBuilder text = new StringBuilder("words,n\n");
    for (int i = 0; i < 5000; i++) {
      text.append("a long sentence that differs from the others only in its number ".repeat(3))
          .append(i)
          .append(",1\n");
    }
    Path csv = file("in.csv", text.toString());
    Run.piped("convert", csv, file("plain.vortex")).succeeded();
    Run.piped("convert", csv, file("compact.vortex"), "--compact").succeeded();
    assertThat(Files.size(file("compact.vortex"))).isLessThan(Files.size(file("plain.vortex")));
    assertThat(Run.piped("query", file("compact.vortex")).succeeded()).isEqualTo(text.toString());
  }

  @Test
  void severalInputsJoinInOrder() throws IOException {
    Run.piped(
            "convert",
            file("a.csv", "id,x\n1,2\n"),
            file("b.csv", "id,x\n2,2.5\n"),
            file("ab.vortex"))
        .succeeded();
    Run.piped("convert", file("ab.vortex"), file("ab.vortex"), file("once.csv")).succeeded();
    assertThat(file("once.csv")).hasContent("id,x\n1,2.0\n2,2.5\n");
    Run.piped("convert", file("z.csv", "id,x\n9,0.5\n"), file("z.vortex")).succeeded();
    Run.piped("convert", file("z.vortex"), file("ab.vortex"), file("za.csv")).succeeded();
    assertThat(file("za.csv")).hasContent("id,x\n9,0.5\n1,2.0\n2,2.5\n");
    Path trades = Run.fixture("trades.vortex", folder);
    Run.piped("convert", file("t.csv", "id,x\n3,high\n"), file("t.vortex")).succeeded();
    assertThat(
            Run.piped("convert", file("t.vortex"), file("ab.vortex"), file("no.vortex"))
                .failedWith(1))
        .contains("\"x\" is utf8", "t.vortex", "ab.vortex", "--type x=");
    assertThat(Run.piped("convert", trades, file("a.csv"), file("no.vortex")).failedWith(2))
        .contains("one format");
  }

  @Test
  void typesAndNullsCanBeGiven() throws IOException {
    Path csv = file("in.csv", "a=b,n\n12,none of it\n34,5\n");
    Run.piped("convert", csv, file("out.vortex"), "--type", "a=b=utf8", "--null", "none of it")
        .succeeded();
    assertThat(json(file("out.vortex")))
        .isEqualTo("{\"a=b\":\"12\",\"n\":null}\n{\"a=b\":\"34\",\"n\":5}\n");
  }

  @Test
  void theFlagThatAMessageNamesSettlesIt() throws IOException {
    Path dates = file("dates.csv", "day,n\n01/02/2024,1\n03/04/2024,2\n");
    assertThat(Run.piped("query", dates).failedWith(1)).contains("--date-order dmy");
    assertThat(Run.piped("query", dates, "--date-order", "dmy").succeeded()).contains("2024-02-01");
    Path ragged = file("ragged.csv", "a,b,c\n1,2,3\n4,5\n6,7,8\n");
    assertThat(Run.piped("query", ragged).failedWith(1))
        .contains("line 3", "--pad-short-rows", "--skip-line 3");
    assertThat(Run.piped("query", ragged, "--pad-short-rows").succeeded()).contains("4,5,\n");
    assertThat(Run.piped("query", ragged, "--skip-line", 3).succeeded())
        .isEqualTo("a,b,c\n1,2,3\n6,7,8\n");
  }

  @Test
  void notesGoToStandardError() throws IOException {
    Run run = Run.piped("query", file("in.csv", "Sales report\n\na,b\n1,2\n3,4\n"));
    assertThat(run.succeeded()).isEqualTo("a,b\n1,2\n3,4\n");
    assertThat(run.err()).startsWith("note: ").contains("--header-line 1");
  }

  @Test
  void anExistingFileIsReplacedOnlyByForceAndOnlyByAWholeOne() throws IOException {
    Path trades = Run.fixture("trades.vortex", folder);
    for (String name : List.of("old.vortex", "old.csv", "old.arrow")) {
      Path old = file(name, "precious");
      assertThat(Run.piped("convert", trades, old).failedWith(1)).contains("--force");
      Run.piped("convert", trades, old, "--force", "--type", "id=u8").failedWith(1);
      assertThat(old).hasContent("precious");
      Run.piped("convert", trades, old, "--force").succeeded();
      assertThat(json(old)).hasLineCount(30_000);
    }
    assertThat(listing()).hasSize(4);
  }

  @Test
  void anInputIsNeverTheOutput() throws IOException {
    Path csv = file("in.csv", "a,b\n01,2\n");
    Path link = Files.createSymbolicLink(file("link.vortex"), csv);
    for (Path output : List.of(csv, folder.resolve("./in.csv"), link)) {
      assertThat(Run.piped("convert", csv, output, "--force").failedWith(2))
          .contains("also an input");
    }
    assertThat(csv).hasContent("a,b\n01,2\n");
  }

  @Test
  void aTerminalGetsABarThatIsWipedBeforeTheClosingLine() throws IOException {
    Run run = Run.onScreen(80, "convert", Run.fixture("trades.vortex", folder), file("out.vortex"));
    assertThat(run.err()).matches("(\rWriting \\d+% │.{30}│.*)+\r +\rWrote .*: 30,000 rows.*\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          in.csv                                   | 2 | then an output
          in.csv out.parquet                       | 2 | must end in
          in.csv out.vortex.gz                     | 2 | must end in
          in.csv out.csv --compact                 | 2 | only to Vortex
          in.csv out.vortex --escape-formulas      | 2 | only to CSV
          in.csv out.vortex --type a               | 2 | COLUMN=TYPE
          in.csv out.vortex --type a=i65           | 2 | i65
          in.csv out.vortex --separator ab         | 2 | one character
          in.csv out.vortex --encoding klingon     | 2 | klingon
          trades.vortex out.vortex --null x        | 2 | the input is Vortex
          in.csv out.vortex --type c=i8            | 1 | c
          in.csv out.vortex --type b=i8            | 1 | line 2
          missing.csv out.vortex                   | 1 | no such file
          in.csv nowhere/out.vortex                | 1 | folder does not exist
          empty.csv out.vortex                     | 1 | empty
          empty.parquet out.vortex                 | 1 | empty.parquet
          empty.arrow out.vortex                   | 1 | empty.arrow
          """)
  void aFailureSaysWhyAndLeavesNothing(String line, int status, String expected)
      throws IOException {
    file("in.csv", "a,b\n1,300\n");
    for (String name : List.of("empty.csv", "empty.parquet", "empty.arrow")) {
      file(name, "");
    }
    Run.fixture("trades.vortex", folder);
    Stream<Object> words =
        Stream.of(line.split(" ")).map(word -> word.contains(".") ? file(word) : word);
    assertThat(Run.piped(Stream.concat(Stream.of("convert"), words).toArray()).failedWith(status))
        .contains(expected);
    assertThat(listing()).hasSize(5);
  }

  @Test
  void itSortsIndexesAndAttachesMetadata() throws IOException {
    Path csv = file("in.csv", "tenant,user id,age\nb,1,30\na,2,41\na,1,52\n");
    Path out = file("out.vortex");
    Run.piped(
            "convert",
            csv,
            out,
            "--sort-by",
            "tenant, age DESC",
            "--index",
            "tenant,user id",
            "--index",
            "tenant",
            "--metadata",
            "owner=a=b")
        .succeeded();
    assertThat(Run.piped("query", out).succeeded().lines())
        .containsExactly("tenant,user id,age", "a,1,52", "a,2,41", "b,1,30");
    assertThat(Run.piped("inspect", out).succeeded())
        .contains(
            "Sorted by tenant, age DESC",
            "Index on tenant, \"user id\": 3 keys, all distinct",
            "Index on tenant: 3 keys, some repeated",
            "Metadata: owner");
    assertThat(Run.piped("verify", out).succeeded()).contains("2 indexes");
  }

  @Test
  void keysThatCannotBeWrittenAreRefusedByName() throws IOException {
    Path csv = file("in.csv", "id,price\n1,2.5\n");
    assertThat(Run.piped("convert", csv, file("out.vortex"), "--index", "price").failedWith(2))
        .contains("--index", "price is f64");
    assertThat(Run.piped("convert", csv, file("out.vortex"), "--sort-by", "prise").failedWith(2))
        .contains("--sort-by", "prise");
    assertThat(Run.piped("convert", csv, file("out.csv"), "--index", "id").failedWith(2))
        .contains("only to Vortex output");
    assertThat(listing()).containsExactly("in.csv");
  }
}
