package dev.eddy.fuzz.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.arrow.ArrowInput;
import dev.eddy.error.UnsupportedException;
import dev.eddy.parquet.ParquetInput;
import dev.eddy.testkit.convert.Converted;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// A table that pyarrow, pandas or polars saved means the same as Parquet and as Arrow. The files
/// come from `converter_inputs.py`.
@ParameterizedClass
@ValueSource(strings = {"parquet", "arrow"})
class DeclaredTypesTest {
  @Parameter String format;
  @TempDir Path folder;

  private Converted convert(String name) throws IOException {
    Path file = Converted.resource(getClass(), name + "." + format, folder);
    if (format.equals("arrow")) {
      try (ArrowInput input = ArrowInput.open(file)) {
        return new Converted(folder, input.schema(), input::copyTo);
      }
    }
    try (ParquetInput input = ParquetInput.open(file)) {
      return new Converted(folder, input.schema(), input::copyTo);
    }
  }

  private void assertTable(String name, String schema, String rows) throws IOException {
    try (Converted table = convert(name)) {
      assertThat(table.schema()).hasToString(schema);
      assertThat(table.rows()).isEqualTo(rows.lines().toList());
    }
  }

  @Test
  void durationsOfEveryUnitAreNanoseconds() throws IOException {
    assertTable(
        "durations",
        "{s: i64?, ms: i64?, us: i64?, ns: i64?}",
        """
        {"s":90000000000,"ms":90000000,"us":90000,"ns":90}
        {"s":-1000000000,"ms":-1000000,"us":-1000,"ns":-1}
        {"s":null,"ms":null,"us":null,"ns":null}
        """);
  }

  @Test
  void aDurationBeyondNanosecondsIsRefusedByName() {
    assertThatThrownBy(() -> convert("long-duration"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("row 1, column \"age\"", "duration of 10000000000 seconds");
  }

  @Test
  void unitsZonesAndExtensionsHoldAtAnyDepth() throws IOException {
    assertTable(
        "deep",
        """
        {deep: map<i64,list<struct{month: date?, bin: struct{left: i64?, right: i64?, closed: utf8}?, \
        wait: i64?, at: timestamp(us,Asia/Tokyo)?, flag: bool?}?>?>?}\
        """,
        """
        {"deep":[{"key":3000000000,"value":[{"month":"2024-02-01",\
        "bin":{"left":0,"right":1,"closed":"left"},"wait":2000000,\
        "at":"1970-01-01T00:00:00Z","flag":true}]}]}
        """);
  }

  @Test
  void aNamedRangeIndexCountsOnAcrossBatches() throws IOException {
    assertTable(
        "range-index",
        "{x: i64?, id: i64?}",
        """
        {"x":1,"id":10}
        {"x":2,"id":7}
        {"x":3,"id":4}
        """);
  }

  @Test
  void integersOf128BitsKeepEveryDigit() throws IOException {
    assertTable(
        "wide",
        "{i: decimal(39,0)?, u: decimal(39,0)?}",
        """
        {"i":-170141183460469231731687303715884105728,"u":340282366920938463463374607431768211455}
        {"i":null,"u":5}
        """);
  }
}
