package dev.eddy.exec.eval.function;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.node.RowCopy;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Term;

/// `greatest` and `least`, which skip nulls.
public final class ExtremeNode extends CallNode {
  private final boolean greatest;

  public ExtremeNode(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    greatest = call.function() == Builtin.GREATEST;
  }

  @Override
  protected Vector compute(Mask live, Workspace w) {
    Scratch scratch = w.scratch();
    Vector best = ResultVectors.zeros(call.type(), live.length(), scratch);
    Mask filled = scratch.mask(live.length()).fill(false);
    for (Vector values : arguments) {
      Mask better = ResultVectors.live(live, values, scratch);
      Mask contested = scratch.copy(better);
      contested.and(filled);
      filled.or(better);
      for (int row = contested.nextSet(0);
          row < contested.length();
          row = contested.nextSet(row + 1)) {
        int order = compare(values, compactRow(values, row), best, row);
        better.put(row, greatest ? order > 0 : order < 0);
      }
      if (call.type().shape() == Shape.BITS) {
        for (int row = better.nextSet(0); row < better.length(); row = better.nextSet(row + 1)) {
          best.bits().put(row, values.bits().get(compactRow(values, row)));
        }
      } else if (!better.isEmpty()) {
        RowCopy.some(values, better, best, w);
      }
    }
    return best.setValidity(filled.count() == filled.length() ? null : filled);
  }

  /// Adding zero makes the two zeros equal.
  private static int compare(Vector a, int aRow, Vector b, int bRow) {
    return a.type().isFloat()
        ? Double.compare(a.doubleAt(aRow) + 0.0, b.doubleAt(bRow) + 0.0)
        : Keys.compare(a, aRow, b, bRow);
  }
}
