package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// `--type` has one meaning and one spelling in every format.
class GivenTypesTest {
  @TempDir Path folder;

  private Path stored(String name, String cell, String type) throws IOException {
    Path csv = Files.writeString(folder.resolve("in.csv"), "id,x\n1," + cell + "\n2,\n");
    if (name.equals("in.csv")) {
      return csv;
    }
    Run.piped("convert", csv, folder.resolve(name), "--type", "x=" + type).succeeded();
    return folder.resolve(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          3.0                      | f64           | i64                          | 3
          3.5                      | f64           | i64                          |
          1152921504606846976      | f64           | i64                          | 1152921504606846976
          300                      | i64           | u8                           |
          0.25                     | f64           | decimal(4,2)                 | 0.25
          0.125                    | f64           | decimal(4,2)                 |
          0.1                      | f64           | f32                          | 0.1
          1e300                    | f64           | f32                          |
          2.50                     | decimal(4,2)  | utf8                         | 2.50
          007                      | utf8          | i32                          | 7
          seven                    | utf8          | i32                          |
          1                        | i64           | bool                         | true
          2                        | i64           | bool                         |
          20240131                 | i64           | date                         | 2024-01-31
          2024-07-01T00:00:00      | timestamp(us) | date                         | 2024-07-01
          2024-07-01T12:00:00      | timestamp(us) | date                         |
          2024-07-01T12:00:00.5    | timestamp(us) | timestamp(s)                 |
          2024-07-01T12:00:00      | timestamp(us) | timestamp(us,Europe/Paris)   | 2024-07-01T10:00:00Z
          2024-07-01T12:00:00      | timestamp(us) | timestamp(us,'Europe/Paris') | 2024-07-01T10:00:00Z
          2024-10-27T02:30:00      | timestamp(us) | timestamp(us,Europe/Paris)   |
          2024-07-01T12:00:00Z     | timestamptz   | timestamp(ms,Europe/Paris)   | 2024-07-01T12:00:00Z
          """)
  void aValueFitsExactlyOrIsRefused(String cell, String from, String to, String expected)
      throws IOException {
    for (String name : List.of("in.csv", "in.vortex", "in.arrow")) {
      Run run = Run.piped("query", stored(name, cell, from), "--type", "x=" + to);
      if (expected == null) {
        assertThat(run.failedWith(1)).contains(name, "\"x\"");
      } else {
        assertThat(run.succeeded()).as(name).isEqualTo("id,x\n1," + expected + "\n2,\n");
      }
    }
  }

  @Test
  void bytesThatHoldTextBecomeThatText() throws IOException {
    assertThat(
            Run.piped("query", stored("a.vortex", "w6l0w6k=", "binary"), "--type", "x=utf8")
                .succeeded())
        .isEqualTo("id,x\n1,été\n2,\n");
    assertThat(
            Run.piped("query", stored("b.vortex", "/w==", "binary"), "--type", "x=utf8")
                .failedWith(1))
        .contains("not UTF-8");
  }

  @Test
  void theOtherColumnsKeepEveryValue() throws IOException {
    Path awkward = Run.fixture("awkward.vortex", folder);
    String rows = Run.piped("query", awkward, "--format", "jsonl").succeeded();
    assertThat(
            Run.piped("query", awkward, "--format", "jsonl", "--type", "u64=decimal(30,0)")
                .succeeded())
        .isEqualTo(rows);
  }
}
