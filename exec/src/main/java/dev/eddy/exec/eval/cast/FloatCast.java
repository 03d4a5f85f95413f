package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.DoubleLoops;
import dev.eddy.exec.eval.block.IntLoops;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Casts to and from floats. As in DuckDB, halves round to even for an integer, and away from zero
/// for a decimal.
public final class FloatCast extends CastNode {
  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final double LARGEST_HALF = 65_504;

  /// The fixedPoint of whichever side is exact; any fixedPoint if neither is.
  private final FixedPoint exact;

  private final double power;

  /// The greatest finite value of the target, if the source may have greater; else 0.
  private final double largest;

  private final MutableInteger value = new MutableInteger();

  FloatCast(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
    exact = new FixedPoint(!from.isFloat() ? from : !to.isFloat() ? to : Type.I64);
    power = Powers.asDouble(Math.abs(exact.scale));
    largest =
        to.width() == 2 ? LARGEST_HALF : to.width() == 4 && from.isFloat() ? Float.MAX_VALUE : 0;
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    if (exact.scale < 0 || exact.scale > Powers.EXACT_IN_DOUBLE || to.kind() == Kind.BOOL) {
      return false;
    }
    double[] u = block.u;
    int count = block.count();
    if (from.isFloat() || (IntLoops.holds(from) && exact.scale == 0)) {
      block.load(values, u, 0);
    } else if (!loadExact(values, block)) {
      return false;
    }
    if (to.isFloat()) {
      block.store(u, result);
      return largest == 0 || DoubleLoops.finiteAreWithin(u, count, largest);
    }
    if (to.isInteger()) {
      DoubleLoops.roundHalfEven(u, count);
    } else {
      DoubleLoops.multiply(u, power, count);
      DoubleLoops.roundHalfAway(u, count);
    }
    return DoubleLoops.toLongs(u, count, block.x) && store(block, exact, result);
  }

  // One division of two exact doubles is rounded rightly, as is one conversion of a whole number.
  private boolean loadExact(Vector values, Block block) {
    int count = block.count();
    if (!block.load(values, 1, block.x, 0)
        || (!(exact.scale == 0 && to.width() == 8)
            && !LongLoops.within(block.x, count, -EXACT_IN_DOUBLE, EXACT_IN_DOUBLE))) {
      return false;
    }
    DoubleLoops.convert(block.x, count, block.u);
    if (exact.scale > 0) {
      DoubleLoops.divide(block.u, power, count);
    }
    return true;
  }

  @Override
  boolean convert(Vector values, int row, Vector result) {
    if (!from.isFloat()) {
      boolean direct =
          value.load(values, row).bitLength() < 64 && exact.scale == 0 && to.width() == 4;
      return Doubles.store(
          direct ? (double) (float) value.longValue() : value.consumeAsDouble(exact.scale),
          result,
          row);
    }
    double number = values.doubleAt(row);
    if (to.isFloat()) {
      return Doubles.store(number, result, row);
    }
    if (to.kind() == Kind.BOOL) {
      return exact.store(value.set(number != 0 ? 1 : 0), result, row);
    }
    double whole =
        to.isInteger()
            ? Math.rint(number)
            : roundHalfAway(exact.scale >= 0 ? number * power : number / power);
    if (Math.abs(whole) < 0x1p63) {
      value.set((long) whole);
    } else if (Double.isFinite(whole)) {
      value.setScaled(whole, 0);
    }
    return Double.isFinite(whole) && exact.store(value, result, row);
  }

  public static double roundHalfAway(double number) {
    double floor = Math.floor(Math.abs(number));
    return Math.copySign(Math.abs(number) - floor >= 0.5 ? floor + 1 : floor, number);
  }
}
