package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.UnaryBlockNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Term;

/// `ceil`, `floor` and `trunc` of floats and decimals, and `sign` of any number.
public final class WholeNumberNode extends UnaryBlockNode {
  private final Builtin function;
  private final MutableInteger value = new MutableInteger();

  public WholeNumberNode(Term.Call call, ExprNode operand) {
    super(call.type(), operand);
    function = (Builtin) call.function();
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    if (!result.type().isFloat()) {
      return false;
    }
    double[] numbers = block.u;
    block.load(values, numbers, 0);
    for (int i = 0; i < block.count(); i++) {
      numbers[i] = round(numbers[i]);
    }
    block.store(numbers, result);
    return true;
  }

  private boolean roundsDown(boolean negative) {
    return function == Builtin.FLOOR || (function == Builtin.TRUNC && !negative);
  }

  private double round(double number) {
    return roundsDown(number < 0) ? Math.floor(number) : Math.ceil(number);
  }

  @Override
  protected void computeRow(Vector values, int row, Vector result, Mask live) {
    Type type = values.type();
    if (function == Builtin.SIGN) {
      // NaN becomes 0.
      int sign =
          type.isFloat()
              ? (int) Math.signum(values.doubleAt(row))
              : value.load(values, row).signum();
      result.data().setByte(row, (byte) sign);
    } else if (type.isFloat()) {
      Doubles.store(round(values.doubleAt(row)), result, row);
    } else {
      boolean negative = value.load(values, row).signum() < 0;
      if (!value.shiftDigits(-type.scale()) && roundsDown(negative) == negative) {
        value.stepFromZero(negative);
      }
      value.store(result.data(), type.width(), row);
    }
  }
}
