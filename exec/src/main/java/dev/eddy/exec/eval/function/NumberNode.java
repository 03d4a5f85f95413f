package dev.eddy.exec.eval.function;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.Rounding;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.DoubleLoops;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.cast.FloatCast;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.UnaryBlockNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// `abs` and `round`. Halves round away from zero.
public final class NumberNode extends UnaryBlockNode {
  private final Term.Call call;
  private final boolean abs;
  private final int digits;
  private final FixedPoint fixedPoint;

  // For an exact value: the digits that go, and the zeros that take their place.
  private final Rounding dropped;
  private final Rounding restored;

  private final MutableInteger value = new MutableInteger();

  public NumberNode(Term.Call call, ExprNode operand) {
    super(call.type(), operand);
    this.call = call;
    abs = call.function() == Builtin.ABS;
    digits = call.function() instanceof ScalarFunction.Round round ? round.digits() : 0;
    fixedPoint = new FixedPoint(call.type().isFloat() ? Type.I64 : call.type());
    int scale = FixedPoint.scaleOf(call.operands().getFirst().type());
    int kept = Math.min(digits, scale);
    dropped = new Rounding(kept - scale);
    restored = new Rounding(fixedPoint.scale - kept);
  }

  @Override
  protected void compute(Vector values, Mask live, Vector result, Workspace w) {
    if (!(abs
        && values.type().isInteger()
        && absolutes(values, result.data(), Block.of(w).words))) {
      super.compute(values, live, result, w);
    }
  }

  /// Takes integers as they are stored, a long of them at a time. Returns false on overflow.
  private static boolean absolutes(Vector values, Span out, long[] words) {
    int width = values.type().width();
    long bytes = (long) width * values.length();
    if (values.type().isUnsigned()) {
      out.copyFrom(0, values.data(), 0, bytes);
      return true;
    }
    boolean fits = bytes >= 8;
    for (long done = 0, count; fits && done < bytes; done += 8 * count) {
      // The last long may overlap the one before.
      done = Math.min(done, bytes - 8);
      count = Math.min(words.length, (bytes - done) / 8);
      values.data().copyTo(done, words, (int) count);
      fits = LongLoops.abs(words, (int) count, width);
      out.copyFrom(done, words, (int) count);
    }
    return fits;
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    int count = block.count();
    if (values.type().isFloat()) {
      block.load(values, block.u, 0);
      if (abs) {
        DoubleLoops.abs(block.u, count);
      } else {
        round(block.u, block.v, count);
      }
      block.store(block.u, result);
      return true;
    }
    long[] x = block.x;
    return block.load(values, 1, x, 0)
        && (abs ? LongLoops.abs(x, count, 8) : dropped.apply(x, count) && restored.apply(x, count))
        && block.store(x, fixedPoint, result);
  }

  private void round(double[] numbers, double[] spare, int count) {
    if (digits == 0) {
      DoubleLoops.roundHalfAway(numbers, count);
      return;
    }
    double power = Powers.asDouble(Math.abs(digits));
    System.arraycopy(numbers, 0, spare, 0, count);
    if (digits > 0) {
      DoubleLoops.multiply(numbers, power, count);
      DoubleLoops.roundHalfAway(numbers, count);
      DoubleLoops.divide(numbers, power, count);
    } else {
      DoubleLoops.divide(numbers, power, count);
      DoubleLoops.roundHalfAway(numbers, count);
      DoubleLoops.multiply(numbers, power, count);
    }
    DoubleLoops.keepFinite(numbers, spare, count);
  }

  @Override
  protected void computeRow(Vector values, int row, Vector result, Mask live) {
    Type type = values.type();
    if (type.isFloat()) {
      Doubles.store(
          abs ? Math.abs(values.doubleAt(row)) : round(values.doubleAt(row), digits), result, row);
    } else if (!fixedPoint.store(
        apply(value.load(values, row), FixedPoint.scaleOf(type)), result, row)) {
      throw RowErrors.overflow(call, values, row);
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

  static double round(double number, int digits) {
    double power = Powers.asDouble(Math.abs(digits));
    double rounded =
        digits >= 0
            ? FloatCast.roundHalfAway(number * power) / power
            : FloatCast.roundHalfAway(number / power) * power;
    return Double.isFinite(rounded) ? rounded : number;
  }
}
