package dev.eddy.encodings.encode;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Packing;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// At least one integer or float on its way down a cascade, with no nulls. It borrows its values.
///
/// Every value has eight bytes here, so that each scheme is written once: an integer is extended as
/// its type says, and a float's bits are sign-extended. `min` and `max` order those as integers.
///
/// @param runs the number of runs of equal values
public record Numbers(Type type, Span values, int count, long min, long max, int runs) {
  /// Measures `count` values of `type`, which is an integer or a float.
  public static Numbers of(Type type, Span values, int count) {
    long bias = type.isUnsigned() ? Long.MIN_VALUE : 0;
    long previous = values.getLong(0);
    long min = previous ^ bias;
    long max = min;
    long runs = 1;
    for (int i = 1; i < count; i++) {
      long value = values.getLong(8L * i);
      long key = value ^ bias;
      if (key < min) {
        min = key;
      }
      if (key > max) {
        max = key;
      }
      long change = value ^ previous;
      runs += (change | -change) >>> 63;
      previous = value;
    }
    return new Numbers(
        type.withNullability(false), values, count, min ^ bias, max ^ bias, (int) runs);
  }

  /// The values of a vector of integers or floats, ignoring its nulls.
  public static Numbers of(Vector numbers, Workspace w) {
    return of(numbers.type(), Integers.toLongs(numbers, w), numbers.length());
  }

  /// Counts or positions, as the narrowest unsigned type that holds them.
  public static Numbers unsigned(Span values, int count) {
    Numbers wide = of(Type.U64, values, count);
    return wide.withBits(bits(wide.max), false);
  }

  /// Signed integers, as the narrowest signed type that holds them.
  public static Numbers signed(Span values, int count) {
    Numbers wide = of(Type.I64, values, count);
    return wide.withBits(bits((wide.min ^ wide.min >> 63) | (wide.max ^ wide.max >> 63)) + 1, true);
  }

  private Numbers withBits(int bits, boolean signed) {
    int width = bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
    return new Numbers(Type.integer(width, signed), values, count, min, max, runs);
  }

  /// The bits that an unsigned value needs.
  public static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  public long get(int index) {
    return values.getLong(8L * index);
  }

  public int width() {
    return type.width();
  }

  public boolean hasNegatives() {
    return !type.isUnsigned() && min < 0;
  }

  /// The `length` values from `from`, in the width of their type.
  public Span narrowed(int from, int length, Scratch scratch) {
    Span narrow = scratch.allocate((long) length * width());
    Packing.of(width()).narrow(values, from, length, 0, -1, narrow);
    return narrow;
  }
}
