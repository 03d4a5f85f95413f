package dev.eddy;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// What `key=value` folders give to a table, beside stored columns and declared types.
class PartitioningTest extends FileTables {
  private static final DataType PARIS = DataType.timestamp(SECONDS, "Europe/Paris");

  private Table openAs(String key, DataType type) {
    return eddy.open(List.of(folder), Partitioning.inferred().withType(key, type));
  }

  @Test
  void storedValuesWin() {
    numbers("_k=1/x=10/f.vortex", 1, 2);
    numbers("plain.vortex", 3);
    numbers("x=ten/f.vortex", 4);
    Table table = eddy.open(folder);
    assertThat(table.schema().type(0)).isEqualTo(DataType.i64());
    assertThat(texts(table, "x")).containsExactly("1", "2", "3", "4");
    assertThat(texts(table, "_k")).containsExactly("1", "1", null, null);
    assertThat(texts(table, "max(x)")).containsExactly("4");
    assertThat(texts(table.select("CAST(x AS utf8)").where("x = 2 OR x = 10")))
        .containsExactly("2");
  }

  @Test
  void aFolderFillsInForTheFilesThatLackItsColumnInTheStoredType() {
    Schema.Builder stored = Schema.builder().add("x", DataType.i64()).add("hour", DataType.u8());
    write("hour=00/f.vortex", stored, w -> w.setLong(0, 1).setLong(1, 5).endRow());
    numbers("hour=01/f.vortex", 2, 3);
    write(
        "hour=02/f.vortex",
        Schema.builder().add("x", DataType.i64()).add("hour", DataType.nullType()),
        w -> w.setLong(0, 4).setNull(1).endRow());
    Table table = eddy.open(folder);
    assertThat(table.schema().type(1)).isEqualTo(DataType.u8());
    assertThat(texts(table, "hour")).containsExactly("5", "1", "1", "2");
    assertThat(texts(table, "sum(hour) * 100 + min(hour) * 10 + count(hour)"))
        .containsExactly("914");
    assertThat(texts(table.select("CAST(x AS utf8)").where("hour < 2"))).containsExactly("2", "3");
    table.close();

    numbers("hour=late/f.vortex", 5);
    assertThatThrownBy(() -> eddy.open(folder))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContainingAll("\"hour\" is u8", "hour=late", "Partitioning.none");
    assertThat(eddy.memoryUsed()).isZero();
  }

  static Stream<Arguments> declared() {
    return Stream.of(
        arguments(DataType.i32(), "00", "0"),
        arguments(DataType.i64(), "2024.0", "2024"),
        arguments(DataType.u64(), "18446744073709551615", "18446744073709551615"),
        arguments(DataType.utf8(), "12", "12"),
        arguments(DataType.bool(), "True", "true"),
        arguments(DataType.f64(), "1.5E-1", "0.15"),
        arguments(DataType.decimal(30, 2), "-01.5", "-1.50"),
        arguments(DataType.date(), "20240229", "2024-02-29"),
        arguments(DataType.date(), "1969-12-31 00%3A00%3A00", "1969-12-31"),
        arguments(DataType.time(MILLISECONDS), "9%3A05", "09:05:00"),
        arguments(DataType.timestamp(MICROSECONDS), "2024-03-01", "2024-03-01 00:00:00"),
        arguments(PARIS, "2024-07-01 12%3A00%3A00", "2024-07-01 10:00:00+00"),
        arguments(PARIS, "2024-07-01T12%3A00%3A00Z", "2024-07-01 12:00:00+00"),
        arguments(DataType.uuid(), "0".repeat(31) + "A", "00000000-0000-0000-0000-00000000000a"));
  }

  @ParameterizedTest
  @MethodSource
  void declared(DataType type, String value, String asText) {
    numbers("k=" + value + "/f.vortex", 1);
    assertThat(openAs("k", type).schema().type(1)).isEqualTo(type);
    numbers("z/k=__HIVE_DEFAULT_PARTITION__/f.vortex", 2);
    assertThat(texts(openAs("k", type), "k")).containsExactly(asText, null);
  }

  static Stream<Arguments> misfits() {
    return Stream.of(
        arguments(DataType.i8(), "128"),
        arguments(DataType.u8(), "-1"),
        arguments(DataType.i64(), "1.5"),
        arguments(DataType.i64(), "1e999"),
        arguments(DataType.bool(), "maybe"),
        arguments(DataType.f32(), "1e39"),
        arguments(DataType.f64(), "high"),
        arguments(DataType.decimal(4, 1), "1.25"),
        arguments(DataType.date(), "2024-03-01 09%3A30%3A00"),
        arguments(DataType.timestamp(SECONDS), "2024-03-01 09%3A30%3A00.5"),
        arguments(DataType.timestamp(SECONDS), "2024-03-01 09%3A30%3A00+01"),
        arguments(PARIS, "2024-10-27 02%3A30%3A00"));
  }

  @ParameterizedTest
  @MethodSource
  void misfits(DataType type, String value) {
    numbers("k=" + value + "/f.vortex", 1);
    assertThatThrownBy(() -> openAs("k", type))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("k=" + value);
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void aDeclaredKeyMustBeInSomeFolder() {
    numbers("hour=1/f.vortex", 1);
    assertThatThrownBy(() -> openAs("huor", DataType.i8())).hasMessageContaining("huor");
    assertThatThrownBy(() -> openAs("hour", DataType.list(DataType.i8())))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void foldersCanBeIgnored() {
    numbers("hour=1/f.vortex", 1);
    assertThat(eddy.openGlob(folder + "/*", Partitioning.none()).schema().size()).isEqualTo(1);
  }

  @Test
  void eachErrorThatANewFolderCausesNamesTheOption() {
    numbers("hour=10/f.vortex", 1);
    TableRef inferred = new TableRef(eddy.open(folder));
    TableRef declared = new TableRef(openAs("hour", DataType.i64()));
    numbers("hour=00/f.vortex", 2);
    Table text = eddy.open(folder);

    String option = "Partitioning.withType";
    try (Query _ = inferred.select("hour").prepare()) {
      assertThatThrownBy(() -> inferred.replace(text)).hasMessageContaining(option);
    }
    assertThatThrownBy(() -> text.select().where("hour > 5").prepare())
        .hasMessageContaining(option);
    assertThatThrownBy(() -> text.select().where("hour = ?").prepare().cursor().setLong(0, 5))
        .hasMessageContaining(option);
    assertThatThrownBy(() -> text.select().where("x LIKE 'a'").prepare())
        .hasMessageNotContaining(option);

    declared.replace(openAs("hour", DataType.i64()));
    assertThat(texts(declared.select("CAST(x AS utf8)").where("hour < 5"))).containsExactly("2");
  }
}
