package dev.eddy.memory.number;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;

/// An integer of any size that changes in place, so that exact arithmetic makes no garbage.
///
/// It starts with room for products of 256-bit values, and grows if a longer constant needs it.
public final class MutableInteger {
  private static final long LIMB = 0xFFFFFFFFL;
  private static final int[] POWERS_OF_TEN = {
    1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
  };

  /// The magnitude, least significant first, with no zero on top.
  private int[] limbs;

  private int size;
  private boolean negative;

  public MutableInteger() {
    limbs = new int[40];
  }

  public MutableInteger(BigInteger value) {
    limbs = new int[value.bitLength() / 32 + 2];
    set(value);
  }

  public MutableInteger set(long value) {
    setUnsigned(Math.abs(value));
    negative = value < 0;
    return this;
  }

  MutableInteger setUnsigned(long value) {
    limbs[0] = (int) value;
    limbs[1] = (int) (value >>> 32);
    negative = false;
    return trim(2);
  }

  public MutableInteger set(MutableInteger other) {
    reserve(other.size);
    System.arraycopy(other.limbs, 0, limbs, 0, other.size);
    size = other.size;
    negative = other.negative;
    return this;
  }

  public MutableInteger set(BigInteger value) {
    int count = value.bitLength() / 32 + 1;
    reserve(count);
    for (int i = 0; i < count; i++) {
      limbs[i] = value.shiftRight(32 * i).intValue();
    }
    return fromTwosComplement(count);
  }

  /// Loads a row of a bool, integer-backed or decimal vector, without any scale.
  public MutableInteger load(Vector values, int row) {
    Type type = values.type();
    if (type.shape() == Shape.BITS) {
      return set(values.bits().get(row) ? 1 : 0);
    }
    int width = type.width();
    if (width <= 8) {
      return type.isUnsigned() ? setUnsigned(values.longAt(row)) : set(values.longAt(row));
    }
    return load(values.data(), (long) row * width, width);
  }

  /// Loads `width` bytes in two's complement, a multiple of four.
  public MutableInteger load(Span bytes, long at, int width) {
    for (int i = 0; i < width / 4; i++) {
      limbs[i] = bytes.getInt(at + 4 * i);
    }
    return fromTwosComplement(width / 4);
  }

  private MutableInteger fromTwosComplement(int count) {
    negative = limbs[count - 1] < 0;
    long carry = 1;
    for (int i = 0; negative && i < count; i++, carry >>>= 32) {
      carry += ~limbs[i] & LIMB;
      limbs[i] = (int) carry;
    }
    return trim(count);
  }

  /// Stores the low `width` bytes, in two's complement, as element `index`.
  public void store(Span target, int width, long index) {
    if (width <= 8) {
      target.setAt(width, index, longValue());
      return;
    }
    long carry = negative ? 1 : 0;
    for (int i = 0; i < width / 4; i++, carry >>>= 32) {
      carry += negative ? limb(i) ^ LIMB : limb(i);
      target.setInt(index * width + 4 * i, (int) carry);
    }
  }

  /// The low 64 bits, in two's complement.
  public long longValue() {
    long magnitude = limb(0) | limb(1) << 32;
    return negative ? -magnitude : magnitude;
  }

  public int signum() {
    return size == 0 ? 0 : negative ? -1 : 1;
  }

  /// The bits in the magnitude.
  public int bitLength() {
    return size == 0 ? 0 : 32 * size - Integer.numberOfLeadingZeros(limbs[size - 1]);
  }

  public MutableInteger negate() {
    negative = !negative && size > 0;
    return this;
  }

  public int compare(MutableInteger other) {
    return negative != other.negative
        ? (negative ? -1 : 1)
        : negative ? other.compareMagnitude(this) : compareMagnitude(other);
  }

  private int compareMagnitude(MutableInteger other) {
    int order = Integer.compare(size, other.size);
    for (int i = size - 1; order == 0 && i >= 0; i--) {
      order = Integer.compareUnsigned(limbs[i], other.limbs[i]);
    }
    return order;
  }

  public MutableInteger add(MutableInteger other) {
    if (negative != other.negative) {
      return subtractMagnitude(other);
    }
    int count = Math.max(size, other.size) + 1;
    reserve(count);
    long carry = 0;
    for (int i = 0; i < count; i++, carry >>>= 32) {
      carry += limb(i) + other.limb(i);
      limbs[i] = (int) carry;
    }
    return trim(count);
  }

  private MutableInteger subtractMagnitude(MutableInteger other) {
    int direction = compareMagnitude(other) < 0 ? -1 : 1;
    int count = Math.max(size, other.size);
    reserve(count);
    long borrow = 0;
    for (int i = 0; i < count; i++, borrow >>= 32) {
      borrow += direction * (limb(i) - other.limb(i));
      limbs[i] = (int) borrow;
    }
    negative ^= direction < 0;
    return trim(count);
  }

  /// Becomes the product of two others.
  public MutableInteger setProduct(MutableInteger a, MutableInteger b) {
    int count = a.size + b.size;
    reserve(count);
    Arrays.fill(limbs, 0, count, 0);
    for (int i = 0; i < a.size; i++) {
      long carry = 0;
      for (int j = 0; j < b.size; j++, carry >>>= 32) {
        carry += a.limb(i) * b.limb(j) + (limbs[i + j] & LIMB);
        limbs[i + j] = (int) carry;
      }
      limbs[i + b.size] = (int) carry;
    }
    negative = a.negative != b.negative;
    return trim(count);
  }

  /// Multiplies the magnitude by `factor`, then adds `addend` to it. Neither is negative.
  public MutableInteger multiplyAdd(int factor, int addend) {
    reserve(size + 1);
    long carry = addend;
    for (int i = 0; i <= size; i++, carry >>>= 32) {
      carry += limb(i) * factor;
      limbs[i] = (int) carry;
    }
    return trim(size + 1);
  }

  /// Divides by a positive number, towards zero, and returns the magnitude of the remainder.
  public int divide(int divisor) {
    long rest = 0;
    for (int i = size - 1; i >= 0; i--) {
      long part = rest << 32 | limb(i);
      limbs[i] = (int) (part / divisor);
      rest = part % divisor;
    }
    trim(size);
    return (int) rest;
  }

  /// Divides by a number other than zero, towards zero, and leaves what is over in `remainder`.
  public void divide(MutableInteger divisor, MutableInteger remainder) {
    boolean wasNegative = negative;
    if (divisor.bitLength() < 32) {
      remainder.set(divide(divisor.limbs[0]));
    } else {
      remainder.set(0);
      for (int bit = bitLength() - 1; bit >= 0; bit--) {
        remainder.multiplyAdd(2, limbs[bit >>> 5] >>> bit & 1);
        limbs[bit >>> 5] &= ~(1 << bit);
        if (remainder.compareMagnitude(divisor) >= 0) {
          remainder.subtractMagnitude(divisor);
          limbs[bit >>> 5] |= 1 << bit;
        }
      }
    }
    remainder.negative = wasNegative && remainder.size > 0;
    negative = wasNegative != divisor.negative;
    trim(size);
  }

  /// Multiplies by `10^exponent`, towards zero, and says whether that lost nothing.
  public boolean shiftDigits(int exponent) {
    boolean exact = true;
    for (int left = Math.abs(exponent); left > 0 && size > 0; left -= 9) {
      exact &= multiplyOrDivide(exponent > 0, POWERS_OF_TEN[Math.min(left, 9)]);
    }
    return exact;
  }

  /// Multiplies by `2^exponent`, towards zero, and says whether that lost nothing.
  boolean shiftBits(int exponent) {
    boolean exact = true;
    for (int left = Math.abs(exponent); left > 0 && size > 0; left -= 30) {
      exact &= multiplyOrDivide(exponent > 0, 1 << Math.min(left, 30));
    }
    return exact;
  }

  private boolean multiplyOrDivide(boolean multiply, int by) {
    if (multiply) {
      multiplyAdd(by, 0);
    }
    return multiply || divide(by) == 0;
  }

  /// Multiplies by `10^exponent`, rounding halves away from zero.
  public void roundDigits(int exponent) {
    boolean wasNegative = negative;
    shiftDigits(exponent < 0 ? exponent + 1 : exponent);
    if (exponent < 0 && divide(10) >= 5) {
      stepFromZero(wasNegative);
    }
  }

  /// Adds one to the magnitude, and sets the sign, which a value cut down to zero has lost.
  public void stepFromZero(boolean downward) {
    multiplyAdd(1, 1);
    negative = downward;
  }

  /// Becomes a finite double times `10^digits`, towards zero, and says whether that lost nothing.
  public boolean setScaled(double value, int digits) {
    int exponent = Math.getExponent(value) - 52;
    set((long) Math.scalb(value, -exponent));
    shiftDigits(Math.max(digits, 0));
    boolean exact = shiftBits(exponent);
    return shiftDigits(Math.min(digits, 0)) && exact;
  }

  /// The double nearest to this times `10^-scale`. Overwrites this.
  public double consumeAsDouble(int scale) {
    if (bitLength() <= 53 && Math.abs(scale) <= Powers.EXACT_IN_DOUBLE) {
      return scale >= 0
          ? longValue() / Powers.asDouble(scale)
          : longValue() * Powers.asDouble(-scale);
    }
    int sign = signum();
    // Leaves over 53 bits after the division by a power of ten, which is under 4 bits a digit.
    int raised = 64 + 4 * Math.max(scale, 0);
    shiftBits(raised);
    boolean exact = shiftDigits(-scale);
    // Keeps the bits that the double will have, fewer if it is subnormal, and one to round by.
    int dropped = Math.max(bitLength() - 54, raised - 1075);
    exact &= shiftBits(-dropped);
    long kept = Math.abs(longValue());
    long rounded = (kept >>> 1) + ((kept & 1) != 0 && (!exact || (kept & 2) != 0) ? 1 : 0);
    return sign * Math.scalb((double) rounded, dropped + 1 - raised);
  }

  private long limb(int index) {
    return index < size ? limbs[index] & LIMB : 0;
  }

  private void reserve(int count) {
    if (count > limbs.length) {
      limbs = Arrays.copyOf(limbs, 2 * count);
    }
  }

  private MutableInteger trim(int count) {
    size = count;
    while (size > 0 && limbs[size - 1] == 0) {
      size--;
    }
    negative &= size > 0;
    return this;
  }
}
