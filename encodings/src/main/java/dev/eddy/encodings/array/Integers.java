package dev.eddy.encodings.array;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// Converts an encoding's integer children, of any width, to longs or to checked row numbers.
public final class Integers {
  private Integers() {}

  /// The values as i64.
  public static Span toLongs(Vector integers, Workspace w) {
    return widen(integers, 8, w);
  }

  /// The values at a `width` that is not below their own, perhaps borrowed.
  public static Span widen(Vector integers, int width, Workspace w) {
    Type type = integers.type();
    if (type.width() == width) {
      return integers.data();
    }
    Span wide = w.scratch().allocate((long) width * integers.length());
    w.kernels()
        .widen(width, integers.data(), type.width(), !type.isUnsigned(), integers.length(), wide);
    return wide;
  }

  /// The values as rows, each checked to lie in `[0, bound)`. A null gives 0, whatever the bound.
  ///
  /// @param what names one of the values, for the error
  public static Rows toRows(Vector integers, long bound, String what, Workspace w) {
    Scratch scratch = w.scratch();
    int count = integers.length();
    Type type = integers.type();
    if (type.width() <= 4 && allBelow(integers, bound, w)) {
      return scratch.rows(widen(integers, 4, w), count);
    }
    long greatest = Math.min(bound - 1, Integer.MAX_VALUE);
    Rows rows = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      long value = integers.isNull(i) ? 0 : integers.longAt(i);
      if ((value < 0 || value > greatest) && !integers.isNull(i)) {
        throw outside(what, value, greatest);
      }
      rows.set(i, (int) value);
    }
    return rows;
  }

  /// Whether all the values, of up to 4 bytes, are in `[0, bound)` and fit an i32. Those under
  /// nulls count too.
  public static boolean allBelow(Vector integers, long bound, Workspace w) {
    int width = integers.type().width();
    int count = integers.length();
    if (width == 4 || !integers.type().isUnsigned() || bound <= 1L << (8 * width - 1)) {
      return Kernels.allBelow(width, integers.data(), count, bound);
    }
    // Here the top bit may be set, which the quicker test above has no room for.
    int mark = w.scratch().mark();
    Mask below = w.scratch().mask(count).fill(true);
    w.kernels()
        .match(
            width, integers.data(), false, 0, Math.min(bound - 1, Mask.lowBits(8 * width)), below);
    boolean all = below.count() == count;
    w.scratch().rewind(mark);
    return all;
  }

  public static RuntimeException outside(String what, long value, long greatest) {
    return Corrupt.because(what + " is " + value + ", outside the range from 0 to " + greatest);
  }
}
