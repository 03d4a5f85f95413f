package dev.eddy.exec.eval.cast;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.UnaryNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.text.CastFormatter;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/// Casts bools, numbers, temporal values and UUIDs to text.
final class PrintCast extends UnaryNode {
  private static final OwnCompilation PRINT =
      new OwnCompilation(
          MethodHandles.lookup(), "print", Vector.class, Mask.class, Block.class, Rows.class);

  /// Text is moved off the heap once it has this many bytes, so that its buffer need not grow.
  private static final int FLUSH_BYTES = 160;

  private final CastFormatter formatter = new CastFormatter();
  private final TextBuffer text = new TextBuffer();
  private Span bytes = new Span();
  private long end;

  PrintCast(Term.Cast cast, ExprNode operand) {
    super(cast.type(), operand);
  }

  @Override
  protected void compute(Vector values, Mask live, Vector result, Workspace w) {
    long room = (long) live.count() * CastFormatter.maxLength(values.type());
    bytes = w.scratch().allocate(Views.checkBufferSize(room) + Views.CUT_SLACK);
    end = 0;
    text.clear();
    Rows lengths = w.scratch().rows(live.length());
    try {
      PRINT.method().invokeExact(this, values, live, Block.of(w), lengths);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    flush();
    result.addBuffer(w.scratch().slice(bytes, 0, end));
    Views.cut(result.data(), bytes, lengths);
  }

  @SuppressWarnings("unused") // It is called through PRINT.
  private void print(Vector values, Mask live, Block block, Rows lengths) {
    int[] sizes = block.moreInts;
    for (int from = 0; from < live.length(); from += Block.LENGTH) {
      int count = Math.min(Block.LENGTH, live.length() - from);
      boolean longs = values.type().isInteger() && block.read(values, from, count, block.x);
      Arrays.fill(sizes, 0, count, 0);
      for (int first = 0; first < count; first += 64) {
        for (long rest = live.word((from + first) >>> 6); rest != 0; rest &= rest - 1) {
          int i = first + Long.numberOfTrailingZeros(rest);
          int start = text.length();
          if (longs) {
            text.addSigned(block.x[i], 1);
          } else {
            formatter.add(values, from + i, text);
          }
          sizes[i] = text.length() - start;
          if (text.length() >= FLUSH_BYTES) {
            flush();
          }
        }
      }
      lengths.distances().copyFrom(4L * from, sizes, count);
    }
  }

  private void flush() {
    text.copyTo(bytes, end);
    end += text.length();
    text.clear();
  }
}
