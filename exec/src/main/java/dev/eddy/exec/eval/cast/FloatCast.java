package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.arithmetic.Longs;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Casts to and from floats. As in DuckDB, halves round to even for an integer, and away from zero
/// for a decimal.
public final class FloatCast extends CastNode {
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  /// The fixedPoint of whichever side is exact; any fixedPoint if neither is.
  private final FixedPoint exact;

  private final double power;
  private final MutableInteger value = new MutableInteger();

  FloatCast(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
    exact = new FixedPoint(!from.isFloat() ? from : !to.isFloat() ? to : Type.I64);
    power = Powers.asDouble(Math.abs(exact.scale));
  }

  @Override
  boolean convertAll(Vector values, Vector result, Scratch scratch) {
    int count = values.length();
    if (!to.isFloat() || exact.scale < 0 || exact.scale > Powers.EXACT_IN_DOUBLE) {
      return false;
    }
    if (from.isFloat()) {
      return Doubles.narrow(Doubles.widen(values, scratch), result);
    }
    // One division of two exact doubles is rounded rightly, as is one conversion of a whole number.
    Span longs = Longs.widen(values, scratch);
    if (longs == null
        || (!(exact.scale == 0 && to.width() == 8)
            && !Longs.within(longs, count, -EXACT_IN_DOUBLE, EXACT_IN_DOUBLE))) {
      return false;
    }
    Span out = Longs.destination(result, scratch);
    for (int row = 0; row < count; row++) {
      Doubles.set(out, row, (double) longs.getLong(8L * row) / power);
    }
    return Doubles.narrow(out, result);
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
