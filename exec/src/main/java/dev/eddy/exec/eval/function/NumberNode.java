package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.cast.FloatCast;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// `abs` and `round`. Halves round away from zero.
public final class NumberNode extends CallNode {
  private final boolean abs;
  private final int digits;
  private final FixedPoint fixedPoint;
  private final MutableInteger value = new MutableInteger();

  public NumberNode(Term.Call call, ExprNode operand) {
    super(call, operand);
    abs = call.function() == Builtin.ABS;
    digits = call.function() instanceof ScalarFunction.Round round ? round.digits() : 0;
    fixedPoint = new FixedPoint(call.type().isFloat() ? Type.I64 : call.type());
  }

  @Override
  void compute(Vector values, Mask live, Vector result, Scratch scratch) {
    Type type = values.type();
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      if (type.isFloat()) {
        Doubles.store(
            abs ? Math.abs(values.doubleAt(row)) : round(values.doubleAt(row)), result, row);
      } else if (abs && type.width() <= 8 && values.longAt(row) > fixedPoint.minLong) {
        result.data().setAt(type.width(), row, Math.abs(values.longAt(row)));
      } else if (!fixedPoint.store(
          apply(value.load(values, row), FixedPoint.scaleOf(type)), result, row)) {
        throw RowErrors.overflow(call, values, row);
      }
    }
  }

  private MutableInteger apply(MutableInteger number, int scale) {
    if (abs) {
      return number.signum() < 0 ? number.negate() : number;
    }
    number.roundDigits(digits - scale);
    number.shiftDigits(fixedPoint.scale - digits);
    return number;
  }

  private double round(double number) {
    double power = Powers.asDouble(Math.abs(digits));
    double rounded =
        digits >= 0
            ? FloatCast.roundHalfAway(number * power) / power
            : FloatCast.roundHalfAway(number / power) * power;
    return Double.isFinite(rounded) ? rounded : number;
  }
}
