package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// A call with any number of operands. If its function is strict, it is null where any of them is.
public abstract class CallNode extends ExprNode {
  protected final Term.Call call;

  /// The operands' values for the current batch. Any may be compact.
  protected final Vector[] arguments;

  private final ExprNode[] operands;
  private Mask valid = new Mask();

  protected CallNode(Term.Call call, ExprNode[] operands) {
    this.call = call;
    this.operands = operands;
    arguments = new Vector[operands.length];
  }

  /// Returns a vector of the node's own, with a value for at least the `live` rows.
  protected abstract Vector compute(Mask live, Workspace w);

  /// Whether the result is null where this operand is.
  protected boolean isStrictIn(int operand) {
    return call.function().isStrict();
  }

  @Override
  public final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    valid = scratch.mask(reached.length()).fill(true);
    for (int i = 0; i < operands.length; i++) {
      arguments[i] = operands[i].evaluateCompact(reached, w);
      if (isStrictIn(i)) {
        ResultVectors.keepValid(valid, arguments[i]);
      }
    }
    Mask live = scratch.copy(reached);
    live.and(valid);
    Vector result = compute(live, w);
    return valid.count() == valid.length() ? result : result.addNulls(valid, scratch);
  }

  protected final void setNull(int row) {
    valid.clear(row);
  }

  protected final boolean isNull(int operand, int row) {
    return arguments[operand].isNull(compactRow(arguments[operand], row));
  }

  /// A row of an integer-backed operand.
  protected final long integer(int operand, int row) {
    return arguments[operand].longAt(compactRow(arguments[operand], row));
  }

  protected final double real(int operand, int row) {
    return arguments[operand].doubleAt(compactRow(arguments[operand], row));
  }

  /// An operand with a row for each of the batch's, even if it came compact.
  protected final Vector expanded(int operand, Workspace w) {
    Vector values = arguments[operand];
    return values.length() == valid.length() ? values : Vectors.repeat(values, valid.length(), w);
  }
}
