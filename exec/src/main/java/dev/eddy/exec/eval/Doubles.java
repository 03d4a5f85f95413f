package dev.eddy.exec.eval;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// Moves floats of every width to and from doubles, which hold them all exactly.
public final class Doubles {
  private Doubles() {}

  public static double get(Span doubles, int row) {
    return Double.longBitsToDouble(doubles.getLong(8L * row));
  }

  public static void set(Span doubles, int row, double value) {
    doubles.setLong(8L * row, Double.doubleToRawLongBits(value));
  }

  /// The nearest value of a float of `width` bytes.
  static double round(double value, int width) {
    return width == 8
        ? value
        : width == 4 ? (float) value : Float.float16ToFloat(Float.floatToFloat16((float) value));
  }

  /// Whether a finite value rounds to an infinity in a float of `width` bytes.
  static boolean overflows(double value, int width) {
    return Double.isFinite(value) && Double.isInfinite(round(value, width));
  }

  /// Rounds a value into a row of a float vector, and says whether that did not overflow.
  static boolean store(double value, Vector target, int row) {
    int width = target.type().width();
    long bits =
        width == 8
            ? Double.doubleToRawLongBits(value)
            : width == 4
                ? Float.floatToRawIntBits((float) value)
                : Float.floatToFloat16((float) value);
    target.data().setAt(width, row, bits);
    return !overflows(value, width);
  }

  /// The values of a float vector as doubles, perhaps borrowed.
  static Span widen(Vector values, Scratch scratch) {
    if (values.type().width() == 8) {
      return values.data();
    }
    Span out = scratch.allocate(8L * values.length());
    for (int row = 0; row < values.length(); row++) {
      set(out, row, values.doubleAt(row));
    }
    return out;
  }

  /// Rounds doubles into all rows of a float vector, and says whether none overflowed.
  static boolean narrow(Span doubles, Vector target) {
    boolean fits = true;
    for (int row = 0; doubles != target.data() && row < target.length(); row++) {
      fits &= store(get(doubles, row), target, row);
    }
    return fits;
  }

  /// Longs in SQL's order of the values: the zeros are equal, and every NaN is above all numbers.
  static Span keys(Vector values, Scratch scratch) {
    Span doubles = widen(values, scratch);
    Span out = scratch.allocate(8L * values.length());
    for (int row = 0; row < values.length(); row++) {
      out.setLong(8L * row, Keys.ofFloatBits(8, Double.doubleToLongBits(get(doubles, row) + 0.0)));
    }
    return out;
  }
}
