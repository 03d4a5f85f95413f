package dev.eddy.plan.optimize;

import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnStatistics;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Guesses the share of rows that pass a condition.
final class Selectivity {
  private static final double EQUAL = 0.05;
  private static final double UNEQUAL = 0.4;
  private static final double PATTERN = 0.08;
  private static final double NULL = 0.1;

  /// The values that `IN ?` is taken to have.
  private static final double USUAL_LIST = 16;

  private static final double DAYS_PER_MONTH = 30.4;

  private final Function<Term, @Nullable ColumnStatistics> statistics;

  Selectivity(Function<Term, @Nullable ColumnStatistics> statistics) {
    this.statistics = statistics;
  }

  double ofAll(List<Term> conjuncts) {
    double share = 1;
    for (Term conjunct : conjuncts) {
      share *= of(conjunct);
    }
    return share;
  }

  private double of(Term term) {
    return switch (term) {
      case Term.And and -> ofAll(and.operands());
      case Term.Or or -> Math.min(1, or.operands().stream().mapToDouble(this::of).sum());
      case Term.Not not -> 1 - of(not.operand());
      case Term.IsNull test -> test.negated() ? 1 - NULL : NULL;
      case Term.Like like -> like.negated() ? 1 - PATTERN : PATTERN;
      case Term.Compare compare when compare.comparison() == Comparison.EQ -> EQUAL;
      case Term.Compare compare when compare.comparison() == Comparison.NE -> 1 - EQUAL;
      case Term.Check check -> {
        double share = Math.min(1, of(check.condition(), statistics.apply(check.operand())));
        yield check.condition().negated() ? Math.max(1 - share, EQUAL) : share;
      }
      default -> UNEQUAL;
    };
  }

  private static double of(Condition condition, @Nullable ColumnStatistics column) {
    double one = column == null ? EQUAL : 1 / column.distinct();
    return switch (condition) {
      case Condition.Pattern _ -> PATTERN;
      case Condition.Members(List<Term> members, boolean _) ->
          one * (members.size() == 1 ? USUAL_LIST : members.size());
      case Condition.Interval interval -> ofInterval(interval.bounds(), column, one);
    };
  }

  private static double ofInterval(
      List<Condition.Bound> bounds, @Nullable ColumnStatistics column, double one) {
    double min = column == null ? Double.NaN : column.min();
    double max = column == null ? Double.NaN : column.max();
    double low = min;
    double high = max;
    double share = 1;
    for (Condition.Bound bound : bounds) {
      double value = valueOf(bound.value());
      if (bound.comparison() == Comparison.EQ) {
        return one;
      } else if (!Double.isFinite(value) || !Double.isFinite(max - min) || max == min) {
        share *= UNEQUAL;
      } else if (bound.comparison() == Comparison.LT || bound.comparison() == Comparison.LE) {
        high = Math.min(high, value);
      } else {
        low = Math.max(low, value);
      }
    }
    return Double.isFinite(max - min) && max > min
        ? share * Math.max((high - low) / (max - min), one)
        : share;
  }

  /// About the value of a constant, in the units of [ColumnStatistics]; or NaN.
  static double valueOf(Term term) {
    return switch (term) {
      case Term.Literal(Type _, LiteralValue.Exact(BigDecimal number)) -> number.doubleValue();
      case Term.Cast cast -> valueOf(cast.operand());
      case Term.Arithmetic math when math.operator() == Operator.ADD && !math.type().isTemporal() ->
          valueOf(math.left()) + valueOf(math.right());
      case Term.Arithmetic math
          when math.operator() == Operator.SUBTRACT && !math.left().type().isTemporal() ->
          valueOf(math.left()) - valueOf(math.right());
      case Term.Call call when call.function() instanceof ScalarFunction.DateAdd shift ->
          valueOf(call.operands().getFirst())
              + (shift.subtract() ? -1 : 1) * seconds(shift.interval());
      default -> Double.NaN;
    };
  }

  private static double seconds(Interval interval) {
    return (interval.months() * DAYS_PER_MONTH + interval.days()) * (double) CivilDate.DAY_SECONDS
        + (double) interval.micros() / 1e6;
  }
}
