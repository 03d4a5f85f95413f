package dev.eddy.exec.eval.function;

import dev.eddy.encodings.predicate.LetterCase;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Term;

/// The functions of text.
public final class TextNodes {
  private TextNodes() {}

  /// The code points of text, or the elements of a list.
  public static final class Length extends CallNode {
    public Length(Term.Call call, ExprNode operand) {
      super(call, operand);
    }

    @Override
    void compute(Vector values, Mask live, Vector result, Scratch scratch) {
      boolean text = values.type().shape() == Shape.VIEWS;
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        result
            .data()
            .setLong(
                8L * row,
                text
                    ? codePoints(
                        values.byteSpan(row), values.byteOffset(row), values.byteLength(row))
                    : values.listSize(row));
      }
    }

    private static int codePoints(Span bytes, long from, int length) {
      int continuations = 0;
      for (long at = 0; at < length; at += 8) {
        long word =
            bytes.getLongPadded(from + at) & Mask.lowBits(8 * (int) Math.min(8, length - at));
        continuations += Long.bitCount(word & ~(word << 1) & 0x8080808080808080L);
      }
      return length - continuations;
    }
  }

  public static final class ChangeCase extends CallNode {
    public ChangeCase(Term.Call call, ExprNode operand) {
      super(call, operand);
    }

    @Override
    void compute(Vector values, Mask live, Vector result, Scratch scratch) {
      long room = 0;
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        room += LetterCase.room(values.byteLength(row));
      }
      Span bytes = scratch.allocate(Views.checkBufferSize(room));
      result.addBuffer(bytes);
      LetterCase wanted = call.function() == Builtin.UPPER ? LetterCase.UPPER : LetterCase.LOWER;
      long start = 0;
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        long end =
            wanted.copy(
                values.byteSpan(row), values.byteOffset(row), values.byteLength(row), bytes, start);
        Views.set(result.data(), row, bytes, 0, start, (int) (end - start));
        start = end;
      }
    }
  }

  public static final class StartsWith extends BinaryNode {
    public StartsWith(Term.Call call, ExprNode text, ExprNode prefix) {
      super(call.type(), text, prefix);
    }

    @Override
    protected void compute(Vector text, Vector prefix, Mask live, Vector result, Workspace w) {
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        int a = compactRow(text, row);
        int b = compactRow(prefix, row);
        int length = prefix.byteLength(b);
        result
            .bits()
            .put(
                row,
                Span.compare(
                        text.byteSpan(a),
                        text.byteOffset(a),
                        Math.min(length, text.byteLength(a)),
                        prefix.byteSpan(b),
                        prefix.byteOffset(b),
                        length)
                    == 0);
      }
    }
  }
}
