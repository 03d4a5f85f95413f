package dev.eddy.testkit.expression;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// A column that both Eddy and DuckDB can hold, and its random values.
public record RandomColumn(String name, Type type, String duckType) {
  public static final List<RandomColumn> ALL =
      List.of(
          new RandomColumn("b", Type.BOOL, "BOOLEAN"),
          new RandomColumn("b2", Type.BOOL, "BOOLEAN"),
          new RandomColumn("i8", Type.I8, "TINYINT"),
          new RandomColumn("i16", Type.I16, "SMALLINT"),
          new RandomColumn("i32", Type.I32, "INTEGER"),
          new RandomColumn("i64", Type.I64, "BIGINT"),
          new RandomColumn("u8", Type.U8, "UTINYINT"),
          new RandomColumn("u16", Type.U16, "USMALLINT"),
          new RandomColumn("u32", Type.U32, "UINTEGER"),
          new RandomColumn("u64", Type.U64, "UBIGINT"),
          new RandomColumn("f32", Type.F32, "FLOAT"),
          new RandomColumn("f64", Type.F64, "DOUBLE"),
          decimal(4, 2),
          decimal(9, 8),
          decimal(15, 2),
          decimal(18, 4),
          decimal(25, 1),
          decimal(38, 10),
          new RandomColumn("s", Type.UTF8, "VARCHAR"),
          new RandomColumn("s2", Type.UTF8, "VARCHAR"),
          new RandomColumn("bin", Type.BINARY, "BLOB"),
          new RandomColumn("bin2", Type.BINARY, "BLOB"),
          new RandomColumn("uu", Type.UUID, "UUID"),
          new RandomColumn("dt", Type.DATE, "DATE"),
          new RandomColumn("dt2", Type.DATE, "DATE"),
          new RandomColumn("tm", Type.time(MICROSECONDS), "TIME"),
          new RandomColumn("ts_s", Type.timestamp(SECONDS, null), "TIMESTAMP_S"),
          new RandomColumn("ts_ms", Type.timestamp(MILLISECONDS, null), "TIMESTAMP_MS"),
          new RandomColumn("ts_us", Type.timestamp(MICROSECONDS, null), "TIMESTAMP"),
          new RandomColumn("ts_ns", Type.timestamp(NANOSECONDS, null), "TIMESTAMP_NS"));

  private static final List<String> WORDS =
      List.of("a", "b", "ab", "A", "é", "É", "İ", "東", "😀", "%", "_", " ", "abababababab");

  private static final List<String> READABLE =
      List.of(
          "0",
          "1",
          "-1",
          " 12 ",
          "+7",
          "2.5",
          "-2.5",
          ".125",
          "1e2",
          "1.5E-3",
          "1_000",
          "0x1F",
          "300",
          "123456789012.345678",
          "18446744073709551615",
          "1e40",
          "1e",
          "-",
          "true",
          "F",
          "yes",
          "nan",
          "+Infinity",
          "2024-02-29",
          "2023-02-29",
          "1969-12-31 23:59:59.5",
          "2000-1-2T03:04:05.678912",
          "13:45",
          "23:59:59.999999",
          "a\\x41\\xFF",
          "0123456789abcdef",
          "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");

  private static RandomColumn decimal(int precision, int scale) {
    return new RandomColumn(
        "d" + precision,
        Type.decimal(precision, scale),
        "DECIMAL(" + precision + "," + scale + ")");
  }

  public static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /// A value for a [Sheet] that is not null. Unless `extreme`, arithmetic on it seldom overflows.
  public Object value(Random random, boolean extreme) {
    return switch (type.kind()) {
      case BOOL -> random.nextBoolean();
      case F32, F64 ->
          extreme
              ? pick(
                  random,
                  List.of(
                      Double.NaN,
                      Double.POSITIVE_INFINITY,
                      Double.NEGATIVE_INFINITY,
                      -0.0,
                      0.0,
                      0x1p63,
                      3e38,
                      1e-30,
                      random.nextGaussian() * 1e6))
              : (Double) ((random.nextInt(41) - 20) / 4.0);
      case UTF8 ->
          extreme
              ? pick(random, READABLE)
              : String.join(
                  "", Stream.generate(() -> pick(random, WORDS)).limit(random.nextInt(5)).toList());
      case BINARY -> bytes(random, pick(random, List.of(0, 1, 2, 5, 12, 13, 16)));
      case UUID -> bytes(random, 16);
      case DATE -> extreme ? random.nextInt(-80_000, 80_000) : random.nextInt(-2, 3);
      case TIME -> extreme ? random.nextLong(86_400_000_000L) : random.nextInt(4) * 500_000L;
      case TIMESTAMP ->
          extreme
              ? random.nextLong(
                  -type.unit().convert(80_000, TimeUnit.DAYS),
                  type.unit().convert(80_000, TimeUnit.DAYS))
              : type.unit()
                  .convert(
                      random.nextInt(-2, 3) * 86_400_000L + random.nextInt(-1, 2) * 500,
                      MILLISECONDS);
      default -> number(random, extreme);
    };
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i += 1 + random.nextInt(12)) {
      bytes[i] = pick(random, List.of((byte) 0, (byte) 'a', (byte) '\'', (byte) 0x80));
    }
    return bytes;
  }

  private BigInteger number(Random random, boolean extreme) {
    boolean decimal = type.kind() == Kind.DECIMAL;
    BigInteger limit =
        decimal
            ? BigInteger.TEN.pow(type.precision())
            : BigInteger.ONE.shiftLeft(8 * type.width() - (type.isUnsigned() ? 0 : 1));
    BigInteger size;
    if (extreme) {
      size =
          random.nextBoolean()
              ? limit.subtract(BigInteger.ONE)
              : new BigInteger(random.nextInt(limit.bitLength()), random);
    } else {
      size =
          BigInteger.valueOf(random.nextInt(11))
              .multiply(decimal ? BigInteger.TEN.pow(type.scale()) : BigInteger.TWO)
              .shiftRight(1)
              .mod(limit);
    }
    return type.isUnsigned() || random.nextBoolean()
        ? size
        : extreme && !decimal ? size.not() : size.negate();
  }

  /// Text that DuckDB casts to a value of this column.
  public String text(Object value) {
    return switch (type.kind()) {
      case F32 -> String.valueOf((float) (double) (Double) value);
      case DECIMAL -> new BigDecimal((BigInteger) value, type.scale()).toPlainString();
      case BINARY -> HexFormat.of().withPrefix("\\x").formatHex((byte[]) value);
      case UUID ->
          new UUID(
                  ByteBuffer.wrap((byte[]) value).getLong(0),
                  ByteBuffer.wrap((byte[]) value).getLong(8))
              .toString();
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIME ->
          LocalTime.ofNanoOfDay(type.unit().toNanos((Long) value))
              .format(DateTimeFormatter.ISO_LOCAL_TIME);
      case TIMESTAMP ->
          LocalDateTime.ofEpochSecond(0, 0, ZoneOffset.UTC)
              .plusNanos(type.unit().toNanos((Long) value))
              .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
      default -> value.toString();
    };
  }
}
