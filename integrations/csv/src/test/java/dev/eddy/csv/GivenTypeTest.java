package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.eddy.csv.cell.GivenType;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A given type means the same for a CSV cell as for any other text.
class GivenTypeTest extends CsvFixture {
  private static List<String> written(String typeName, String... texts) {
    DataType type = GivenType.parse(typeName).nullable();
    GivenType given = new GivenType("x", type);
    return Tables.rows(
        Schema.builder().add("x", type).build(),
        writer -> {
          for (String text : texts) {
            given.write(text, writer, 0);
            writer.endRow();
          }
        });
  }

  private CsvInput.Builder cell(String type, String text) {
    return csv("x\n\"" + text + "\"\n").type("x", type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          i64   | 3.0                  | 3
          i64   | 1e+16                | 10000000000000000
          u8    | true                 | 1
          i32   | FALSE                | 0
          i64   | NaN                  | null
          i64   | ``                   | null
          bool  | 1.0                  | true
          f64   | 1.234                | 1.234
          utf8  | N/A                  | 'N/A'
          date  | 2024-01-31T00:00:00Z | '2024-01-31'
          date  | 01/31/2024           | '2024-01-31'
          date  | 01.02.2024           | '2024-02-01'
          timestamp(ms) | 2024-01-31   | '2024-01-31T00:00:00'
          timestamp(ns) | 1677-09-21T00:12:43.145224192 | '1677-09-21T00:12:43.145224192'
          timestamp(us,'Europe/Paris') | 2024-07-01T12:00:00 | '2024-07-01T10:00:00Z'
          """)
  void fits(String type, String text, String value) {
    assertThat(written(type, text))
        .containsExactly("{'x':" + value + "}")
        .isEqualTo(read(cell(type, text)).rows());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          i64  | 3.5                 | is not a value of i64
          i64  | 1e+19               | is not a value of i64
          bool | 2                   | is not a value of bool
          date | 2024-01-31T00:00:01 | is not a value of date
          date | 01/02/2024          | may have the day or the month first
          f64  | 1,234               | may have a decimal mark or a thousands separator
          """)
  void isRefused(String type, String text, String reason) {
    String message = "column \"x\": \"" + text + "\" " + reason;
    assertThatIllegalArgumentException().isThrownBy(() -> written(type, text)).withMessage(message);
    assertThat(refusal(cell(type, text))).contains(message);
  }

  @Test
  void aColumnHasOneDateOrder() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> written("date", "13/01/2024", "01/13/2024"))
        .withMessageContaining("order of day and month");
  }

  @Test
  void aZoneMayBeQuoted() {
    assertThat(GivenType.parse("timestamp(us, 'Europe/Paris')"))
        .isEqualTo(GivenType.parse("timestamp(us,Europe/Paris)"))
        .isEqualTo(DataType.timestamp(TimeUnit.MICROSECONDS, "Europe/Paris"));
  }
}
