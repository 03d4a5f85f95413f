package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Formulas and nulls in the CSV that `query` and `convert` write.
class CsvOutputTest {
  @TempDir Path folder;

  /// A table of one column of text.
  private Path texts(String name, String... texts) {
    Path file = folder.resolve("texts.vortex");
    Schema schema = Schema.builder().add(name, DataType.utf8().nullable()).build();
    try (Eddy eddy = Eddy.builder().simd(false).ioUring(false).build();
        TableWriter writer = eddy.write(file, schema).open()) {
      for (String text : texts) {
        (text == null ? writer.setNull(0) : writer.setString(0, text)).endRow();
      }
      writer.commit();
    }
    return file;
  }

  private Path csv(String text) throws IOException {
    return Files.writeString(folder.resolve("in.csv"), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        " =A1",
        "\t=1+1",
        "\r=1+1",
        "+SUM(A1:A9)",
        "-LOG10 (5)",
        "@SUM(1+1)",
        "\tNOW()",
        "-2+3+cmd|' /C calc'!A0",
        "+[book.xls]Sheet1!A1"
      })
  void textThatWouldRunIsEscapedAndCounted(String text) {
    Run run = Run.piped("query", texts("s", text));
    assertThat(run.succeeded()).isEqualTo("s\n\"'" + text + "\"\n");
    assertThat(run.err()).contains("1 cell ", "--no-escape-formulas");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "+1 (555) 010-0100",
        "+44(0)20 7946 0000",
        "@ann_lee",
        "-",
        "- milk",
        "-wow!",
        "-5"
      })
  void numbersHandlesAndDashesAreEscapedOnlyWhenAsked(String text) {
    Path file = texts("s", "x", text);
    Run run = Run.piped("query", file);
    assertThat(run.succeeded()).isEqualTo("s\nx\n" + text + "\n");
    assertThat(run.err()).isEmpty();
    assertThat(Run.piped("query", file, "--escape-formulas").succeeded())
        .isEqualTo("s\nx\n\"'" + text + "\"\n");
  }

  @Test
  void convertEscapesNamesTooUnlessToldNotTo() {
    Path file = texts("=name", "=1+1", "x");
    Path out = folder.resolve("out.csv");
    assertThat(Run.piped("convert", file, out).err()).contains("2 cells ");
    assertThat(out).hasContent("\"'=name\"\n\"'=1+1\"\nx\n");
    assertThat(Run.piped("convert", file, out, "--force", "--no-escape-formulas").err())
        .doesNotContain("cell");
    assertThat(out).hasContent("=name\n=1+1\nx\n");
    assertThat(Run.piped("query", file, "--escape-formulas", "--no-escape-formulas").failedWith(2))
        .contains("not both");
  }

  @Test
  void numbersAreNeverEscaped() {
    assertThat(
            Run.piped("query", texts("s", "x"), "--select", "-1.5 AS \"@n\"", "--escape-formulas")
                .succeeded())
        .isEqualTo("\"'@n\"\n-1.5\n");
  }

  @Test
  void aRowOfNullsIsMarkedInAColumnThatIsNotText() throws IOException {
    Path file = csv("s,n\n,\nx,1\n,\n");
    String printed = Run.piped("query", file, "--keep-empty-rows").succeeded();
    assertThat(printed).isEqualTo("s,n\n,\"\"\nx,1\n,\"\"\n");
    assertThat(Run.piped("query", file, "--keep-empty-rows", "--select", "n").succeeded())
        .isEqualTo("n\n\n1\n\"\"\n");
    assertThat(Run.piped("query", csv(printed), "--format", "jsonl").succeeded().lines())
        .containsExactly(
            "{\"s\":null,\"n\":null}", "{\"s\":\"x\",\"n\":1}", "{\"s\":null,\"n\":null}");
  }

  @Test
  void aRowOfNullsThatWouldBeLostNeedsANullText() {
    Path file = texts("s", "x", null);
    Path out = folder.resolve("out.csv");
    assertThat(Run.piped("convert", file, out).failedWith(1)).contains("row 2", "--null");
    assertThat(out).doesNotExist();
    Run query = Run.piped("query", file);
    assertThat(query.status()).isOne();
    assertThat(query.err()).contains("row 2", "--null");
    assertThat(Run.piped("query", file, "--null", "NA").succeeded()).isEqualTo("s\nx\nNA\n");
  }

  @Test
  void theNullTextDescribesTheOutputOfCsvToo() throws IOException {
    Path file = csv("a,b\nx,y\n,\n\"NA\",?\n");
    Path out = folder.resolve("out.tsv");
    assertThat(Run.piped("convert", file, out, "--keep-empty-rows").failedWith(1))
        .contains("--null");
    Run.piped("convert", file, out, "--keep-empty-rows", "--null", "NA", "--null", "?").succeeded();
    assertThat(out).hasContent("a\tb\nx\ty\nNA\tNA\n\"NA\"\tNA\n");
  }

  @Test
  void aWordForNullAmongDigitsStaysText() throws IOException {
    String printed = Run.piped("query", texts("s", "N/A", "12", "7")).succeeded();
    assertThat(Run.piped("query", csv(printed), "--format", "jsonl").succeeded().lines())
        .containsExactly("{\"s\":\"N/A\"}", "{\"s\":\"12\"}", "{\"s\":\"7\"}");
  }
}
