package dev.eddy.exec.eval.block;

import dev.eddy.memory.Mask;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.number.Divisor;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Loops over the first `count` longs of arrays, with no branch on the data. An output may be one
/// of the inputs.
///
/// The *magnitude* of some longs is the least `k` for which they lie from `-2^k` up to `2^k`.
public final class LongLoops {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /// Multiplying by this lines up the low bits of eight bytes in the top byte.
  private static final long COLLECT = 0x0102040810204080L;

  private LongLoops() {}

  static void widen(int[] in, int count, long keep, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = in[i] & keep;
    }
  }

  static void narrow(long[] in, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (int) in[i];
    }
  }

  static void signBytes(long[] in, int count, byte[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (byte) (in[i] >>> 63);
    }
  }

  /// Packs 64 bytes of 0 or 1 into each of `count` words, and flips some of their bits.
  static void packFlags(byte[] flags, int count, long flip, long[] out) {
    for (int i = 0; i < count; i++) {
      long word = 0;
      for (int at = 0; at < 64; at += 8) {
        long eight = (long) WORDS.get(flags, 64 * i + at) & 0x0101010101010101L;
        word |= (eight * COLLECT) >>> 56 << at;
      }
      out[i] = word ^ flip;
    }
  }

  public static int magnitude(long[] x, int count) {
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= x[i] ^ x[i] << 1;
    }
    return Kernels.magnitude(bits);
  }

  /// Whether all values are within bounds that take in every long, or at most half of them.
  public static boolean within(long[] x, int count, long min, long max) {
    if (min == Long.MIN_VALUE && max == Long.MAX_VALUE) {
      return true;
    }
    long outside = 0;
    for (int i = 0; i < count; i++) {
      outside |= (x[i] - min) | (max - x[i]);
    }
    return outside >= 0;
  }

  /// Makes negative the values outside bounds that take in at most half of all longs.
  public static void markOutside(long[] x, int count, long min, long max, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (x[i] - min) | (max - x[i]);
    }
  }

  /// Multiplies in place by a positive factor. Returns false on overflow.
  public static boolean scale(long[] x, int count, long factor) {
    if (factor == 1) {
      return true;
    }
    boolean fits = within(x, count, Long.MIN_VALUE / factor, Long.MAX_VALUE / factor);
    multiplyAdd(x, count, factor, 0);
    return fits;
  }

  /// Multiplies in place and then adds, wrapping.
  public static void multiplyAdd(long[] x, int count, long factor, long term) {
    if (factor != 1) {
      for (int i = 0; i < count; i++) {
        x[i] = x[i] * factor + term;
      }
    } else if (term != 0) {
      for (int i = 0; i < count; i++) {
        x[i] += term;
      }
    }
  }

  /// Returns false on overflow.
  public static boolean add(long[] x, long[] y, int count, long[] out) {
    long overflow = 0;
    for (int i = 0; i < count; i++) {
      long sum = x[i] + y[i];
      overflow |= (x[i] ^ sum) & (y[i] ^ sum);
      out[i] = sum;
    }
    return overflow >= 0;
  }

  /// Returns false on overflow.
  public static boolean subtract(long[] x, long[] y, int count, long[] out) {
    long overflow = 0;
    for (int i = 0; i < count; i++) {
      long difference = x[i] - y[i];
      overflow |= (x[i] ^ y[i]) & (x[i] ^ difference);
      out[i] = difference;
    }
    return overflow >= 0;
  }

  /// Returns false on overflow.
  public static boolean multiply(long[] x, long[] y, int count, long[] out) {
    long overflow = 0;
    for (int i = 0; i < count; i++) {
      long product = x[i] * y[i];
      overflow |= Math.multiplyHigh(x[i], y[i]) ^ (product >> 63);
      out[i] = product;
    }
    return overflow == 0;
  }

  /// Writes whole products, of two words each, to an array that is not an input.
  public static void multiplyWide(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[2 * i] = x[i] * y[i];
      out[2 * i + 1] = Math.multiplyHigh(x[i], y[i]);
    }
  }

  /// Divides towards zero. Returns false if a divisor is zero, or a quotient may overflow.
  public static boolean divide(long[] x, long[] y, int count, long[] out) {
    long bits = 0;
    long zero = 0;
    for (int i = 0; i < count; i++) {
      bits |= (x[i] ^ x[i] << 1) | (y[i] ^ y[i] << 1);
      zero |= ~(y[i] | -y[i]);
    }
    int magnitude = Kernels.magnitude(bits);
    if (zero < 0 || (magnitude == 63 && contains(x, count, Long.MIN_VALUE))) {
      return false;
    }
    // Doubles divide faster, and rounding never carries a quotient this small to the next integer.
    if (magnitude <= 30) {
      divideInts(x, y, count, out);
    } else if (magnitude <= 52) {
      divideAsDoubles(x, y, count, out);
    } else {
      divideLongs(x, y, count, out);
    }
    return true;
  }

  private static boolean contains(long[] x, int count, long value) {
    long found = 0;
    for (int i = 0; i < count; i++) {
      found |= ~((x[i] - value) | (value - x[i]));
    }
    return found < 0;
  }

  private static void divideInts(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (int) ((double) (int) x[i] / (double) (int) y[i]);
    }
  }

  private static void divideAsDoubles(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (long) ((double) x[i] / (double) y[i]);
    }
  }

  private static void divideLongs(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = x[i] / y[i];
    }
  }

  /// Turns the quotients of `x` and `y` into their remainders.
  public static void remainders(long[] x, long[] y, int count, long[] quotients) {
    for (int i = 0; i < count; i++) {
      quotients[i] = x[i] - quotients[i] * y[i];
    }
  }

  /// Turns the quotients of `x` and `divisor` into their remainders.
  public static void remainders(long[] x, long divisor, int count, long[] quotients) {
    for (int i = 0; i < count; i++) {
      quotients[i] = x[i] - quotients[i] * divisor;
    }
  }

  /// Divides in place by an even number below `2^62`, with halves away from zero. Returns false if
  /// a value is too large.
  public static boolean divideRounding(long[] x, int count, Divisor divisor) {
    long half = divisor.value() / 2;
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= x[i] ^ x[i] << 1;
      x[i] += half + (x[i] >> 63);
    }
    divisor.floor(x, x, count);
    return bits >= 0;
  }

  /// Works in place, on longs that each hold signed integers of `width` bytes side by side. Returns
  /// false on overflow.
  public static boolean abs(long[] x, int count, int width) {
    int top = 8 * width - 1;
    long signBits = Long.divideUnsigned(-1L, Mask.lowBits(8 * width)) << top;
    long overflow = 0;
    for (int i = 0; i < count; i++) {
      long signs = x[i] & signBits;
      long ones = signs >>> top;
      long sizes = (x[i] ^ (signs + signs - ones)) + ones;
      overflow |= sizes & signs;
      x[i] = sizes;
    }
    return overflow == 0;
  }

  /// Gives a negative value where `x` is below `y`.
  public static void less(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      long difference = x[i] - y[i];
      out[i] = difference ^ ((x[i] ^ y[i]) & (x[i] ^ difference));
    }
  }

  /// Gives a negative value where `x` and `y` differ.
  public static void differ(long[] x, long[] y, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (x[i] - y[i]) | (y[i] - x[i]);
    }
  }
}
