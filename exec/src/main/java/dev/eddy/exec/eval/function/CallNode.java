package dev.eddy.exec.eval.function;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// A scalar function of one operand, computed for the rows that are reached and are not null.
abstract class CallNode extends ExprNode {
  final Term.Call call;
  private final ExprNode operand;

  CallNode(Term.Call call, ExprNode operand) {
    this.call = call;
    this.operand = operand;
  }

  /// Fills in the `live` rows of `result`, which starts as zeros.
  abstract void compute(Vector values, Mask live, Vector result, Scratch scratch);

  @Override
  public final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector values = operand.evaluate(reached, w);
    Vector result =
        ResultVectors.zeros(call.type(), reached.length(), scratch).setValidity(values.validity());
    compute(values, ResultVectors.live(reached, values, scratch), result, scratch);
    return result;
  }
}
