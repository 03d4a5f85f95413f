package dev.eddy.exec.eval.cast;

import dev.eddy.exec.eval.block.Block;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// Reads the plainest numbers, eight characters at a time: a minus sign, and up to 19 digits with
/// perhaps a point among them. Each gives an unscaled value and a scale.
final class ShortNumbers {
  /// The scale of text that is left to the full parser.
  static final int UNREAD = -1;

  /// So many digits cannot overflow an unsigned long.
  private static final int MAX_DIGITS = 19;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ShortNumbers() {}

  /// Reads the rows of a block to [Block#x], and their scales to [Block#moreInts].
  static void read(Vector text, Block block) {
    long[] views = block.words;
    int from = block.from();
    int count = block.count();
    text.data().copyTo(16L * from, views, 2 * count);
    for (int i = 0; i < count; i++) {
      int length = (int) views[2 * i];
      long first = views[2 * i] >>> 32 | views[2 * i + 1] << 32;
      long second = views[2 * i + 1] >>> 32;
      long third = 0;
      if (length > Views.INLINE_BYTES) {
        // The view of a row that is not live may point anywhere.
        if (length <= MAX_DIGITS + 2 && block.live().get(from + i)) {
          Span bytes = text.byteSpan(from + i);
          long at = text.byteOffset(from + i);
          first = bytes.getLong(at);
          second = bytes.getLongPadded(at + 8);
          third = bytes.getLong(at + length - 8) >>> (8 * (24 - length));
        } else {
          length = 0;
        }
      }
      block.moreInts[i] = parse(first, second, third, length, block.x, i);
    }
  }

  /// Stores the value of the text in three words, and returns its scale.
  private static int parse(
      long first, long second, long third, int length, long[] values, int index) {
    int minus = (int) ((((first & 0xFF) ^ '-') - 1) >>> 63);
    // The sign becomes a leading zero.
    long word = first + minus * (long) ('0' - '-');
    long value = 0;
    int scale = UNREAD;
    for (int left = length; left > 0; left -= 8) {
      int count = Math.min(left, 8);
      long digits = (word ^ '0' * ONES) << (64 - 8 * count);
      long others = ((digits + (0x80 - 10) * ONES) | digits) & HIGH_BITS;
      if (others != 0) {
        int at = Long.numberOfTrailingZeros(others) - 7;
        if (scale != UNREAD || others != 0x80L << at || (digits >>> at & 0xFF) != ('.' ^ '0')) {
          return UNREAD;
        }
        digits = (digits & -256L << at) | (digits & ~(-1L << at)) << 8;
        scale = left - count + 7 - at / 8;
        count--;
      }
      value = value * Powers.asLong(count) + valueOf(digits);
      word = left == length ? second : third;
    }
    int digitCount = length - minus - (scale == UNREAD ? 0 : 1);
    values[index] = (value ^ -minus) + minus;
    // A long has no negative zero.
    return digitCount > 0 && digitCount <= MAX_DIGITS && value >= minus
        ? Math.max(scale, 0)
        : UNREAD;
  }

  /// The number that eight digits make, the first of which is in the lowest byte.
  private static long valueOf(long digits) {
    long pairs = (digits * (10 << 8 | 1)) >>> 8 & 0x00FF00FF00FF00FFL;
    long fours = (pairs * (100 << 16 | 1)) >>> 16 & 0x0000FFFF0000FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }

  /// One division of two exact doubles is rounded rightly. Longer numbers become unread.
  static void toDoubles(long[] values, int[] scales, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (double) values[i] / Powers.asDouble(Math.max(scales[i], 0));
      if (scales[i] > 0 && Math.abs(values[i]) > 1L << 53) {
        scales[i] = UNREAD;
      }
    }
  }

  /// Brings values to the scale of `target`. Those that would be rounded or not fit become unread.
  static void toScale(long[] values, int[] scales, int count, FixedPoint target) {
    for (int i = 0; i < count; i++) {
      long factor = Powers.asLong(target.scale - scales[i]);
      long value = values[i] * factor;
      if (factor == 0
          || Math.multiplyHigh(values[i], factor) != value >> 63
          || value < target.minLong
          || value > target.maxLong) {
        scales[i] = UNREAD;
      }
      values[i] = value;
    }
  }
}
