package dev.eddy.exec.keys;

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

/// Maps one key column's values to small numbers, which are one digit of [KeyCodes].
///
/// Null is 0. A dictionary's values follow in the order of its codes. Integers follow by their
/// place in a range whose values lie a fixed step apart, as the starts of time buckets do.
final class Digit {
  /// More numbers than any array has room for.
  static final long TOO_MANY = 1L << 30;

  static final int FIRST_VALUE = 1;

  private final Order order;

  /// Null if the numbers are places in a range.
  private @Nullable Object dictionary;

  // The range of the values that were measured, in which each is `min` plus a multiple of `step`.
  // The step is 0 while they are all equal, and the range is empty while `min > max`.
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private long step;

  /// The value in the first place, and the number of places.
  private long first;

  private int places;

  // Multiplying by this and rotating by that divides a multiple of the step by it. Any other value
  // comes out too large for the range.
  private long inverse;
  private int rotation;

  /// The column's integers as longs, from [#load] to the end of the batch; null if they are read as
  /// they are.
  private @Nullable Span longs;

  /// @param type that of the column's values, where text may be given as ids
  Digit(Type type) {
    order = Order.of(type.shape() == Shape.VIEWS ? Type.I32 : type);
  }

  static boolean suits(Vector column) {
    Type type = column.type();
    return column.codes() != null
        || (column.isFlat() && (type.isIntegerBacked() || type.shape() == Shape.BITS));
  }

  private static @Nullable Object dictionaryOf(Vector column) {
    return column.codes() == null ? null : column.dictionary();
  }

  boolean matches(Vector column) {
    return dictionaryOf(column) == dictionary;
  }

  void measure(Vector column, Workspace w) {
    dictionary = dictionaryOf(column);
    if (dictionary != null) {
      places = column.child(0).length();
      return;
    }
    Span values = order.keys(column, w);
    long[] block = w.scratch().heapBlocks().longs;
    for (int from = 0; from < column.length(); from += Blocks.LENGTH) {
      int count = Math.min(Blocks.LENGTH, column.length() - from);
      values.copyTo(8L * from, block, count);
      for (int i = 0; i < count; i++) {
        if (!column.isNull(from + i)) {
          include(block[i]);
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

  /// Returns the [#radix], or [#TOO_MANY].
  long layOut(int slack) {
    if (dictionary != null) {
      return Math.min(places + 1L, TOO_MANY);
    }
    long unit = Math.max(step, 1);
    long width = min > max ? 0 : max - min;
    if (width < 0 || width / unit >= TOO_MANY / 2) {
      return TOO_MANY;
    }
    long spare = (width / unit) >> slack;
    first = min - spare * unit;
    places = (int) (width / unit + 1 + 2 * spare);
    rotation = Long.numberOfTrailingZeros(unit);
    long odd = unit >>> rotation;
    // Each round of Newton's method doubles the low bits that are right, from three.
    inverse = odd;
    for (int round = 0; round < 5; round++) {
      inverse *= 2 - odd * inverse;
    }
    return radix();
  }

  /// How many numbers there are.
  int radix() {
    return places + 1;
  }

  /// Multiplies the [#radix] of a range, by adding places at its top.
  void stretch(long factor) {
    places = (int) (radix() * factor - 1);
  }

  private boolean hasStep() {
    return inverse != 1 || rotation != 0;
  }

  /// Turns to a column that it [#matches].
  void load(Vector column, Workspace w) {
    boolean asItIs = dictionary != null || (column.type().width() == 4 && !hasStep());
    longs = asItIs ? null : order.keys(column, w);
  }

  /// Sets `numbers` for a block of the loaded column's rows, and returns whether they all have one.
  /// Each that has none gets a set bit in `outside`. It overwrites the block's `longs`.
  ///
  /// @param from a multiple of 64
  boolean number(Vector column, int from, int count, int[] numbers, long[] outside, Blocks block) {
    Rows codes = column.codes();
    boolean inside = true;
    if (codes != null) {
      codes.distances().copyTo(4L * from, numbers, count);
      add(numbers, count, codes.base() + FIRST_VALUE);
    } else if (longs == null) {
      column.data().copyTo(4L * from, numbers, count);
      inside = numberInts(numbers, count, (int) first, places - 1);
    } else {
      longs.copyTo(8L * from, block.longs, count);
      if (hasStep()) {
        divide(block.longs, count, first, inverse, rotation);
      }
      inside = numberLongs(block.longs, count, hasStep() ? 0 : first, places - 1, numbers);
    }
    Mask valid = column.validity();
    for (int start = 0; valid != null && start < count; start += 64) {
      long nulls = valid.clearBits(from + start, from + count);
      for (; nulls != 0; nulls &= nulls - 1) {
        numbers[start + Long.numberOfTrailingZeros(nulls)] = 0;
      }
    }
    return inside || !markOutside(column, from, count, numbers, outside);
  }

  private static void add(int[] numbers, int count, int addend) {
    for (int i = 0; i < count; i++) {
      numbers[i] += addend;
    }
  }

  /// Arithmetic wraps around, which still gives different values different places.
  private static boolean numberInts(int[] numbers, int count, int low, int last) {
    int outside = 0;
    for (int i = 0; i < count; i++) {
      int place = numbers[i] - low;
      outside |= place | (last - place);
      numbers[i] = place + FIRST_VALUE;
    }
    return outside >= 0;
  }

  private static boolean numberLongs(long[] values, int count, long low, int last, int[] numbers) {
    long outside = 0;
    for (int i = 0; i < count; i++) {
      long place = values[i] - low;
      outside |= place | (last - place);
      numbers[i] = (int) place + FIRST_VALUE;
    }
    for (int i = 0; outside < 0 && i < count; i++) {
      long place = values[i] - low;
      // The low half of a place that is far outside could seem to be inside.
      numbers[i] |= (int) ((place | (last - place)) >> 63);
    }
    return outside >= 0;
  }

  private static void divide(long[] values, int count, long low, long inverse, int rotation) {
    for (int i = 0; i < count; i++) {
      values[i] = Long.rotateRight((values[i] - low) * inverse, rotation);
    }
  }

  /// Returns whether any value that is not null has a number outside the range.
  private boolean markOutside(Vector column, int from, int count, int[] numbers, long[] outside) {
    Mask valid = column.validity();
    long any = 0;
    for (int start = 0; start < count; start += 64) {
      long word = 0;
      for (int i = 0, end = Math.min(64, count - start); i < end; i++) {
        int place = numbers[start + i] - FIRST_VALUE;
        word |= (long) ((place | (places - 1 - place)) >>> 31) << i;
      }
      word &= valid == null ? -1L : valid.word((from + start) >>> 6);
      outside[start >>> 6] |= word;
      any |= word;
    }
    return any != 0;
  }

  void clear() {
    dictionary = null;
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    step = 0;
  }
}
