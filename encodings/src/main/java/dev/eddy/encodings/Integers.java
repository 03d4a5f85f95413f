package dev.eddy.encodings;

import dev.eddy.encodings.kernel.Kernels;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Turns the integer children of an encoding, of whatever type, into the forms that code works on.
public final class Integers {
  private Integers() {}

  /// The values as i64.
  public static Span toLongs(Vector integers, Workspace w) {
    return widen(integers, 8, w);
  }

  private static Span widen(Vector integers, int width, Workspace w) {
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
    if (type.width() <= 4 && Kernels.allBelow(type.width(), integers.data(), count, bound)) {
      return scratch.rows(widen(integers, 4, w), count);
    }
    int mark = scratch.mark();
    Mask usable = scratch.mask(count).fill(bound > 0);
    long greatest =
        Math.min(
            Math.min(bound - 1, Integer.MAX_VALUE),
            Mask.lowBits(Keys.bits(type) - (type.isUnsigned() && type.width() < 8 ? 0 : 1)));
    w.kernels().match(type.width(), integers.data(), false, 0, Math.max(greatest, 0), usable);
    boolean allUsable = usable.count() == count;
    scratch.rewind(mark);
    if (allUsable && type.width() <= 4) {
      return scratch.rows(widen(integers, 4, w), count);
    }
    Rows rows = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      long value = integers.isNull(i) ? 0 : integers.longAt(i);
      if ((value < 0 || value > greatest) && !integers.isNull(i)) {
        throw Corrupt.because(what + " is " + value + ", outside the range from 0 to " + greatest);
      }
      rows.set(i, (int) value);
    }
    return rows;
  }
}
