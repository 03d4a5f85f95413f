package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// `round` of a float or an integer, where the digits are an operand.
public final class RoundNode extends RowNode {
  private final FixedPoint allowed;
  private final MutableInteger value = new MutableInteger();

  public RoundNode(Term.Call call, ExprNode[] operands) {
    super(call, operands);
    allowed = new FixedPoint(call.type().isFloat() ? Type.I64 : call.type());
  }

  @Override
  protected void computeRow(int row, Vector result) {
    long digits = integer(1, row);
    if (digits < -ScalarFunction.Round.MAX_DIGITS || digits > ScalarFunction.Round.MAX_DIGITS) {
      throw RowErrors.invalid(call, "the digits to round to must be from -100 to 100");
    }
    if (call.type().isFloat()) {
      Doubles.store(NumberNode.round(real(0, row), (int) digits), result, row);
      return;
    }
    int dropped = (int) Math.max(-digits, 0);
    value.load(arguments[0], compactRow(arguments[0], row)).roundDigits(-dropped);
    value.shiftDigits(dropped);
    if (!allowed.store(value, result, row)) {
      throw RowErrors.overflow(call);
    }
  }
}
