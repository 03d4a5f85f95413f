package dev.eddy.exec.eval.block;

import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;

/// As [LongLoops], for values that ints hold. A vector takes twice as many of those.
public final class IntLoops {
  private IntLoops() {}

  /// Whether an int holds every stored integer of a type.
  public static boolean holds(Type type) {
    return type.shape() == Shape.FIXED
        && !type.isFloat()
        && type.width() <= (type.isUnsigned() ? 2 : 4);
  }

  static void widen(byte[] in, int count, int keep, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = in[i] & keep;
    }
  }

  static void widen(short[] in, int count, int keep, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = in[i] & keep;
    }
  }

  static void narrow(int[] in, int count, byte[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (byte) in[i];
    }
  }

  static void narrow(int[] in, int count, short[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (short) in[i];
    }
  }

  static void signBytes(int[] in, int count, byte[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (byte) (in[i] >>> 31);
    }
  }

  /// Whether all values are within bounds that take in every int, or at most half of them.
  public static boolean within(int[] x, int count, int min, int max) {
    int outside = 0;
    for (int i = 0; i < count; i++) {
      outside |= (x[i] - min) | (max - x[i]);
    }
    return outside >= 0 || (min == Integer.MIN_VALUE && max == Integer.MAX_VALUE);
  }

  private static int magnitude(int bits) {
    return Kernels.magnitude(bits & 0xFFFF_FFFFL);
  }

  /// Adds to `x`, wrapping. Returns a `k` for which no true result is beyond `2^k` or its negative.
  public static int add(int[] x, int[] y, int count) {
    int bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= (x[i] ^ x[i] << 1) | (y[i] ^ y[i] << 1);
      x[i] += y[i];
    }
    return magnitude(bits) + 1;
  }

  /// As [#add].
  public static int subtract(int[] x, int[] y, int count) {
    int bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= (x[i] ^ x[i] << 1) | (y[i] ^ y[i] << 1);
      x[i] -= y[i];
    }
    return magnitude(bits) + 1;
  }

  /// As [#add].
  public static int multiply(int[] x, int[] y, int count) {
    int xBits = 0;
    int yBits = 0;
    for (int i = 0; i < count; i++) {
      xBits |= x[i] ^ x[i] << 1;
      yBits |= y[i] ^ y[i] << 1;
      x[i] *= y[i];
    }
    return magnitude(xBits) + magnitude(yBits);
  }

  /// Gives a negative value where `x` is below `y`.
  public static void less(int[] x, int[] y, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      int difference = x[i] - y[i];
      out[i] = difference ^ ((x[i] ^ y[i]) & (x[i] ^ difference));
    }
  }

  /// Gives a negative value where `x` and `y` differ.
  public static void differ(int[] x, int[] y, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (x[i] - y[i]) | (y[i] - x[i]);
    }
  }
}
