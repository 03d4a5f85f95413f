package dev.eddy.testkit.arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Random types, and columns of plain objects for them.
///
/// A value is null; a Boolean; a Long, which for a float holds its sign-extended bits; a BigInteger
/// for a decimal; a String with one character for each byte; a [Variant]; or a List of a struct's
/// fields or a list's elements.
public final class Values {
  public static final List<Type> INTEGERS =
      List.of(Type.U8, Type.U16, Type.U32, Type.U64, Type.I8, Type.I16, Type.I32, Type.I64);

  /// Whole UTF-8 characters, so that any run of them is valid text.
  public static final List<String> WORDS =
      Stream.of("a", "b", "ab", "aab", "the ", "\0", "é", "😀", "http://example.org/")
          .map(Values::utf8)
          .toList();

  private static final List<Type> OTHER_LEAVES =
      List.of(
          Type.NULL,
          Type.BOOL,
          Type.BOOL,
          Type.F16,
          Type.F32,
          Type.F32,
          Type.F64,
          Type.F64,
          Type.UTF8,
          Type.UTF8,
          Type.UTF8,
          Type.UTF8,
          Type.BINARY,
          Type.UUID,
          Type.VARIANT,
          Type.VARIANT,
          Type.DATE,
          Type.time(TimeUnit.MICROSECONDS),
          Type.timestamp(TimeUnit.SECONDS, null),
          Type.timestamp(TimeUnit.NANOSECONDS, "UTC"),
          Type.decimal(18, 2),
          Type.decimal(38, 4),
          Type.decimal(76, -2),
          Type.opaque(new Type.Extension("acme.label", "", Type.UTF8)));

  private static final double[] SPECIAL_FLOATS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Math.PI
  };

  private Values() {}

  public static String utf8(String text) {
    return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
  }

  public static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  public static Type struct(List<String> names, Type... types) {
    return Type.struct(new Fields(names, List.of(types)));
  }

  public static Type type(Random random, int depth) {
    Type type =
        switch (depth == 0 ? -1 : random.nextInt(24)) {
          case 0, 1 -> Type.list(type(random, depth - 1));
          case 2 -> Type.fixedSizeList(type(random, depth - 1), random.nextInt(4));
          case 3 -> Type.map(Type.UTF8, type(random, depth - 1));
          case 4 -> struct(List.of("a", "b"), type(random, depth - 1), type(random, depth - 1));
          default -> pick(random.nextInt(5) < 2 ? INTEGERS : OTHER_LEAVES, random);
        };
    return type.withNullability(random.nextBoolean());
  }

  /// A column that is constant, sparse, in runs, of few values, a sequence, or without pattern.
  public static List<Object> column(Type type, int count, Random random) {
    Supplier<Object> source = source(type, random);
    int pattern = random.nextInt(8);
    if (pattern == 0 && type.isInteger()) {
      return sequence(type, count, random);
    }
    double nulls = type.isNullable() ? pick(List.of(0.0, 0.1, 0.1, 0.5, 0.95), random) : 0;
    Supplier<Object> fresh = () -> random.nextDouble() < nulls ? null : source.get();
    List<Object> few = Stream.generate(fresh).limit(5).toList();
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      boolean atEdge = (row + 1) % 1024 <= 1;
      values.add(
          switch (pattern) {
            case 1 -> few.getFirst();
            case 2 -> atEdge || random.nextInt(50) == 0 ? fresh.get() : few.getFirst();
            case 3 -> row == 0 || random.nextInt(20) == 0 ? fresh.get() : values.getLast();
            case 4 -> pick(few, random);
            default -> fresh.get();
          });
    }
    return values;
  }

  private static List<Object> sequence(Type type, int count, Random random) {
    long room = (-1L >>> (65 - 8 * type.width())) / Math.max(count, 2);
    long step = random.nextLong(room + 1) >>> (random.nextBoolean() ? 0 : random.nextInt(64));
    long first = least(type) + random.nextLong(room + 1);
    List<Object> values =
        LongStream.range(0, count).mapToObj(i -> (Object) (first + i * step)).toList();
    return random.nextBoolean() ? values : values.reversed();
  }

  static long least(Type type) {
    return type.isUnsigned() ? 0 : -1L << (8 * type.width() - 1);
  }

  /// Keeps the low bits of `value` that `type` has, and extends them as it does.
  public static long wrap(Type type, long value) {
    int unused = 64 - 8 * type.width();
    return type.isUnsigned() ? value << unused >>> unused : value << unused >> unused;
  }

  /// Gives values that are not null and mostly lie close together.
  public static Supplier<Object> source(Type type, Random random) {
    return switch (type.kind()) {
      case NULL -> () -> null;
      case BOOL -> random::nextBoolean;
      case F16, F32, F64 -> floats(type, random);
      case DECIMAL -> {
        int bits = random.nextInt(random.nextBoolean() ? 3 * type.precision() : 54);
        yield () -> new BigInteger(bits + 1, random).subtract(BigInteger.ONE.shiftLeft(bits));
      }
      case UTF8 -> () -> text(random);
      case BINARY -> () -> text(random) + "\u00ff".repeat(random.nextInt(3));
      case UUID ->
          () ->
              random.ints(16, 254, 256).mapToObj(Character::toString).collect(Collectors.joining());
      case VARIANT -> () -> Variant.random(random, 2);
      case STRUCT -> {
        List<Supplier<Object>> fields =
            type.fields().types().stream().map(field -> sourceWithNulls(field, random)).toList();
        yield () -> fields.stream().map(Supplier::get).toList();
      }
      case LIST, MAP, FIXED_SIZE_LIST -> {
        Supplier<Object> elements = sourceWithNulls(type.element(), random);
        boolean fixed = type.kind() == Kind.FIXED_SIZE_LIST;
        yield () ->
            Stream.generate(elements).limit(fixed ? type.listSize() : random.nextInt(4)).toList();
      }
      case TIMESTAMP -> {
        // A few days around the epoch, so that the bounds of a range often fall on neighbouring
        // days.
        long reach = type.unit().convert(3, TimeUnit.DAYS);
        yield random.nextInt(3) == 0
            ? integers(type, random)
            : () -> random.nextLong(-reach, reach);
      }
      default -> integers(type, random);
    };
  }

  private static Supplier<Object> sourceWithNulls(Type type, Random random) {
    Supplier<Object> source = source(type, random);
    return () -> type.isNullable() && random.nextInt(4) == 0 ? null : source.get();
  }

  public static String text(Random random) {
    return Stream.generate(() -> pick(WORDS, random))
        .limit(random.nextInt(5))
        .collect(Collectors.joining());
  }

  private static Supplier<Object> integers(Type type, Random random) {
    long spread = -1L >>> (63 - random.nextInt(8 * type.width()));
    long least = least(type);
    long origin =
        pick(
            List.of(0L, 0L, -(spread >>> 1), least, least - 1 - spread, random.nextLong()), random);
    boolean outliers = random.nextBoolean();
    return () ->
        wrap(
            type,
            outliers && random.nextInt(30) == 0
                ? pick(List.of(least, least - 1, -1L, random.nextLong()), random)
                : origin + (random.nextLong() & spread));
  }

  private static Supplier<Object> floats(Type type, Random random) {
    int spread = 1 << random.nextInt(20);
    boolean special = random.nextInt(3) > 0;
    return () -> {
      if (special && random.nextInt(10) == 0) {
        return random.nextBoolean()
            ? floatBits(type, SPECIAL_FLOATS[random.nextInt(SPECIAL_FLOATS.length)])
            : wrap(type, random.nextInt(4) == 0 ? -1 : random.nextLong());
      }
      return floatBits(type, random.nextInt(-spread, spread) * 1e-2);
    };
  }

  public static long floatBits(Type type, double value) {
    return switch (type.width()) {
      case 2 -> Float.floatToFloat16((float) value);
      case 4 -> Float.floatToRawIntBits((float) value);
      default -> Double.doubleToRawLongBits(value);
    };
  }

  public static double floatValue(Type type, long bits) {
    return switch (type.width()) {
      case 2 -> Float.float16ToFloat((short) bits);
      case 4 -> Float.intBitsToFloat((int) bits);
      default -> Double.longBitsToDouble(bits);
    };
  }

  static List<Object> uuidBytes(Object uuid) {
    return uuid == null ? null : ((String) uuid).chars().mapToObj(c -> (Object) (long) c).toList();
  }

  /// A power of two, up to `most`, of bytes that hold each of the decimals; often the least.
  static int widthFor(List<Object> decimals, int most, Random random) {
    int bits =
        decimals.stream()
            .mapToInt(v -> v == null ? 0 : ((BigInteger) v).bitLength())
            .max()
            .orElse(0);
    int width = 1;
    while (8 * width <= bits || (width < most && random.nextInt(3) == 0)) {
      width *= 2;
    }
    return width;
  }

  /// The rows of a flat vector. Checks that each part has the type that its parent declares.
  public static List<Object> of(Vector vector, Type declared) {
    if (!vector.type().nullable().equals(declared.nullable())) {
      throw new AssertionError("a vector of " + vector.type() + " stands for " + declared);
    }
    List<List<Object>> children =
        switch (declared.shape()) {
          case STRUCT ->
              IntStream.range(0, declared.fields().size())
                  .mapToObj(i -> of(vector.child(i), declared.fields().type(i)))
                  .toList();
          case LIST, FIXED_LIST -> List.of(of(vector.child(0), declared.element()));
          default -> List.of();
        };
    List<Object> rows = new ArrayList<>();
    for (int row = 0; row < vector.length(); row++) {
      // What lies under a null must be safe to follow too.
      Object value = valueAt(vector, row, children);
      if (vector.isNull(row)
          && declared.shape() == Shape.STRUCT
          && ((List<?>) value).stream().anyMatch(Objects::nonNull)) {
        throw new AssertionError("a null struct has a field that is not null");
      }
      rows.add(vector.isNull(row) ? null : value);
    }
    return rows;
  }

  private static Object valueAt(Vector vector, int row, List<List<Object>> children) {
    Type type = vector.type();
    return switch (type.shape()) {
      case NULLS -> "not null";
      case BITS -> vector.bits().get(row);
      case FIXED -> {
        if (type.kind() != Kind.DECIMAL) {
          yield vector.longAt(row);
        }
        byte[] bigEndian = new byte[type.width()];
        for (int i = 0; i < bigEndian.length; i++) {
          bigEndian[i] = vector.data().getByte((row + 1L) * type.width() - 1 - i);
        }
        yield new BigInteger(bigEndian);
      }
      case VIEWS -> {
        byte[] bytes = vector.byteSpan(row).toArray(vector.byteOffset(row), vector.byteLength(row));
        yield type.kind() == Kind.VARIANT
            ? Variant.shownAs(new String(bytes, UTF_8))
            : new String(bytes, StandardCharsets.ISO_8859_1);
      }
      case STRUCT -> children.stream().map(field -> field.get(row)).toList();
      case LIST, FIXED_LIST ->
          children
              .getFirst()
              .subList(vector.listOffset(row), vector.listOffset(row) + vector.listSize(row));
    };
  }
}
