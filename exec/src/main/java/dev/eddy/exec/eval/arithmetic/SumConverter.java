package dev.eddy.exec.eval.arithmetic;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Converts the totals of exact sums, which are wider than any type, to their result type. One
/// thread at a time.
public final class SumConverter {
  private final FixedPoint fixedPoint;
  private final MutableInteger total = new MutableInteger();

  /// @param type that of the sum
  public SumConverter(Type type) {
    fixedPoint = new FixedPoint(type);
  }

  /// Takes an unscaled total in two's complement, for one call of either method below.
  public void load(Span bytes, long at, int width) {
    total.load(bytes, at, width);
  }

  public double toDouble() {
    return total.consumeAsDouble(fixedPoint.scale);
  }

  /// @throws BadQueryException if the total does not fit
  public void store(Term sum, Vector target, int row) {
    if (!fixedPoint.store(total, target, row)) {
      throw new BadQueryException(
          "overflow in "
              + Sql.brief(sum)
              + ": the total does not fit "
              + TypeNames.of(sum.type())
              + ". Cast the operand to a wider decimal, or to f64");
    }
  }
}
