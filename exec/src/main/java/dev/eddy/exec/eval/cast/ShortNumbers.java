package dev.eddy.exec.eval.cast;

import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.vector.Views;

/// Reads the plainest numbers straight from string views: up to twelve characters, of a minus sign,
/// digits and a point between two of them. Each gives an unscaled value and a scale.
final class ShortNumbers {
  /// The scale of text that is left to the full parser.
  static final int UNREAD = -1;

  private ShortNumbers() {}

  /// @param views two words for each string
  static void read(long[] views, int count, long[] values, int[] scales) {
    for (int i = 0; i < count; i++) {
      int length = (int) views[2 * i];
      long low = views[2 * i] >>> 32 | views[2 * i + 1] << 32;
      long high = views[2 * i + 1] >>> 32;
      int start = (byte) low == '-' ? 1 : 0;
      boolean plain = length > start && length <= Views.INLINE_BYTES;
      int scale = 0;
      long value = 0;
      for (int at = start; plain && at < length; at++) {
        int next = (int) ((at < 8 ? low : high) >>> (8 * at)) & 0xFF;
        if (next >= '0' && next <= '9') {
          value = 10 * value + next - '0';
        } else {
          plain = next == '.' && scale == 0 && at > start && at < length - 1;
          scale = length - 1 - at;
        }
      }
      values[i] = start == 0 ? value : -value;
      // A long has no negative zero.
      scales[i] = plain && (start == 0 || value != 0) ? scale : UNREAD;
    }
  }

  /// One division of two exact doubles is rounded rightly.
  static void toDoubles(long[] values, int[] scales, int count, double[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = (double) values[i] / Powers.asDouble(Math.max(scales[i], 0));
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
