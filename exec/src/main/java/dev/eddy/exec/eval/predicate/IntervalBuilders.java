package dev.eddy.exec.eval.predicate;

import dev.eddy.encodings.predicate.BytesRange;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.RowPredicate;
import dev.eddy.encodings.predicate.WideRange;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.term.Comparison;
import java.math.BigInteger;

/// Builds the predicates of intervals.
///
/// An interval with a null bound is never true. Its negation is true outside its other bounds.
public final class IntervalBuilders {
  private IntervalBuilders() {}

  public static PredicateBuilder of(Type type, MemoryAccount memory) {
    if (type.shape() == Shape.VIEWS) {
      return new OfBytes(memory);
    }
    return type.isFloat()
        ? new OfFloats(type.width())
        : type.width() > 8 ? new OfWide(type, memory) : new OfIntegers(type);
  }

  private static boolean limitsBelow(Comparison comparison) {
    return comparison != Comparison.LT && comparison != Comparison.LE;
  }

  private static boolean limitsAbove(Comparison comparison) {
    return comparison != Comparison.GT && comparison != Comparison.GE;
  }

  /// Keeps the least and the greatest stored integer that pass, which may be beyond the type.
  private abstract static class OfExact implements PredicateBuilder {
    private static final MutableInteger ONE = new MutableInteger(BigInteger.ONE);
    private static final MutableInteger MINUS_ONE = new MutableInteger(BigInteger.ONE.negate());

    final MutableInteger low = new MutableInteger();
    final MutableInteger high = new MutableInteger();
    private final MutableInteger floor = new MutableInteger();
    private final MutableInteger bound = new MutableInteger();
    private final MutableInteger least;
    private final MutableInteger greatest;
    private final FixedPoint fixedPoint;

    OfExact(Type type) {
      fixedPoint = new FixedPoint(type);
      // All that the width can store, so that a value beyond its type's digits still has its place.
      boolean signed = !type.isUnsigned() && type.shape() != Shape.BITS;
      BigInteger limit = BigInteger.ONE.shiftLeft(Keys.bits(type) - (signed ? 1 : 0));
      least = new MutableInteger(signed ? limit.negate() : BigInteger.ZERO);
      greatest = new MutableInteger(limit.subtract(BigInteger.ONE));
    }

    @Override
    public final void start() {
      low.set(least);
      high.set(greatest);
    }

    @Override
    public final void add(Comparison comparison, Scalar value, Scratch scratch) {
      boolean exact = value.floor(fixedPoint, floor);
      if (limitsBelow(comparison)) {
        bound.set(floor);
        if (!exact || comparison == Comparison.GT) {
          bound.add(ONE);
        }
        if (bound.compare(low) > 0) {
          low.set(bound);
        }
      }
      if (limitsAbove(comparison)) {
        if (exact && comparison == Comparison.LT) {
          floor.add(MINUS_ONE);
        }
        if (floor.compare(high) < 0) {
          high.set(floor);
        }
      }
    }

    final boolean isEmpty(boolean negated, boolean hadNull) {
      return (hadNull && !negated) || low.compare(high) > 0;
    }
  }

  private static final class OfIntegers extends OfExact {
    private final Range range = new Range();

    OfIntegers(Type type) {
      super(type);
    }

    @Override
    public Predicate predicate() {
      return range;
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      range.set(low.longValue(), high.longValue());
      conclude(range, isEmpty(negated, hadNull), negated);
    }
  }

  private static final class OfWide extends OfExact {
    private final int width;
    private final WideRange range;

    OfWide(Type type, MemoryAccount memory) {
      super(type);
      width = type.width();
      range = new WideRange(memory);
    }

    @Override
    public Predicate predicate() {
      return range;
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      int mark = scratch.mark();
      Span bound = scratch.allocate(width);
      range.setAll();
      low.store(bound, width, 0);
      range.above(bound, true);
      high.store(bound, width, 0);
      range.below(bound, true);
      scratch.rewind(mark);
      conclude(range, isEmpty(negated, hadNull), negated);
    }

    @Override
    public void release() {
      range.release();
    }
  }

  private static final class OfFloats implements PredicateBuilder {
    private final int width;
    private final Range range = new Range();
    private final MutableInteger temporary = new MutableInteger();
    private double low;
    private double high;
    private boolean includeLow;
    private boolean includeHigh;

    OfFloats(int width) {
      this.width = width;
    }

    @Override
    public Predicate predicate() {
      return range;
    }

    @Override
    public void start() {
      low = Double.NEGATIVE_INFINITY;
      high = Double.NaN;
      includeLow = true;
      includeHigh = true;
    }

    @Override
    public void add(Comparison comparison, Scalar value, Scratch scratch) {
      double written = value.toDouble(temporary);
      // Adding zero merges the two zeros, so that Double.compare gives SQL's order.
      double bound = Doubles.round(written, width) + 0.0;
      // A number too large for the type lies just inside the infinity that it rounds to.
      boolean overflow = Doubles.overflows(written, width);
      int raises = Double.compare(bound, low);
      if (limitsBelow(comparison) && raises >= 0) {
        includeLow =
            (overflow ? bound > 0 : comparison != Comparison.GT) && (raises > 0 || includeLow);
        low = bound;
      }
      int lowers = Double.compare(high, bound);
      if (limitsAbove(comparison) && lowers >= 0) {
        includeHigh =
            (overflow ? bound < 0 : comparison != Comparison.LT) && (lowers > 0 || includeHigh);
        high = bound;
      }
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      conclude(
          range.setFloats(width, low, includeLow, high, includeHigh), hadNull && !negated, negated);
    }
  }

  private static final class OfBytes implements PredicateBuilder {
    private final BytesRange range;

    OfBytes(MemoryAccount memory) {
      range = new BytesRange(memory);
    }

    @Override
    public Predicate predicate() {
      return range;
    }

    @Override
    public void start() {
      range.setAll();
    }

    @Override
    public void add(Comparison comparison, Scalar value, Scratch scratch) {
      Span bound = value.bytes(scratch);
      if (limitsBelow(comparison)) {
        range.above(bound, comparison != Comparison.GT);
      }
      if (limitsAbove(comparison)) {
        range.below(bound, comparison != Comparison.LT);
      }
    }

    @Override
    public void finish(boolean negated, boolean hadNull, Scratch scratch) {
      conclude(range, hadNull && !negated, negated);
    }

    @Override
    public void release() {
      range.release();
    }
  }

  private static void conclude(Range range, boolean empty, boolean negated) {
    Range passing = empty ? range.setEmpty() : range;
    if (negated) {
      passing.negate();
    }
  }

  private static void conclude(RowPredicate predicate, boolean empty, boolean negated) {
    if (empty) {
      predicate.setEmpty();
    }
    if (negated) {
      predicate.negate();
    }
  }
}
