package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;

/// Tests a value against constants with a predicate, in three-valued logic.
///
/// With a null among its constants, a set can only be true or unknown, and an interval or a pattern
/// only false or unknown. So the predicate is always built for the outcome that can be certain.
final class CheckNode extends ExprNode {
  private final Type type;
  private final ExprNode operand;
  private final PreparedPredicate certain;
  private final boolean certainIsFalse;

  CheckNode(Term.Check check, ExprNode operand, Parameters parameters) {
    this.type = check.type();
    this.operand = operand;
    Condition written = check.condition();
    certainIsFalse = written.negated() == written instanceof Condition.Members;
    certain =
        new PreparedPredicate(
            check.operand().type(), certainIsFalse ? written.negate() : written, parameters);
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector result = scratch.vector(type, reached.length()).setBits(scratch.copy(reached));
    if (reached.isEmpty()) {
      return result;
    }
    Vector values = operand.evaluate(reached, w);
    Mask bits = result.bits();
    certain.predicate(w).test(values, bits, w);
    result.setValidity(certain.hasNull() ? scratch.copy(bits) : values.validity());
    if (certainIsFalse) {
      bits.invert();
    }
    return result;
  }
}
