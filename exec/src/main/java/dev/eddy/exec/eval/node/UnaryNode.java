package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// An operation on one value that is null where that is.
public abstract class UnaryNode extends ExprNode {
  private final Type type;
  private final ExprNode operand;

  protected UnaryNode(Type type, ExprNode operand) {
    this.type = type;
    this.operand = operand;
  }

  /// Fills in `result`, at least for the `live` rows: those reached that are not null. It may make
  /// more rows null by clearing them in `live`, and giving that to `result`.
  protected abstract void compute(Vector values, Mask live, Vector result, Workspace w);

  @Override
  public final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector values = operand.evaluate(reached, w);
    Vector result =
        ResultVectors.allocate(type, reached.length(), scratch).setValidity(values.validity());
    compute(values, ResultVectors.live(reached, values, scratch), result, w);
    return result;
  }
}
