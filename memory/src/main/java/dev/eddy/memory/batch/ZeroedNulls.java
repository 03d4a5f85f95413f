package dev.eddy.memory.batch;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// Replaces the arbitrary bytes under a vector's nulls with zeros: the number 0, or an empty view.
final class ZeroedNulls {
  private ZeroedNulls() {}

  /// The first `rows` values, of `width` bytes, with zeros wherever `valid` has a clear bit.
  ///
  /// @param scratch holds the copy, if one is needed; null to overwrite `values` instead
  static Span of(Span values, int width, Mask valid, int rows, @Nullable Scratch scratch) {
    if (valid.count(0, rows) == rows) {
      return values;
    }
    Span zeroed = values;
    if (scratch != null) {
      zeroed = scratch.allocate((long) rows * width);
      zeroed.copyFrom(0, values, 0, zeroed.length());
    }
    for (int word = 0; word < Mask.wordCount(rows); word++) {
      int first = 64 * word;
      zero(zeroed, width, first, valid.clearBits(first, rows));
    }
    return zeroed;
  }

  private static void zero(Span values, int width, long first, long nulls) {
    for (long left = nulls; left != 0; left &= left - 1) {
      long row = first + Long.numberOfTrailingZeros(left);
      if (width < 8) {
        values.setAt(width, row, 0);
      } else {
        for (int at = 0; at < width; at += 8) {
          values.setLong(row * width + at, 0);
        }
      }
    }
  }
}
