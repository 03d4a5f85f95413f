package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/// Copies fixed-width values or string views to the same rows of a result. The source may be
/// compact, and the result borrows its string buffers.
public final class RowCopy {
  private static final OwnCompilation PAIRS =
      new OwnCompilation(
          MethodHandles.lookup(),
          "pairs",
          Span.class,
          long.class,
          Mask.class,
          Span.class,
          long.class);

  private RowCopy() {}

  /// Copies every row to a result that has no string buffers yet.
  static void all(Vector values, Vector result) {
    long width = result.type().width();
    long given = Math.min(values.length(), result.length()) * width;
    result.addBuffers(values).data().copyFrom(0, values.data(), 0, given);
    result.data().repeat(0, given, result.length() * width);
  }

  /// Copies the rows whose bit is set.
  public static void some(Vector values, Mask rows, Vector result, Workspace w) {
    int width = result.type().width();
    boolean compact = values.length() < rows.length();
    long stride = compact ? 0 : width;
    Span from = values.data();
    Span to = result.data();
    if (width <= 8) {
      w.kernels().blend(width, from, compact, rows, to, w.scratch());
    } else if (width == 16) {
      try {
        PAIRS.method().invokeExact(from, stride, rows, to, (long) result.bufferCount());
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
      result.addBuffers(values);
    } else {
      for (int row = rows.nextSet(0); row < rows.length(); row = rows.nextSet(row + 1)) {
        to.copyFrom((long) width * row, from, stride * row, width);
      }
    }
  }

  /// @param buffers is added to the buffer number of each view that has one; 0 for decimals
  @SuppressWarnings("unused") // It is called through PAIRS.
  private static void pairs(Span from, long stride, Mask rows, Span to, long buffers) {
    MemorySegment source = from.segment();
    MemorySegment target = to.segment();
    long sourceAt = from.offset();
    long targetAt = to.offset();
    for (int index = 0, words = rows.wordCount(); index < words; index++) {
      for (long rest = rows.word(index); rest != 0; rest &= rest - 1) {
        long row = 64L * index + Long.numberOfTrailingZeros(rest);
        long head = source.get(Span.I64, sourceAt + stride * row);
        long tail = source.get(Span.I64, sourceAt + stride * row + 8);
        long isOutside = (Views.INLINE_BYTES - (int) head) >> 31;
        target.set(Span.I64, targetAt + 16 * row, head);
        target.set(Span.I64, targetAt + 16 * row + 8, tail + (buffers & isOutside));
      }
    }
  }
}
