package dev.eddy.memory.number;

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
  public static double round(double value, int width) {
    return width == 8
        ? value
        : width == 4 ? (float) value : Float.float16ToFloat(Float.floatToFloat16((float) value));
  }

  /// Whether a finite value rounds to an infinity in a float of `width` bytes.
  public static boolean overflows(double value, int width) {
    return Double.isFinite(value) && Double.isInfinite(round(value, width));
  }

  /// Rounds a value into a row of a float vector, and says whether that did not overflow.
  public static boolean store(double value, Vector target, int row) {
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
}
