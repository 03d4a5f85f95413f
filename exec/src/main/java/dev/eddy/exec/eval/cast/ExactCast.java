package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.arithmetic.Longs;
import dev.eddy.exec.eval.arithmetic.Rescaler;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Casts among bools, integers and decimals, and among temporal types.
final class ExactCast extends CastNode {
  private final FixedPoint source;
  private final FixedPoint target;

  /// Null unless the cast is a plain multiplication.
  private final @Nullable Rescaler widening;

  private final MutableInteger value = new MutableInteger();

  ExactCast(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
    source = new FixedPoint(from);
    target = new FixedPoint(to);
    boolean multiplies = target.scale >= source.scale && to.kind() != Kind.BOOL && !splitsDay();
    widening = multiplies ? new Rescaler(target.scale - source.scale, source.step) : null;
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
  boolean convertAll(Vector values, Vector result, Scratch scratch) {
    Span longs = widening == null ? null : widening.longs(values, values.length(), scratch);
    return longs != null && Longs.store(longs, target, result);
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
