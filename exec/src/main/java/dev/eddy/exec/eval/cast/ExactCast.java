package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.KernelIntegers;
import dev.eddy.exec.eval.arithmetic.Rescaler;
import dev.eddy.exec.eval.arithmetic.Rounding;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.IntLoops;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Divisor;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Casts among bools, integers and decimals, and among temporal types.
final class ExactCast extends CastNode {
  private final FixedPoint source;
  private final FixedPoint target;

  private final boolean integers;
  private final Rounding rounding;
  private final Rescaler unscaled = new Rescaler(0, 1);

  /// Null unless the cast [#splitsDay].
  private final @Nullable Divisor day;

  private final MutableInteger value = new MutableInteger();

  ExactCast(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
    source = new FixedPoint(from);
    target = new FixedPoint(to);
    integers = from.isInteger() && to.isInteger();
    rounding = new Rounding(target.scale - (to.kind() == Kind.DATE ? 0 : source.scale));
    day = splitsDay() ? new Divisor(dayLength()) : null;
  }

  /// Whether the cast keeps only the day of an instant, or only its time.
  private boolean splitsDay() {
    return to.kind() == Kind.DATE || (to.kind() == Kind.TIME && from.kind() != Kind.TIME);
  }

  /// A day, in the stored unit of the source.
  private long dayLength() {
    return FixedPoint.DAY / source.step * Powers.asLong(source.scale);
  }

  @Override
  protected void compute(Vector values, Mask live, Vector result, Workspace w) {
    boolean widens =
        integers
            && from.width() < to.width()
            && to.width() >= 4
            && source.minLong >= target.minLong;
    if (widens && w.kernels().allowsSimd()) {
      w.kernels()
          .widen(
              to.width(),
              values.data(),
              from.width(),
              !from.isUnsigned(),
              values.length(),
              result.data());
    } else if (!(integers && w.kernels().allowsSimd() && narrows(values, result, w))) {
      super.compute(values, live, result, w);
    }
  }

  /// Converts all rows by way of a width that holds both types, and says whether they all fit.
  private boolean narrows(Vector values, Vector result, Workspace w) {
    int width = Math.max(KernelIntegers.widthFor(from), KernelIntegers.widthFor(to));
    Span wide = unscaled.widened(values, width, w);
    return wide != null && KernelIntegers.store(wide, width, target, result, w);
  }

  private boolean convertInts(Vector values, Vector result, Block block) {
    block.loadInts(values, block.moreInts);
    block.store(block.moreInts, result);
    return IntLoops.within(
        block.moreInts, block.count(), (int) target.minLong, (int) target.maxLong);
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    if (integers
        && IntLoops.holds(from)
        && IntLoops.holds(to)
        && convertInts(values, result, block)) {
      return true;
    }
    long[] x = block.x;
    int count = block.count();
    if (!block.load(values, day == null ? source.step : 1, x, 0)) {
      return false;
    }
    if (to.kind() == Kind.BOOL) {
      LongLoops.markOutside(x, count, 0, 0, x);
      block.storeSigns(x, false, result.bits());
      return true;
    }
    if (day != null && to.kind() == Kind.DATE) {
      day.floor(x, x, count);
      if (!LongLoops.scale(x, count, FixedPoint.DAY / target.step)) {
        return false;
      }
    } else if (day != null) {
      day.floor(x, block.z, count);
      LongLoops.remainders(x, day.value(), count, block.z);
      System.arraycopy(block.z, 0, x, 0, count);
    }
    return rounding.apply(x, count) && store(block, target, result);
  }

  @Override
  boolean convert(Vector values, int row, Vector result) {
    if (to.kind() == Kind.BOOL) {
      value.set(Math.abs(value.load(values, row).signum()));
    } else if (to.kind() == Kind.DATE) {
      value
          .set(Math.floorDiv(values.longAt(row), dayLength()))
          .multiplyAdd(FixedPoint.DAY / target.step, 0)
          .shiftDigits(target.scale);
    } else if (splitsDay()) {
      value
          .set(Math.floorMod(values.longAt(row), dayLength()))
          .roundDigits(target.scale - source.scale);
    } else {
      value.load(values, row).multiplyAdd(source.step, 0).roundDigits(target.scale - source.scale);
    }
    return target.store(value, result, row);
  }
}
