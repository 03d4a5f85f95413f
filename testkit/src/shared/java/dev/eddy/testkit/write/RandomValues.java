package dev.eddy.testkit.write;

import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Streams of values that are not null, shaped to reach every encoding and the edges of each.
public final class RandomValues {
  private static final List<String> WORDS =
      List.of(
          "the ",
          "then",
          "there ",
          "a",
          "ab",
          "abc",
          "abcdefgh",
          "abcdefghi",
          "\0",
          "x\0",
          "é",
          "😀",
          "\u007f",
          "\uffff",
          "\udbff\udfff",
          "https://example.org/");
  private static final long FIRST_SECOND = -9_000_000_000L;

  private RandomValues() {}

  public static int width(DataType type) {
    return Type.of(type).width();
  }

  public static Supplier<Object> of(
      DataType type, Random random, Function<DataType, Supplier<Object>> nested) {
    int bits = 8 * width(type);
    return switch (type.kind()) {
      case NULL -> () -> null;
      case BOOL -> random::nextBoolean;
      case U8, U16, U32, U64 -> map(integers(random), value -> value & -1L >>> -bits);
      case I8, I16, I32, I64 -> map(integers(random), value -> value << -bits >> -bits);
      case F16, F32, F64 -> floats(type, random);
      case DECIMAL -> decimals(type, random);
      case DATE ->
          map(integers(random), value -> value % 700_000 * type.unit().convert(1, TimeUnit.DAYS));
      case TIME ->
          map(
              integers(random),
              value -> Math.floorMod(value, type.unit().convert(1, TimeUnit.DAYS)));
      case TIMESTAMP -> {
        long second = type.unit().convert(1, TimeUnit.SECONDS);
        long step =
            new long[] {1, Math.max(1, second / 1000), second, 86_400 * second}[random.nextInt(4)];
        yield map(integers(random), value -> value % (FIRST_SECOND * second / step) * step);
      }
      case UTF8, BINARY -> strings(type, random);
      case UUID ->
          () ->
              HexFormat.of().toHexDigits(random.nextLong())
                  + HexFormat.of().toHexDigits(random.nextLong());
      case STRUCT -> {
        List<Supplier<Object>> fields =
            IntStream.range(0, type.fields().size())
                .mapToObj(i -> nested.apply(type.fields().type(i)))
                .toList();
        yield () -> fields.stream().map(Supplier::get).toList();
      }
      case LIST, FIXED_SIZE_LIST, MAP -> {
        Supplier<Object> elements = nested.apply(type.element());
        int longest = random.nextInt(5);
        yield () ->
            Stream.generate(elements)
                .limit(
                    type.kind() == Kind.FIXED_SIZE_LIST
                        ? type.listSize()
                        : random.nextInt(longest + 1))
                .toList();
      }
      default -> throw new AssertionError(type);
    };
  }

  private static Supplier<Object> map(LongSupplier values, LongFunction<Object> convert) {
    return () -> convert.apply(values.getAsLong());
  }

  private static LongSupplier integers(Random random) {
    int shift = random.nextBoolean() ? 52 + random.nextInt(12) : random.nextInt(64);
    long base =
        new long[] {
              0,
              0,
              -100,
              Long.MIN_VALUE,
              Long.MAX_VALUE - 500,
              random.nextLong() >> random.nextInt(64)
            }
            [random.nextInt(6)];
    long step = random.nextBoolean() ? random.nextInt(-3, 4) : random.nextLong() >> shift;
    long[] next = {base};
    return switch (random.nextInt(6)) {
      case 0 -> () -> next[0] += step;
      case 1 -> () -> next[0] += random.nextInt(4);
      case 2 -> () -> random.nextLong() >> (random.nextInt(300) == 0 ? 0 : shift);
      case 3 -> () -> base + (random.nextLong() >>> (random.nextInt(300) == 0 ? shift / 2 : shift));
      case 4 -> () -> random.nextBoolean() ? -1L << random.nextInt(64) : -1L >>> random.nextInt(64);
      default -> () -> base + (random.nextLong() >>> shift);
    };
  }

  private static Supplier<Object> floats(DataType type, Random random) {
    double[] special = {
      0.0,
      -0.0,
      Double.NaN,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY,
      Math.PI,
      1e-40,
      Double.longBitsToDouble(0xFFFC_0000_0000_0000L)
    };
    LongSupplier integers = integers(random);
    double divisor = Math.pow(10, random.nextInt(5));
    int style = random.nextInt(3);
    int rarity = new int[] {2, 100, 1_000_000, 1_000_000}[random.nextInt(4)];
    return () -> {
      double value =
          random.nextInt(rarity) == 0
              ? special[random.nextInt(special.length)]
              : style == 0
                  ? random.nextGaussian()
                  : (style == 1 ? integers.getAsLong() : random.nextInt(100_000)) / divisor;
      return bits(type, value);
    };
  }

  public static long bits(DataType type, double value) {
    return switch (type.kind()) {
      case F16 -> Double.isNaN(value) ? 0x7E00 : Float.floatToFloat16((float) value);
      case F32 -> Float.floatToRawIntBits((float) value);
      default -> Double.doubleToRawLongBits(value);
    };
  }

  public static double toDouble(DataType type, long bits) {
    return switch (type.kind()) {
      case F16 -> Float.float16ToFloat((short) bits);
      case F32 -> Float.intBitsToFloat((int) bits);
      default -> Double.longBitsToDouble(bits);
    };
  }

  private static Supplier<Object> decimals(DataType type, Random random) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    LongSupplier integers = integers(random);
    boolean wide = random.nextInt(3) == 0;
    return () ->
        (wide
                ? new BigInteger(260, random).multiply(BigInteger.valueOf(random.nextInt(-1, 2)))
                : BigInteger.valueOf(integers.getAsLong()))
            .remainder(limit);
  }

  private static Supplier<Object> strings(DataType type, Random random) {
    boolean binary = type.kind() == Kind.BINARY;
    int longest = new int[] {2, 4, 4, 12, 40}[random.nextInt(5)];
    String common =
        random.nextInt(4) > 0
            ? ""
            : binary
                ? "ff".repeat(63 + random.nextInt(3))
                : hex(WORDS.get(random.nextInt(WORDS.size()))).repeat(random.nextInt(15, 70));
    boolean noisy = random.nextInt(3) == 0;
    return () -> {
      StringBuilder value = new StringBuilder(common);
      for (int left = random.nextInt(longest + 1); left > 0; left--) {
        if (noisy || random.nextInt(40) == 0) {
          value.append(
              binary
                  ? HexFormat.of().toHexDigits((byte) random.nextInt())
                  : hex(Character.toString(random.nextInt(0x300))));
        } else {
          value.append(hex(WORDS.get(random.nextInt(WORDS.size()))));
        }
      }
      return value.toString();
    };
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
  }
}
