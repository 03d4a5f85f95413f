package dev.eddy.io.write.stage;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/// Brings a setter's value to its column's width, unit or scale. Only floats are ever rounded.
final class Conversions {
  private Conversions() {}

  static long ofLong(Field field, long value) {
    Type type = field.type;
    if (type.isFloat()) {
      // By way of a double, a large value would be rounded twice.
      return ofDouble(field, type.width() == 8 ? (double) value : (float) value);
    }
    field.require(type.isInteger(), "setLong");
    return value;
  }

  /// The bits of a float of the field's width.
  static long ofDouble(Field field, double value) {
    field.require(field.type.isFloat(), "setDouble");
    int width = field.type.width();
    if (width == 8) {
      return Double.doubleToRawLongBits(value);
    }
    float single = (float) value;
    int bits = Float.floatToRawIntBits(single);
    if (width == 2) {
      // Rounding to an odd float first keeps the second rounding from meeting a false tie.
      if (Float.isFinite(single) && single != value && (bits & 1) == 0) {
        bits += Math.abs(value) > Math.abs(single) ? 1 : -1;
      }
      bits = Float.floatToFloat16(Float.intBitsToFloat(bits));
      single = Float.float16ToFloat((short) bits);
    }
    if (Float.isInfinite(single) && !Double.isInfinite(value)) {
      throw field.refusal(value + " is out of range");
    }
    return bits;
  }

  static long ticks(Field field, Kind kind, long value, TimeUnit unit) {
    field.require(
        field.type.kind() == kind,
        kind == Kind.DATE ? "setDate" : kind == Kind.TIME ? "setTime" : "setTimestamp");
    TimeUnit own = field.type.unit();
    if (own == unit) {
      return value;
    }
    long ticks = own.convert(value, unit);
    boolean finer = own.compareTo(unit) < 0;
    if (finer ? ticks != value * own.convert(1, unit) : unit.convert(ticks, own) != value) {
      throw field.refusal(
          value
              + " "
              + unit.name().toLowerCase(Locale.ROOT)
              + (finer ? " is out of range" : " would lose its fraction"));
    }
    return ticks;
  }

  /// Sets `words` to the unscaled value at the field's scale, unless it is far out of range.
  static void rescale(Field field, long unscaled, int scale, long[] words) {
    long value = unscaled;
    long missing = (long) field.type.scale() - scale;
    for (; missing < 0 && value != 0; missing++) {
      if (value % 10 != 0) {
        throw tooFine(field, BigDecimal.valueOf(unscaled, scale));
      }
      value /= 10;
    }
    Arrays.fill(words, value >> 63);
    words[0] = value;
    for (; missing > 0 && value != 0; missing--) {
      // The greatest precision leaves less than a digit to spare in 256 bits.
      long top = words[words.length - 1];
      if (top > Long.MAX_VALUE / 16 || top < Long.MIN_VALUE / 16) {
        throw field.tooManyDigits();
      }
      long carry = 0;
      for (int i = 0; i < words.length; i++) {
        long low = words[i] * 10 + carry;
        carry =
            Math.unsignedMultiplyHigh(words[i], 10)
                + (Long.compareUnsigned(low, carry) < 0 ? 1 : 0);
        words[i] = low;
      }
    }
  }

  static void rescale(Field field, BigDecimal value, long[] words) {
    BigDecimal digits = value.stripTrailingZeros();
    if (digits.signum() != 0) {
      if (digits.scale() > field.type.scale()) {
        throw tooFine(field, value);
      }
      if ((long) digits.precision() - digits.scale()
          > field.type.precision() - field.type.scale()) {
        throw field.refusal(value + " is out of range");
      }
    }
    ValueRange.split(digits.setScale(field.type.scale()).unscaledValue(), words);
  }

  private static IllegalArgumentException tooFine(Field field, BigDecimal value) {
    return field.refusal(value + " would lose digits; round it first");
  }
}
