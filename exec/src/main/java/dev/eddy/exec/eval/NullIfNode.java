package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// `nullif`: the first operand, with nulls where it equals the second.
final class NullIfNode extends ExprNode {
  private final Type type;
  private final ExprNode value;
  private final ExprNode other;
  private final Equality equality;

  NullIfNode(Term.Call call, ExprNode[] operands, Parameters parameters) {
    type = call.type();
    value = operands[0];
    other = operands[1];
    equality = new Equality(call, parameters);
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector values = value.evaluate(reached, w);
    Mask kept =
        equality.test(
            values, equality.readsWanted() ? other.evaluate(reached, w) : null, reached, w);
    kept.invert();
    // The bytes are the operand's, so they are lent for reading only.
    Vector result = scratch.vector(type, reached.length()).addBuffers(values);
    if (type.shape() == Shape.BITS) {
      result.setBits(values.bits());
    } else {
      result.setData(scratch.slice(values.data(), 0, values.data().length()));
    }
    return result.setValidity(values.validity()).addNulls(kept, scratch);
  }
}
