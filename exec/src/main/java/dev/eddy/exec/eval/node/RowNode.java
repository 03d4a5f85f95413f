package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// A call that gives bits, fixed-width values or text, one row at a time.
public abstract class RowNode extends CallNode {
  protected RowNode(Term.Call call, ExprNode[] operands) {
    super(call, operands);
  }

  /// Runs before each batch's rows. `result` starts as zeros, or as empty strings.
  protected void start(Vector result, Workspace w) {}

  protected abstract void computeRow(int row, Vector result);

  @Override
  protected Vector compute(Mask live, Workspace w) {
    Vector result = ResultVectors.zeros(call.type(), live.length(), w.scratch());
    start(result, w);
    for (int index = 0, words = live.wordCount(); index < words; index++) {
      for (long rest = live.word(index); rest != 0; rest &= rest - 1) {
        computeRow(64 * index + Long.numberOfTrailingZeros(rest), result);
      }
    }
    return result;
  }

  /// Stores a row of an integer-backed result.
  protected static void store(long value, Vector result, int row) {
    result.data().setAt(result.type().width(), row, value);
  }
}
