package dev.eddy.exec.keys;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Maps one key column's values to small numbers, which are one digit of a [DirectIndex]'s codes.
///
/// A dictionary's are its own codes. An integer's is its place in a range whose values lie a fixed
/// step apart, as the starts of time buckets do. The last number stands for null.
final class Digit {
  /// More numbers than any index has room for.
  static final long TOO_MANY = 1L << 31;

  private final Order order;

  /// Null if the numbers are places in a range.
  private @Nullable Object dictionary;

  // The range of the values that were measured, in which each is `min` plus a multiple of `step`.
  // The step is 0 while they are all equal, and the range is empty while `min > max`.
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private long step;

  /// The value whose number is 0.
  private long first;

  /// The numbers that stand for values, and so that of null.
  private long size;

  // Multiplying by this and rotating by that divides a multiple of the step by it. Any other value
  // comes out too large for the range.
  private long inverse;
  private int rotation;

  /// The column's integers as longs, borrowed from [#load] to the end of the batch.
  private Span longs = new Span();

  /// @param type that of the column's values, where text may be given as ids
  Digit(Type type) {
    order = Order.of(type.shape() == Shape.VIEWS ? Type.I32 : type);
  }

  /// Whether a column is in a form that can have numbers.
  static boolean suits(Vector column) {
    Type type = column.type();
    return column.codes() != null
        || (column.isFlat()
            && ((type.isIntegerBacked() && type.width() <= 8) || type.shape() == Shape.BITS));
  }

  /// Turns to a column that it [#suits], and returns whether that has the form of the last one.
  boolean load(Vector column, Workspace w) {
    if (column.codes() != null) {
      return column.dictionary() == dictionary;
    }
    longs = order.keys(column, w);
    return dictionary == null;
  }

  /// Takes the loaded column's dictionary, or widens the range to hold its values.
  void measure(Vector column, Blocks block) {
    dictionary = column.codes() == null ? null : column.dictionary();
    if (dictionary != null) {
      size = column.child(0).length();
      return;
    }
    for (int from = 0; from < column.length(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, column.length() - from);
      longs.copyTo(8L * from, block.longs, count);
      for (int i = 0; i < count; i++) {
        if (!column.isNull(from + i)) {
          include(block.longs[i]);
        }
      }
    }
  }

  private void include(long value) {
    // A distance that overflows spoils the step, but such a range is too wide to be used.
    for (long rest = min > max || step == 1 ? 0 : Math.abs(value - min); rest > 0; ) {
      long next = step % rest;
      step = rest;
      rest = next;
    }
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  void forgetRange() {
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    step = 0;
  }

  /// Numbers what was measured, with `1 / 2^slack` of the range to spare on each side. Returns how
  /// many numbers there are, or [#TOO_MANY].
  long layOut(int slack) {
    if (dictionary != null) {
      return size + 1;
    }
    long unit = Math.max(step, 1);
    long width = min > max ? 0 : max - min;
    if (width < 0 || width / unit >= TOO_MANY / 2) {
      return TOO_MANY;
    }
    long spare = width / unit >> slack;
    first = min - spare * unit;
    size = width / unit + 1 + 2 * spare;
    rotation = Long.numberOfTrailingZeros(unit);
    long odd = unit >>> rotation;
    // Each round of Newton's method doubles the low bits that are right, from three.
    inverse = odd;
    for (int round = 0; round < 5; round++) {
      inverse *= 2 - odd * inverse;
    }
    return Math.min(size + 1, TOO_MANY);
  }

  /// Appends this digit to the codes in the block's `ints`, for some of the loaded rows. Returns
  /// false, with the codes spoilt, if a value has no number.
  ///
  /// @param from a multiple of 64
  boolean appendTo(Vector column, int from, int count, Blocks block) {
    int[] digits = block.moreInts;
    int base = 0;
    if (dictionary != null) {
      Rows codes = requireNonNull(column.codes());
      codes.distances().copyTo(4L * from, digits, count);
      base = codes.base();
    } else {
      longs.copyTo(8L * from, block.longs, count);
      forNulls(column.validity(), from, count, block.longs, first);
      if (!number(block.longs, count, digits)) {
        return false;
      }
    }
    Mask valid = column.validity();
    for (int start = 0; valid != null && start < count; start += 64) {
      for (long nulls = nulls(valid, from, start, count); nulls != 0; nulls &= nulls - 1) {
        digits[start + Long.numberOfTrailingZeros(nulls)] = (int) size - base;
      }
    }
    append(block.ints, (int) size + 1, digits, base, count);
    return true;
  }

  private static void forNulls(@Nullable Mask valid, int from, int count, long[] values, long set) {
    for (int start = 0; valid != null && start < count; start += 64) {
      for (long nulls = nulls(valid, from, start, count); nulls != 0; nulls &= nulls - 1) {
        values[start + Long.numberOfTrailingZeros(nulls)] = set;
      }
    }
  }

  private static long nulls(Mask valid, int from, int start, int count) {
    return ~valid.word((from + start) >>> 6) & Mask.lowBits(Math.min(64, count - start));
  }

  private boolean number(long[] values, int count, int[] digits) {
    long low = first;
    if (inverse != 1 || rotation != 0) {
      divide(values, count, low, inverse, rotation);
      low = 0;
    }
    long last = size - 1;
    long outside = 0;
    for (int i = 0; i < count; i++) {
      long place = values[i] - low;
      outside |= place | (last - place);
      digits[i] = (int) place;
    }
    return outside >= 0;
  }

  private static void divide(long[] values, int count, long low, long inverse, int rotation) {
    for (int i = 0; i < count; i++) {
      values[i] = Long.rotateRight((values[i] - low) * inverse, rotation);
    }
  }

  private static void append(int[] codes, int radix, int[] digits, int base, int count) {
    for (int i = 0; i < count; i++) {
      codes[i] = codes[i] * radix + digits[i] + base;
    }
  }

  void release() {
    dictionary = null;
    forgetRange();
  }
}
