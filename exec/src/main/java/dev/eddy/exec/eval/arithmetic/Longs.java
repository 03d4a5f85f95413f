package dev.eddy.exec.eval.arithmetic;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Loops over arrays of i64. None has a branch on the data: each gathers any overflow as it goes,
/// and leaves it to the caller to find out whether it was in a row that counts.
public final class Longs {
  private Longs() {}

  /// The stored integers of an exact vector as longs, perhaps borrowed; null if any does not fit.
  public static @Nullable Span widen(Vector values, Scratch scratch) {
    Type type = values.type();
    int count = values.length();
    int width = type.width();
    Span data = values.data();
    if (width == 8) {
      return !type.isUnsigned() || within(data, count, 0, Long.MAX_VALUE) ? data : null;
    }
    Span out = scratch.allocate(8L * count);
    if (width > 8) {
      return lowWords(data, width, count, out) ? out : null;
    }
    if (type.shape() == Shape.BITS) {
      for (int row = 0; row < count; row++) {
        out.setLong(8L * row, values.bits().word(row >>> 6) >>> row & 1);
      }
      return out;
    }
    long keep = type.isUnsigned() ? Mask.lowBits(8 * width) : -1L;
    for (int row = 0; row < count; row++) {
      out.setLong(8L * row, data.signedAt(width, row) & keep);
    }
    return out;
  }

  private static boolean lowWords(Span data, int width, int count, Span out) {
    long lost = 0;
    for (int at = 8; at < width; at += 8) {
      for (int row = 0; row < count; row++) {
        long low = data.getLong((long) row * width);
        lost |= data.getLong((long) row * width + at) ^ (low >> 63);
        out.setLong(8L * row, low);
      }
    }
    return lost == 0;
  }

  /// Where to compute longs that are bound for `result`: its own data, if that has their width.
  public static Span destination(Vector result, Scratch scratch) {
    return result.type().width() == 8 ? result.data() : scratch.allocate(8L * result.length());
  }

  /// Stores longs at the width of `result` if the fixedPoint allows them all, and says whether it
  /// does.
  public static boolean store(Span longs, FixedPoint fixedPoint, Vector result) {
    int count = result.length();
    int width = result.type().width();
    Span data = result.data();
    if (!within(longs, count, fixedPoint.minLong, fixedPoint.maxLong)) {
      return false;
    }
    if (width < 8) {
      for (int row = 0; row < count; row++) {
        data.setAt(width, row, longs.getLong(8L * row));
      }
    } else if (width > 8) {
      for (int at = 8; at < width; at += 8) {
        for (int row = 0; row < count; row++) {
          long value = longs.getLong(8L * row);
          data.setLong((long) row * width, value);
          data.setLong((long) row * width + at, value >> 63);
        }
      }
    } else if (longs != data) {
      data.copyFrom(0, longs, 0, 8L * count);
    }
    return true;
  }

  /// Whether all values are within bounds that take in every long, or at most half of them.
  public static boolean within(Span longs, int count, long min, long max) {
    if (min == Long.MIN_VALUE && max == Long.MAX_VALUE) {
      return true;
    }
    long outside = 0;
    for (int row = 0; row < count; row++) {
      long value = longs.getLong(8L * row);
      outside |= (value - min) | (max - value);
    }
    return outside >= 0;
  }

  /// `count` values: those given, or repeats of the one given.
  static Span spread(Span longs, int given, int count, Scratch scratch) {
    if (given == count) {
      return longs;
    }
    Span out = scratch.allocate(8L * count);
    out.fill(0, 8L * count, longs.getLong(0));
    return out;
  }

  /// The values times a factor of at least 2, or null on overflow.
  static @Nullable Span times(Span longs, int count, long factor, Scratch scratch) {
    if (!within(longs, count, Long.MIN_VALUE / factor, Long.MAX_VALUE / factor)) {
      return null;
    }
    Span out = scratch.allocate(8L * count);
    for (int row = 0; row < count; row++) {
      out.setLong(8L * row, longs.getLong(8L * row) * factor);
    }
    return out;
  }

  /// Returns false on overflow.
  static boolean add(Span a, Span b, int count, Span out) {
    long overflow = 0;
    for (int row = 0; row < count; row++) {
      long x = a.getLong(8L * row);
      long y = b.getLong(8L * row);
      long sum = x + y;
      overflow |= (x ^ sum) & (y ^ sum);
      out.setLong(8L * row, sum);
    }
    return overflow >= 0;
  }

  /// Returns false on overflow.
  static boolean subtract(Span a, Span b, int count, Span out) {
    long overflow = 0;
    for (int row = 0; row < count; row++) {
      long x = a.getLong(8L * row);
      long y = b.getLong(8L * row);
      long difference = x - y;
      overflow |= (x ^ y) & (x ^ difference);
      out.setLong(8L * row, difference);
    }
    return overflow >= 0;
  }

  /// Returns false on overflow.
  static boolean multiply(Span a, Span b, int count, Span out) {
    long overflow = 0;
    for (int row = 0; row < count; row++) {
      long x = a.getLong(8L * row);
      long y = b.getLong(8L * row);
      long product = x * y;
      overflow |= Math.multiplyHigh(x, y) ^ (product >> 63);
      out.setLong(8L * row, product);
    }
    return overflow == 0;
  }

  /// Stores whole products of 16 bytes, which have at most 38 digits.
  static void multiplyWide(Span a, Span b, int count, Span out) {
    for (int row = 0; row < count; row++) {
      long x = a.getLong(8L * row);
      long y = b.getLong(8L * row);
      out.setLong(16L * row, x * y);
      out.setLong(16L * row + 8, Math.multiplyHigh(x, y));
    }
  }

  /// Sets the bit of each row where `a` is below `b`, and clears the others.
  static void less(Span a, Span b, Mask bits) {
    for (int first = 0, count = bits.length(); first < count; first += 64) {
      long word = 0;
      for (int row = first, end = Math.min(count, first + 64); row < end; row++) {
        long x = a.getLong(8L * row);
        long y = b.getLong(8L * row);
        long difference = x - y;
        word |= ((difference ^ ((x ^ y) & (x ^ difference))) >>> 63) << row;
      }
      bits.setWord(first >>> 6, word);
    }
  }

  /// Sets the bit of each row where `a` and `b` differ, and clears the others.
  static void differ(Span a, Span b, Mask bits) {
    for (int first = 0, count = bits.length(); first < count; first += 64) {
      long word = 0;
      for (int row = first, end = Math.min(count, first + 64); row < end; row++) {
        long difference = a.getLong(8L * row) ^ b.getLong(8L * row);
        word |= ((difference | -difference) >>> 63) << row;
      }
      bits.setWord(first >>> 6, word);
    }
  }
}
