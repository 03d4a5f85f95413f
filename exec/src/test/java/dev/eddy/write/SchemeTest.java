package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.ObjectWriter;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.WrittenFiles;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Each scheme is chosen for the data that it suits, and can be forced on data that it does not.
class SchemeTest {
  private static final int ROWS = 40_000;

  @TempDir Path folder;
  private final Random random = new Random(1);

  /// Checks that the column reads back, and returns how it was stored.
  private String stored(
      DataType type, UnaryOperator<WriteOptions> options, IntFunction<Object> value) {
    List<Object> values = IntStream.range(0, ROWS).mapToObj(value).toList();
    RandomTable rows = new RandomTable(Schema.builder().add("x", type).build(), List.of(values));
    Path file = folder.resolve("column.vortex");
    try (Eddy eddy = Eddy.create()) {
      try (TableWriter writer = options.apply(eddy.write(file, rows.schema())).open()) {
        ObjectWriter.write(rows, writer, random);
        writer.commit();
      }
      try (Table table = eddy.open(file);
          Cursor cursor = table.select().prepare().cursor()) {
        assertThat(ObjectReader.read(cursor.execute(), 0).equals(values))
            .as("the values read back")
            .isTrue();
        assertThat(WrittenFiles.verify(table).problems()).isEmpty();
        return WrittenFiles.describe(table);
      }
    }
  }

  private String stored(DataType type, IntFunction<Object> value) {
    return stored(type, options -> options, value);
  }

  private static String text(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void integers() {
    DataType type = DataType.i64();
    assertThat(stored(type, _ -> 7L)).isEqualTo("stats[constant]");
    assertThat(stored(type, row -> 5L - 3 * row)).isEqualTo("stats[sequence]");
    assertThat(stored(type, _ -> random.nextLong())).isEqualTo("stats[primitive]");
    assertThat(stored(type, _ -> random.nextLong(1000))).isEqualTo("stats[bitpacked]");
    assertThat(stored(type, row -> random.nextLong(row % 999 == 0 ? 1L << 50 : 1000)))
        .startsWith("stats[bitpacked(");
    assertThat(stored(type, _ -> 1_000_000 + random.nextLong(1000)))
        .isEqualTo("stats[for(bitpacked)]");
    assertThat(stored(type, row -> random.nextLong() >> (row % 999 == 0 ? 0 : 50)))
        .startsWith("stats[zigzag(bitpacked(");
    assertThat(stored(type, row -> row / 100 * 77L)).isEqualTo("stats[runend(sequence, sequence)]");
    assertThat(stored(type, _ -> random.nextLong(50) << 40))
        .isEqualTo("stats[dict(bitpacked, sequence)]");
    assertThat(stored(type, _ -> new SplittableRandom(random.nextInt(2000)).nextLong()))
        .isEqualTo("stats[dict[primitive, bitpacked]]");
    assertThat(stored(type, _ -> random.nextInt(100) == 0 ? random.nextLong() : 3L))
        .startsWith("stats[sparse(");
    assertThat(
            stored(
                type.nullable(), _ -> random.nextInt(100) == 0 ? (Object) random.nextLong() : null))
        .startsWith("stats[sparse(");
  }

  @Test
  void floatsTimesAndDecimals() {
    assertThat(
            stored(
                DataType.f64(), _ -> Double.doubleToRawLongBits(random.nextInt(1_000_000) / 100.0)))
        .isEqualTo("stats[alp(bitpacked)]");
    assertThat(
            stored(
                DataType.f32(), _ -> (long) Float.floatToRawIntBits((float) random.nextGaussian())))
        .startsWith("stats[alprd(bitpacked, bitpacked");
    assertThat(
            stored(
                DataType.timestamp(TimeUnit.NANOSECONDS),
                _ -> random.nextLong(100_000_000) * 1_000_000_000))
        .isEqualTo("stats[datetimeparts(bitpacked, bitpacked, constant)]");
    assertThat(stored(DataType.decimal(38, 2), _ -> BigInteger.valueOf(random.nextInt(1000))))
        .isEqualTo("stats[decimal_byte_parts(bitpacked)]");
  }

  @Test
  void strings() {
    IntFunction<Object> distinct = _ -> text("order " + random.nextInt() + " shipped");
    assertThat(stored(DataType.utf8(), _ -> text("mode " + random.nextInt(7))))
        .isEqualTo("stats[dict[varbinview, bitpacked]]");
    assertThat(stored(DataType.utf8(), distinct)).contains("fsst(");
    assertThat(
            stored(
                DataType.utf8(),
                options -> options.compact(true).zoneMaps(false),
                row -> text("order " + row + " was shipped on time, and in one piece")))
        .isEqualTo("chunked[zstd]");
  }

  @Test
  void aDictionaryEndsWhenItStopsPayingAndAnotherStartsWhenOneWould() {
    String stored =
        stored(
            DataType.utf8().nullable(),
            options -> options.segmentBytes(0),
            row ->
                row % 11 == 0
                    ? null
                    : text(
                        "value "
                            + random.nextInt(row / 8192 == 2 ? 1 << 30 : row < 20_000 ? 5 : 500)));
    assertThat(stored).matches("stats\\[chunked\\[dict\\[.*\\]\\], fsst\\(.*\\), dict\\[.*");
  }

  @ParameterizedTest
  @EnumSource
  void everySchemeCanBeForced(Scheme scheme) {
    UnaryOperator<WriteOptions> forced =
        options -> Internals.force(options.zoneMaps(false), scheme);
    String stored =
        switch (scheme) {
          case CONSTANT -> stored(DataType.i32(), forced, _ -> 1L);
          case ALP, ALP_RD -> stored(DataType.f64(), forced, _ -> 0L);
          case FSST -> stored(DataType.binary(), forced, _ -> "");
          case DATE_TIME_PARTS ->
              stored(DataType.timestamp(TimeUnit.SECONDS), forced, row -> (long) row);
          case DECIMAL_PARTS -> stored(DataType.decimal(9, 0), forced, BigInteger::valueOf);
          default -> stored(DataType.i32(), forced, row -> (long) row);
        };
    assertThat(stored)
        .startsWith(
            switch (scheme) {
              case PLAIN -> "primitive";
              case FRAME_OF_REFERENCE -> "for(";
              case DICTIONARY -> "dict(";
              case DECIMAL_PARTS -> "decimal_byte_parts(";
              default -> scheme.name().replace("_", "").toLowerCase(Locale.ROOT);
            });
  }
}
