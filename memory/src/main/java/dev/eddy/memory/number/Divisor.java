package dev.eddy.memory.number;

/// Divides longs by one positive number, with a multiplication and a shift (Granlund and
/// Montgomery). One thread at a time.
public final class Divisor {
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private long value;

  /// The least power of two that is not below the divisor.
  private int bits;

  /// `2^(63 + bits) / value`, rounded down, plus one. It is unsigned.
  private long reciprocal;

  public Divisor(long value) {
    set(value);
  }

  /// Costs nothing if the divisor stays the same.
  public Divisor set(long divisor) {
    if (divisor <= 0) {
      throw new IllegalArgumentException("a divisor must be positive");
    }
    if (divisor != value) {
      value = divisor;
      bits = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
      long quotient = 0;
      long remainder = 0;
      for (int bit = 63 + bits; bit >= 0; bit--) {
        remainder = 2 * remainder + (bit == 63 + bits ? 1 : 0);
        boolean goes = Long.compareUnsigned(remainder, divisor) >= 0;
        quotient = 2 * quotient + (goes ? 1 : 0);
        remainder -= goes ? divisor : 0;
      }
      reciprocal = quotient + 1;
    }
    return this;
  }

  public long value() {
    return value;
  }

  /// The quotient of a number that is not negative.
  public long quotient(long dividend) {
    return Math.unsignedMultiplyHigh(2 * dividend, reciprocal) >>> bits;
  }

  /// Quotients, rounded down. `in` may be `out`.
  public void floor(long[] in, long[] out, int count) {
    divide(in, out, count, 0);
  }

  /// Quotients, rounded towards zero. `in` may be `out`.
  public void truncate(long[] in, long[] out, int count) {
    divide(in, out, count, value - 1);
  }

  private void divide(long[] in, long[] out, int count, long negativeBias) {
    long high = 0;
    for (int i = 0; i < count; i++) {
      high |= in[i] >>> 31;
    }
    if (high == 0 && bits <= 31) {
      ofInts(in, out, count);
    } else if (high >>> 32 == 0) {
      ofPositive(in, out, count);
    } else {
      ofSigned(in, out, count, negativeBias);
    }
  }

  /// Quotients of numbers from 0 to `2^31 - 1`, where the divisor is at most `2^31`. Their products
  /// fit a long, so this loop vectorises.
  private void ofInts(long[] in, long[] out, int count) {
    long factor = ((reciprocal - 1) >>> 32) + 1;
    int shift = 31 + bits;
    for (int i = 0; i < count; i++) {
      out[i] = ((in[i] & LOW_HALF) * (factor & LOW_HALF)) >>> shift;
    }
  }

  /// Quotients of numbers that are not negative.
  public void ofPositive(long[] in, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = quotient(in[i]);
    }
  }

  private void ofSigned(long[] in, long[] out, int count, long negativeBias) {
    for (int i = 0; i < count; i++) {
      long dividend = in[i] + (in[i] >> 63 & negativeBias);
      long sign = dividend >> 63;
      out[i] = quotient(dividend ^ sign) ^ sign;
    }
  }
}
