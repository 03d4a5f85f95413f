package dev.eddy.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Column;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The habits of particular writers. Spark 4.3 wrote the `spark-` files, and `converter_inputs.py`
/// the rest.
class WritersTest {
  @AutoClose private final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;

  private static Path resource(String name) {
    return Path.of(URI.create(WritersTest.class.getResource(name + ".parquet").toString()));
  }

  private Table convert(String name) {
    return convert(ParquetInput.open(resource(name)));
  }

  private Table convert(ParquetInput input) {
    Path file = folder.resolve("copy.vortex");
    try (input;
        TableWriter writer = eddy.write(file, input.schema()).open()) {
      input.copyTo(writer, _ -> {});
      writer.commit();
    }
    return eddy.open(file);
  }

  private static List<String> texts(Table table, String expression) {
    List<String> texts = new ArrayList<>();
    String text = "coalesce(CAST(" + expression + " AS utf8), 'null')";
    for (Cursor rows = table.select(text).prepare().cursor().execute(); rows.next(); ) {
      for (int row = 0; row < rows.batch().rowCount(); row++) {
        texts.add(rows.batch().strings(0).getString(row));
      }
    }
    return texts;
  }

  /// Each file has the same four clock times, taken in Los Angeles, whose offset was -07:52:58
  /// until 1883. The legacy ones were written with both of Spark's rebase modes at `LEGACY`.
  @ParameterizedTest
  @ValueSource(strings = {"spark-int96", "spark-legacy-int96", "spark-legacy-micros"})
  void sparksDatesAndInstantsAreThoseThatItWasGiven(String name) {
    Table table = convert(name);
    assertThat(texts(table, "day"))
        .containsExactly("0001-01-01", "1582-10-04", "1850-06-01", "2024-01-01");
    assertThat(texts(table, "at"))
        .containsExactly(
            "0001-01-01 07:52:58+00",
            "1582-10-05 07:52:57.999999+00",
            "1850-06-01 19:52:58+00",
            "2024-01-02 04:00:00+00");
    assertThat(texts(table, "wall")).startsWith("0001-01-01 00:00:00");

    Cursor cursor = table.select("nested").prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    Column elements = cursor.batch().column(0).asLists().elements();
    assertThat(elements.asStructs().column(0).asLongs().get(0))
        .as("0001-01-01")
        .isEqualTo(-719_162);
    assertThat(elements.asStructs().column(1).asLongs().get(0))
        .as("90 s")
        .isEqualTo(90_000_000_000L);
  }

  @Test
  void int96TakesTheZoneOfItsArrowSchema() {
    assertThat(convert("int96-zoned").schema().type(0)).hasToString("timestamp(us,Asia/Tokyo)?");
  }

  @Test
  void int96WithNanosecondsAndADistantYearNamesTheRemedy() {
    assertThatThrownBy(() -> convert("int96-fine-and-far"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("column \"c\"", "INT96", "--type 'c=timestamp(us)'");
  }

  @Test
  void int96TakesAChosenUnit() {
    TimeUnit unit = TimeUnit.MICROSECONDS;
    Map<String, TimeUnit> units = Map.of("c", unit, "n", unit, "absent", unit);
    Table table = convert(ParquetInput.open(resource("int96-fine-and-far"), units));
    assertThat(table.schema()).hasToString("{c: timestamp(us)?, n: i64?}");
    assertThat(texts(table, "c"))
        .containsExactly("1969-12-31 23:59:59.999999", "9999-12-31 00:00:00");
  }

  @Test
  void emptyRowGroupsMayLieAnywhere() {
    assertThat(texts(convert("empty-groups"), "length(c)")).containsExactly("1", "2", "1");
  }

  @Test
  void aDecimalWithMoreDigitsThanItsStorageKeepsItsScale() {
    Table table = convert("narrow-decimal");
    assertThat(table.schema()).hasToString("{c: decimal(12,2)?}");
    assertThat(texts(table, "c")).containsExactly("-1.25");
  }

  @Test
  void fastparquetHasOnlyPandasMetadata() {
    Table table = convert("fastparquet");
    assertThat(table.schema())
        .hasToString("{wait: i64?, at: timestamp(us,Europe/Paris)?, id: i64?}");
    assertThat(texts(table, "wait")).containsExactly("-90000000000", "200000000000000");
    assertThat(texts(table, "at")).startsWith("2023-12-31 23:00:00+00");
    assertThat(texts(table, "id")).containsExactly("5", "7");
  }

  @Test
  void metadataCopiedFromAnotherTableChangesNothing() {
    Table table = convert("stale");
    assertThat(table.schema()).hasToString("{n: i64?, wait: utf8?}");
    assertThat(texts(table, "n")).containsExactly("7");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void brotliLoadsNoNativeLibrary() throws IOException {
    assertThat(texts(convert("brotli"), "c")).containsExactly("ab".repeat(20), "null");
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .noneMatch(mapping -> mapping.contains("libbrotli.so"));
  }
}
