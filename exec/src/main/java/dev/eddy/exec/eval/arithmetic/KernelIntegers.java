package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Kernels compute on signed integers of 4 or 8 bytes. This finds the width for a type, and brings
/// results back to theirs. [Rescaler#widened] does the opposite for operands.
public final class KernelIntegers {
  private KernelIntegers() {}

  /// The lesser width that holds all of a type's values, or else 8.
  public static int widthFor(Type type) {
    return type.width() <= (type.isUnsigned() ? 2 : 4) ? 4 : 8;
  }

  /// Stores a value for each row of `result` if `allowed` has them all, and says whether it does.
  ///
  /// @param values no narrower than `result`, and perhaps its own bytes
  public static boolean store(
      Span values, int width, FixedPoint allowed, Vector result, Workspace w) {
    int count = result.length();
    int outWidth = result.type().width();
    long min = allowed.minLong;
    long max = allowed.maxLong;
    if (outWidth < width) {
      return w.kernels()
          .narrow(width, values, count, min, max, outWidth, result.data(), w.scratch());
    }
    if (values != result.data()) {
      result.data().copyFrom(0, values, 0, (long) width * count);
    }
    return within(values, width, count, min, max, w);
  }

  static boolean within(Span values, int width, int count, long min, long max, Workspace w) {
    if (max - min == Mask.lowBits(8 * width)) {
      return true;
    }
    Mask inside = w.scratch().mask(count).fill(true);
    w.kernels().match(width, values, false, min, max - min, inside);
    return inside.count() == count;
  }
}
