package dev.eddy.arrowschema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodTest {
  @TempDir Path folder;

  /// The starts are those of pandas' `Period.start_time`.
  @ParameterizedTest
  @CsvSource({
    "Y-DEC, 54, 2024-01-01",
    "A-MAR, 54, 2023-04-01",
    "Q-DEC, -1, 1969-10-01",
    "Q-NOV, 216, 2023-12-01",
    "M, 649, 2024-02-01",
    "2M, 649, 2024-02-01",
    "W-SUN, 0, 1969-12-22",
    "W-WED, 2800, 2023-08-24",
    "B, -4, 1969-12-26",
    "B, 2, 1970-01-05",
    "D, -1, 1969-12-31",
    "h, -1, 1969-12-31 23:00:00",
    "5T, 61, 1970-01-01 01:01:00",
    "s, 61, 1970-01-01 00:01:01",
    "ms, 1001, 1970-01-01 00:00:01.001",
    "us, 1, 1970-01-01 00:00:00.000001",
    "ns, -1, 1969-12-31 23:59:59.999999999",
  })
  void aPeriodIsItsStart(String frequency, long number, String start) {
    Period period = Period.of(frequency, "p");
    Path file = folder.resolve("periods.vortex");
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      try (TableWriter writer =
          eddy.write(file, Schema.builder().add("p", period.type()).build()).open()) {
        period.write(writer, 0, number);
        writer.endRow().commit();
      }
      Cursor cursor = eddy.open(file).select("CAST(p AS utf8)").prepare().cursor().execute();
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.batch().strings(0).getString(0)).isEqualTo(start);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "C", "Q-SUN", "W-DEC", "1h30min"})
  void anUnknownFrequencyIsRefusedByName(String frequency) {
    assertThatThrownBy(() -> Period.of(frequency, "term"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("column \"term\"", "periods", '"' + frequency + '"');
  }
}
