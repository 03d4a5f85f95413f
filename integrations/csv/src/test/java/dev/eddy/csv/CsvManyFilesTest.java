package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.data.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Files that are opened together. In their text, `~` ends a line.
class CsvManyFilesTest extends CsvFixture {
  private CsvInput.Builder files(String... texts) {
    List<Path> files = new ArrayList<>();
    for (String text : texts) {
      files.add(save(files.size() + 1 + ".csv", text.replace('~', '\n')));
    }
    return CsvInput.builder(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          k;x~k;1,5           | k,x~k,1.234         | 1.5           | 1.234
          k;x~k;1.234,5       | k,x~k,"1,234.5"     | 1234.5        | 1234.5
          k;x~0,5;1.234       | k,x~0.5,1.234       | 1234.0        | 1.234
          k,x~k,31/01/2024    | k,x~k,02/13/2024    | 2024-01-31    | 2024-02-13
          k,x~13/01/2024,01/02/2024 | k,x~01/13/2024,01/02/2024 | 2024-02-01 | 2024-01-02
          k,x~k,2024-01-31    | k,x~k,2024-02-01 10:00 | 2024-01-31T00:00:00 | 2024-02-01T10:00:00
          k,x~1,NaN           | k,x~1,2             | NaN           | 2.0
          k,x~1,NA            | k,x~1,2             | null          | 2
          k,x~k,01/02/2024    | k,x~k,soon          | 01/02/2024    | soon
          k,x~k,1             | k,x~k,007           | 1             | 007
          """)
  void eachKeepsItsOwnConventions(String one, String other, String first, String second) {
    assertThat(valuesOfX(files(one, other))).containsExactly(first, second);
    assertThat(valuesOfX(files(other, one))).containsExactly(second, first);
  }

  private List<String> valuesOfX(CsvInput.Builder files) {
    return read(files.headerLine(1)).rows().stream()
        .map(row -> row.replaceAll("^.*'x':|['}]", ""))
        .toList();
  }

  @Test
  void oneNeverSettlesWhatAnotherLeavesOpen() {
    assertThat(refusal(files("x~12/25/2024", "x~01/02/2024")))
        .contains("2.csv, line 2", "dateOrder(DMY)");
    assertThat(refusal(files("k;x~k;1,5", "k,x~k,\"1,234\"")))
        .contains("2.csv, line 2", "decimalMark('.')");
    assertThat(refusal(files("k,x~k,1.5", "k;x~k;1.234")))
        .contains("2.csv, line 2", "decimalMark('.')");
  }

  @Test
  void columnsAreMatchedByNameAndShareTypes() {
    try (CsvInput input = files("n,zip~1,10115", "ok\tn~true\t0.5", "zip,n~00501,2").open()) {
      assertThat(Tables.rows(input))
          .containsExactly(
              "{'n':1.0,'zip':'10115','ok':null}",
              "{'n':0.5,'zip':null,'ok':true}",
              "{'n':2.0,'zip':'00501','ok':null}");
      assertThat(input.byFile().stream().map(Tables::rows))
          .containsExactly(
              List.of("{'n':1.0,'zip':'10115'}"),
              List.of("{'n':0.5,'ok':true}"),
              List.of("{'n':2.0,'zip':'00501'}"));
    }
  }

  @Test
  void aFileWithoutAHeaderIsNotSetBesideOneWith() {
    assertThat(refusal(files("a,b~1,2", "3,4~5,6")))
        .contains("1.csv starts with names, and 2.csv with values");
  }

  @Test
  void aTypeNeedsItsColumnInSomeFileUnlessItIsOptional() {
    assertThat(
            read(files("a~1", "b~2").type("b", "u8").typeIfPresent("c", DataType.i64())).schema())
        .isEqualTo("{a: i64, b: u8}");
    assertThat(refusal(files("a~1", "b~2").type("c", "u8"))).contains("no column \"c\"");
  }
}
