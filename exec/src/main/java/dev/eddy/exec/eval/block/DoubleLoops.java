package dev.eddy.exec.eval.block;

import dev.eddy.encodings.predicate.Keys;

/// Loops over the first `count` doubles of arrays. Arithmetic leaves its results in `u`.
public final class DoubleLoops {
  /// Adding a half itself would carry this very number up to 1.
  private static final double BELOW_HALF = Math.nextDown(0.5);

  private static final long INFINITY_BITS = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private DoubleLoops() {}

  static void convert(int[] in, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = in[i];
    }
  }

  static void convert(float[] in, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = in[i];
    }
  }

  static void convertHalves(short[] in, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.float16ToFloat(in[i]);
    }
  }

  public static void convert(long[] in, int count, double[] out) {
    // AVX2 converts only ints.
    if (LongLoops.magnitude(in, count) <= 31) {
      for (int i = 0; i < count; i++) {
        out[i] = (int) in[i];
      }
    } else {
      for (int i = 0; i < count; i++) {
        out[i] = (double) in[i];
      }
    }
  }

  static void narrow(double[] in, int count, float[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (float) in[i];
    }
  }

  static void narrowToHalves(double[] in, int count, short[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Float.floatToFloat16((float) in[i]);
    }
  }

  public static void add(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      u[i] += v[i];
    }
  }

  public static void subtract(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      u[i] -= v[i];
    }
  }

  public static void multiply(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      u[i] *= v[i];
    }
  }

  public static void divide(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      u[i] /= v[i];
    }
  }

  public static void remainder(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      u[i] %= v[i];
    }
  }

  public static void multiply(double[] u, double factor, int count) {
    for (int i = 0; i < count; i++) {
      u[i] *= factor;
    }
  }

  public static void divide(double[] u, double divisor, int count) {
    for (int i = 0; i < count; i++) {
      u[i] /= divisor;
    }
  }

  public static void abs(double[] u, int count) {
    for (int i = 0; i < count; i++) {
      u[i] = Math.abs(u[i]);
    }
  }

  public static void roundHalfEven(double[] u, int count) {
    for (int i = 0; i < count; i++) {
      u[i] = Math.rint(u[i]);
    }
  }

  public static void roundHalfAway(double[] u, int count) {
    for (int i = 0; i < count; i++) {
      u[i] = Math.copySign(Math.floor(Math.abs(u[i]) + BELOW_HALF), u[i]);
    }
  }

  /// Takes the value of `v` wherever that of `u` is not finite.
  public static void keepFinite(double[] u, double[] v, int count) {
    for (int i = 0; i < count; i++) {
      if (!Double.isFinite(u[i])) {
        u[i] = v[i];
      }
    }
  }

  public static boolean hasZero(double[] u, int count) {
    for (int i = 0; i < count; i++) {
      if (u[i] == 0) {
        return true;
      }
    }
    return false;
  }

  /// Whether no finite value is beyond `limit` or its negative.
  public static boolean finiteAreWithin(double[] u, int count, double limit) {
    for (int i = 0; i < count; i++) {
      double size = Math.abs(u[i]);
      if (size > limit && size < Double.POSITIVE_INFINITY) {
        return false;
      }
    }
    return true;
  }

  /// Converts whole numbers, and says whether longs hold them all.
  public static boolean toLongs(double[] u, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      if (!(Math.abs(u[i]) < 0x1p63)) {
        return false;
      }
      out[i] = (long) u[i];
    }
    return true;
  }

  /// Gives the bits of `u - v`, with one zero for both. Returns false if any is not a number.
  public static boolean differences(double[] u, double[] v, int count, long[] out) {
    long nan = 0;
    for (int i = 0; i < count; i++) {
      long bits = Double.doubleToRawLongBits(u[i] - v[i] + 0.0);
      nan |= INFINITY_BITS - (bits & Long.MAX_VALUE);
      out[i] = bits;
    }
    return nan >= 0;
  }

  /// Gives longs in SQL's order of the values: the zeros are equal, and every NaN is above all
  /// numbers.
  public static void toKeys(double[] u, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = Keys.ofFloatBits(8, Double.doubleToLongBits(u[i] + 0.0));
    }
  }
}
