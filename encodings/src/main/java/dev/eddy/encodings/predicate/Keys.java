package dev.eddy.encodings.predicate;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Maps each bool, float and integer-backed value to a 64-bit key, in the order of the values.
///
/// An integer's key is itself, extended as its type says; a bool's is 0 or 1. A float's key is its
/// bits, sign-extended, with the magnitude inverted if it is negative. That leaves the two zeros
/// side by side, and the NaNs at both ends, which are neighbours when keys wrap around.
public final class Keys {
  private Keys() {}

  public static long at(Vector values, int row) {
    Type type = values.type();
    if (type.shape() == Shape.BITS) {
      return values.bits().get(row) ? 1 : 0;
    }
    return type.isFloat() ? ofFloatBits(type.width(), values.longAt(row)) : values.longAt(row);
  }

  /// Orders two values of the same type, neither null: by key, or else as bytes or wide decimals.
  public static int compare(Vector a, int aRow, Vector b, int bRow) {
    Type type = a.type();
    if (type.shape() == Shape.VIEWS) {
      return Span.compare(
          a.byteSpan(aRow),
          a.byteOffset(aRow),
          a.byteLength(aRow),
          b.byteSpan(bRow),
          b.byteOffset(bRow),
          b.byteLength(bRow));
    }
    if (type.width() <= 8) {
      long bias = type.isUnsigned() ? Long.MIN_VALUE : 0;
      return Long.compare(at(a, aRow) ^ bias, at(b, bRow) ^ bias);
    }
    int order = 0;
    long bias = 0;
    for (int word = type.width() - 8; word >= 0 && order == 0; word -= 8, bias = Long.MIN_VALUE) {
      order =
          Long.compare(
              a.data().getLong((long) aRow * type.width() + word) ^ bias,
              b.data().getLong((long) bRow * type.width() + word) ^ bias);
    }
    return order;
  }

  /// Whether no value is null, or below the one before it.
  public static boolean ascend(Vector values) {
    Mask valid = values.validity();
    boolean ascends = valid == null || valid.count(0, values.length()) == values.length();
    for (int row = 1; ascends && row < values.length(); row++) {
      ascends = compare(values, row - 1, values, row) <= 0;
    }
    return ascends;
  }

  /// `bits` are sign-extended from `width` bytes.
  public static long ofFloatBits(int width, long bits) {
    return bits ^ (bits >> 63 & Mask.lowBits(8 * width - 1));
  }

  /// The key of `value`, rounded to a float of `width` bytes.
  public static long ofFloat(int width, double value) {
    long bits =
        width == 8
            ? Double.doubleToLongBits(value)
            : width == 4
                ? Float.floatToIntBits((float) value)
                : Float.floatToFloat16((float) value);
    return ofFloatBits(width, bits);
  }

  /// Gives floats that are equal the same key: both zeros, and all NaNs. Other keys are unchanged.
  public static long canonical(Type type, long key) {
    if (!type.isFloat()) {
      return key;
    }
    long infinity = ofFloat(type.width(), Double.POSITIVE_INFINITY);
    return key > infinity || key < ~infinity ? infinity + 1 : key == -1 ? 0 : key;
  }

  /// The least key of a type; `2^bits(type)` keys follow from it.
  public static long min(Type type) {
    return type.isUnsigned() || type.shape() == Shape.BITS ? 0 : -1L << (8 * type.width() - 1);
  }

  /// The value of the integer `type` that has the low bits of `value`.
  public static long wrap(Type type, long value) {
    return min(type) + ((value - min(type)) & Mask.lowBits(bits(type)));
  }

  public static int bits(Type type) {
    return type.shape() == Shape.BITS ? 1 : 8 * type.width();
  }
}
