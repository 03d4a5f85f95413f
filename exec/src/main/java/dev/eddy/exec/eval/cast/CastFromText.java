package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.text.AsciiText;
import dev.eddy.memory.text.NumberParser;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.time.TemporalParser;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Casts text to bools, numbers and temporal types.
final class CastFromText extends CastNode {
  private final @Nullable FixedPoint fixedPoint;
  private final AsciiText text = new AsciiText();
  private final NumberParser number = new NumberParser();
  private final TemporalParser temporal = new TemporalParser();
  private final MutableInteger value = new MutableInteger();
  private final MutableInteger fraction = new MutableInteger();

  CastFromText(Term.Cast cast, ExprNode operand) {
    super(cast, operand);
    fixedPoint = to.isFloat() ? null : new FixedPoint(to);
  }

  @Override
  protected boolean computeBlock(Vector values, Vector result, Block block) {
    if (!to.isInteger() && !to.isFloat() && to.kind() != Kind.DECIMAL) {
      return false;
    }
    int count = block.count();
    int from = block.from();
    ShortNumbers.read(values, block);
    if (fixedPoint == null) {
      ShortNumbers.toDoubles(block.x, block.moreInts, count, block.u);
      block.store(block.u, result);
    } else {
      ShortNumbers.toScale(block.x, block.moreInts, count, fixedPoint);
      block.store(block.x, result);
    }
    for (int i = 0; i < count; i++) {
      if (block.moreInts[i] == ShortNumbers.UNREAD && block.live().get(from + i)) {
        computeRow(values, from + i, result, block.live());
      }
    }
    return true;
  }

  @Override
  boolean convert(Vector values, int row, Vector result) {
    text.wrap(values, row);
    if (fixedPoint == null) {
      return toFloat(result, row);
    }
    if (to.kind() == Kind.BOOL) {
      return fixedPoint.store(value.set(ValueText.bool(text)), result, row);
    }
    if (to.isTemporal()) {
      return temporal.read(text, to) && fixedPoint.store(stored(fixedPoint), result, row);
    }
    if (!number.read(text.strip(), to.isInteger())
        || (to.isUnsigned() && number.unscaled.signum() < 0)) {
      return false;
    }
    number.unscaled.roundDigits(fixedPoint.scale - number.scale);
    return fixedPoint.store(number.unscaled, result, row);
  }

  private boolean toFloat(Vector result, int row) {
    double real = ValueText.nonFinite(text.strip());
    if (Double.isFinite(real)) {
      if (!number.read(text, false)) {
        return false;
      }
      real = Math.copySign(number.unscaled.consumeAsDouble(number.scale), number.negative ? -1 : 1);
    }
    // Text that is too large for its float becomes an infinity.
    Doubles.store(real, result, row);
    return true;
  }

  /// The time just read, in the target's unit. As in DuckDB, a coarse unit is rounded from
  /// microseconds.
  private MutableInteger stored(FixedPoint target) {
    int digits = Math.max(target.scale, 6);
    value.set(temporal.seconds() / target.step).shiftDigits(digits);
    value
        .add(fraction.set(temporal.nanos() / Powers.asLong(9 - digits)))
        .roundDigits(target.scale - digits);
    return value;
  }
}
