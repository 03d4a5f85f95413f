package dev.eddy.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.convert.Converted;
import dev.eddy.testkit.convert.Damage;
import dev.eddy.testkit.convert.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetInputTest {
  private static DuckDb duck;
  @TempDir Path folder;

  @BeforeAll
  static void createTable() throws SQLException {
    duck = new DuckDb();
    duck.createEveryType(9000);
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duck.close();
  }

  private Path write(String query, String options) throws SQLException {
    Path file = folder.resolve("input.parquet");
    duck.run("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(query, file, options));
    return file;
  }

  private Converted convert(Path file) {
    try (ParquetInput input = ParquetInput.open(file)) {
      return new Converted(folder, input.schema(), input::copyTo);
    }
  }

  private void assertReadsAsDuckDbDoes(Path file) throws SQLException {
    try (Converted table = convert(file)) {
      duck.assertSameRows(table, "'" + file + "'");
    }
  }

  private static void copy(
      Path file, Function<Schema, TableWriter> writers, DoubleConsumer progress) {
    try (ParquetInput input = ParquetInput.open(file)) {
      input.copyTo(writers.apply(input.schema()), progress);
    }
  }

  @Test
  void everyTypeKeepsItsValuesAcrossBatchesAndRowGroups() throws SQLException {
    assertReadsAsDuckDbDoes(write("FROM every", "ROW_GROUP_SIZE 4096"));
  }

  /// Alone, most columns are copied whole; beside a UUID, all are copied value by value.
  @Test
  void selectedColumnsKeepTheirValues() throws SQLException {
    Path file = write("SELECT i64 AS \"struct.a\", * FROM every LIMIT 300", "ROW_GROUP_SIZE 4096");
    ParquetInput input = ParquetInput.open(file);
    for (int i = 0; i < input.schema().size(); i++) {
      String name = input.schema().name(i);
      ParquetInput some = input.select(Set.copyOf(List.of("bool", name, "no such column")));
      String columns = i == 0 ? "\"struct.a\", bool" : i == 1 ? "bool" : "bool, \"" + name + "\"";
      try (Converted table = new Converted(folder, some.schema(), some::copyTo)) {
        duck.assertSameRows(table, "(SELECT " + columns + " FROM '" + file + "')");
      }
    }
  }

  @Test
  void aFileThatIsDecodedInPartsKeepsItsOrder() throws SQLException {
    String query = "SELECT i, repeat(i::VARCHAR, 400) AS t FROM range(14000) r(i)";
    Path file = write(query, "ROW_GROUP_SIZE 2048");
    try (Converted table = convert(file);
        Cursor cursor = table.scan()) {
      long next = 0;
      while (cursor.next()) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          assertThat(cursor.batch().longs(0).get(row)).isEqualTo(next++);
        }
      }
      assertThat(next).isEqualTo(14000);
    }
  }

  @Test
  void everyTypeHasItsCounterpart() throws SQLException {
    try (Converted table = convert(write("FROM every LIMIT 0", "COMPRESSION snappy"))) {
      assertThat(table.rows()).isEmpty();
      assertThat(table.schema())
          .hasToString(
              """
              {bool: bool?, i8: i8?, i16: i16?, i32: i32?, i64: i64?, u8: u8?, u16: u16?, u32: u32?, \
              u64: u64?, f32: f32?, f64: f64?, small: decimal(4,2)?, medium: decimal(18,3)?, \
              wide: decimal(38,4)?, text: utf8?, bytes: binary?, mood: utf8?, date: date?, \
              time: time(us)?, ms: timestamp(ms)?, us: timestamp(us)?, ns: timestamp(ns)?, \
              zoned: timestamp(us,UTC)?, id: uuid?, list: list<i64?>?, lists: list<list<utf8?>?>?, \
              struct: struct{a: i64?, s: struct{l: list<i64?>?}?}?, \
              structs: list<struct{x: i64?, y: utf8?}?>?, \
              map: map<utf8,list<i64?>?>?}\
              """);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "gzip", "zstd", "lz4_raw", "brotli"})
  void everyCodecIsThere(String codec) throws SQLException {
    assertReadsAsDuckDbDoes(
        write("FROM every LIMIT 200", "PARQUET_VERSION v2, COMPRESSION " + codec));
  }

  @Test
  void anIntervalKeepsItsThreeParts() throws SQLException {
    Path file = write("SELECT INTERVAL '1 year 2 days 3 seconds' AS i", "COMPRESSION snappy");
    try (Converted table = convert(file)) {
      assertThat(table.rows())
          .containsExactly("{\"i\":{\"months\":12,\"days\":2,\"milliseconds\":3000}}");
    }
  }

  /// Written by pyarrow, since DuckDB writes neither type.
  @Test
  void int96KeepsNanosecondsOrDistantYearsAndHalvesKeepTheirBits() throws IOException {
    try (Converted table =
        convert(Converted.resource(getClass(), "int96-and-f16.parquet", folder))) {
      assertThat(table.schema())
          .hasToString("{fine: timestamp(ns)?, far: timestamp(us)?, half: f16?}");
      assertThat(table.rows())
          .containsExactly(
              "{\"fine\":null,\"far\":\"9999-12-31T00:00:00\",\"half\":\"0x3e00\"}",
              "{\"fine\":\"1969-12-31T23:59:59.999999999\",\"far\":\"0001-01-01T00:00:00\",\"half\":\"0x8000\"}");
    }
  }

  @Test
  void aSnappyPageLargerThanItsHeaderSaysNeverReachesTheCodec() throws Exception {
    Path file = write("SELECT repeat('x', 500000) AS a", "COMPRESSION snappy");
    byte[] bytes = Files.readAllBytes(file);
    // After the magic, the page's type and a field's tag comes its size, in three bytes.
    bytes[9] = 1;
    Files.write(file, bytes);
    assertThatThrownBy(() -> convert(file))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageEndingWith("the page at byte 4 is not of the size that it gives");
  }

  @Test
  void aDamagedPageMattersOnlyIfItsColumnIsRead() throws Exception {
    Path file = write("SELECT repeat('x', 500000) AS a, 7 AS b", "COMPRESSION snappy");
    byte[] bytes = Files.readAllBytes(file);
    bytes[9] = 1;
    Files.write(file, bytes);
    ParquetInput sound = ParquetInput.open(file).select(Set.of("b"));
    try (Converted table = new Converted(folder, sound.schema(), sound::copyTo)) {
      duck.assertSameRows(table, "(SELECT 7 AS b)");
    }
    ParquetInput damaged = ParquetInput.open(file).select(Set.of("a"));
    assertThatThrownBy(() -> new Converted(folder, damaged.schema(), damaged::copyTo))
        .hasMessageEndingWith("the page at byte 4 is not of the size that it gives");
  }

  @Test
  @Timeout(60)
  void aPageThatOverrunsItsColumnIsRefused() throws Exception {
    Path file = write("SELECT 1 AS a", "COMPRESSION uncompressed");
    byte[] bytes = Files.readAllBytes(file);
    // The stored size follows the expanded one, and here each takes one byte.
    bytes[9] = (byte) (bytes[9] + 16);
    Files.write(file, bytes);
    assertThatThrownBy(() -> convert(file))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageEndingWith("the page at byte 4 is not of the size that it gives");
  }

  @Test
  void aNameWithAPointIsNotTakenForAField() throws SQLException {
    assertReadsAsDuckDbDoes(write("SELECT 1 AS \"a.b\", {b: 2} AS a", "COMPRESSION snappy"));
  }

  @Test
  void aWriterOfOtherTypesIsRefused() throws SQLException {
    Path file = write("SELECT 1::BIGINT AS a", "COMPRESSION snappy");
    Schema other = Schema.builder().add("a", DataType.f64().nullable()).build();
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(folder.resolve("out.vortex"), other).open()) {
      assertThatThrownBy(() -> copy(file, _ -> writer, _ -> {}))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("the columns {a: f64?} cannot hold {a: i64}");
    }
  }

  @Test
  void anInterruptNeverPassesForTheEnd() throws SQLException {
    Path file = write("FROM range(200000)", "ROW_GROUP_SIZE 4096");
    try (Eddy eddy = Eddy.create()) {
      assertThatThrownBy(() ->
              copy(
                  file,
                  schema -> eddy.write(folder.resolve("out.vortex"), schema).open(),
                  _ -> Thread.currentThread().interrupt()))
          .isInstanceOf(CancelledException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aMissingFileIsNamed() {
    assertThatThrownBy(() -> ParquetInput.open(folder.resolve("none.parquet")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageEndingWith("none.parquet: no such file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "zstd"})
  @Tag("slow")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void damageGivesRowsOrAShortErrorAndLeavesNothingOpen(String codec) throws Exception {
    Path file = write("SELECT i64, text, structs FROM every LIMIT 40", "COMPRESSION " + codec);
    assertThat(Damage.refusals(file, Damage.truncations(file, 100), ParquetInputTest::copy))
        .isEqualTo(Math.ceilDiv(Files.size(file), 100));
    assertThat(Damage.refusals(file, Damage.flips(file, 13), ParquetInputTest::copy)).isPositive();
  }

  @Test
  @Tag("corpus")
  void everySampleHasTheValuesThatDuckDbReads() throws Exception {
    Path samples = Path.of(System.getProperty("eddy.corpus")).resolveSibling("samples");
    try (Stream<Path> files = Files.walk(samples)) {
      List<Path> inputs = files.filter(file -> file.toString().endsWith(".parquet")).toList();
      assertThat(inputs).isNotEmpty();
      for (Path file : inputs) {
        assertReadsAsDuckDbDoes(file);
      }
    }
  }
}
