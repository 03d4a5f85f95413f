package dev.eddy.memory.vector;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;

/// Writes Arrow's 16-byte string views: a length, then either the bytes themselves, or their first
/// four, a buffer number and an offset.
public final class Views {
  public static final int INLINE_BYTES = 12;

  /// The most bytes that one buffer of a vector can hold, since views have 31-bit offsets.
  public static final long MAX_BUFFER_BYTES = Integer.MAX_VALUE;

  /// The spare bytes that [#cut] needs after the last value.
  public static final int CUT_SLACK = 12;

  /// For each length up to the first that is not inline, the bits of a view's two words that hold
  /// the value's own bytes.
  private static final long[] KEPT = new long[32];

  static {
    for (int length = 1; length <= INLINE_BYTES + 1; length++) {
      KEPT[2 * length] = Mask.lowBits(8 * Math.min(length, 4)) << 32;
      KEPT[2 * length + 1] =
          length > 4 && length <= INLINE_BYTES ? Mask.lowBits(8 * (length - 4)) : 0;
    }
  }

  private Views() {}

  /// Sets view `row` to the `length` bytes at `at` in `bytes`, which is buffer number `buffer`.
  /// Short values are copied into the view, so their source need not be kept.
  public static void set(Span views, int row, Span bytes, int buffer, long at, int length) {
    long head = bytes.getLongPadded(at);
    long tail = buffer | at << 32;
    if (length <= INLINE_BYTES) {
      head &= length >= 4 ? -1L : ~(-1L << (8 * length));
      tail = length > 4 ? bytes.getLongPadded(at + 4) & Mask.lowBits(8 * (length - 4)) : 0;
    }
    views.setLong(16L * row, length | head << 32);
    views.setLong(16L * row + 8, tail);
  }

  /// Sets the views of values that lie end to end in `bytes`, which is buffer 0 and has
  /// [#CUT_SLACK].
  public static void cut(Span views, Span bytes, Rows lengths) {
    long at = 0;
    for (int row = 0, count = lengths.count(); row < count; row++) {
      int length = lengths.get(row);
      // Masks stand in for branches, which mixed lengths would mispredict.
      int kind = 2 * Math.min(length, INLINE_BYTES + 1) & (KEPT.length - 2);
      long outside = (INLINE_BYTES - length) >> 31;
      views.setLong(16L * row, length | (bytes.getLong(at) << 32 & KEPT[kind]));
      views.setLong(16L * row + 8, (bytes.getLong(at + 4) & KEPT[kind + 1]) | (at << 32 & outside));
      at += length;
    }
  }

  /// The bytes of the values that are longer than `least`, among `count` views from row `from`.
  public static long bytesAbove(Span views, int from, int count, int least) {
    long first = 16L * from;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int length = views.getInt(first + 16L * i);
      bytes += length & (least - length) >> 31;
    }
    return bytes;
  }

  public static void setEmpty(Span views, int row) {
    views.setLong(16L * row, 0);
    views.setLong(16L * row + 8, 0);
  }

  /// Returns `bytes`, or throws if views could not address a buffer of that size.
  public static long checkBufferSize(long bytes) {
    if (bytes > MAX_BUFFER_BYTES) {
      throw new LimitReachedException(
          "a batch of strings needs "
              + bytes
              + " bytes, above the limit of 2 GiB. Use smaller batches.");
    }
    return bytes;
  }
}
