package dev.eddy.plan.term;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// What a value is tested against, in a normal form that becomes one predicate.
///
/// Its operands use no column: they are literals, parameters, or expressions over those.
public sealed interface Condition {
  boolean negated();

  Condition negate();

  List<Term> operands();

  /// The same condition, with each operand replaced.
  Condition map(UnaryOperator<Term> function);

  /// One comparison with a constant. Never `<>`, which is a negated `=`.
  record Bound(Comparison comparison, Term value) {}

  /// All of the bounds hold.
  record Interval(List<Bound> bounds, boolean negated) implements Condition {
    public Interval {
      bounds = List.copyOf(bounds);
    }

    public static Interval of(Comparison comparison, Term value) {
      boolean negated = comparison == Comparison.NE;
      return new Interval(List.of(new Bound(negated ? Comparison.EQ : comparison, value)), negated);
    }

    @Override
    public Condition negate() {
      Bound first = bounds.getFirst();
      return bounds.size() == 1 && !negated
          ? of(first.comparison().negated(), first.value())
          : new Interval(bounds, !negated);
    }

    @Override
    public List<Term> operands() {
      return bounds.stream().map(Bound::value).toList();
    }

    @Override
    public Condition map(UnaryOperator<Term> function) {
      List<Bound> mapped = new ArrayList<>(bounds.size());
      for (Bound bound : bounds) {
        mapped.add(new Bound(bound.comparison(), function.apply(bound.value())));
      }
      return new Interval(mapped, negated);
    }
  }

  /// The value equals one of the operands, of which a parameter may stand for a list.
  record Members(List<Term> operands, boolean negated) implements Condition {
    public Members {
      operands = List.copyOf(operands);
    }

    @Override
    public Condition negate() {
      return new Members(operands, !negated);
    }

    @Override
    public Condition map(UnaryOperator<Term> function) {
      return new Members(LetBody.map(operands, function), negated);
    }
  }

  /// The text matches a LIKE pattern.
  record Pattern(Term pattern, Matching matching, boolean negated) implements Condition {
    @Override
    public Condition negate() {
      return new Pattern(pattern, matching, !negated);
    }

    @Override
    public List<Term> operands() {
      return List.of(pattern);
    }

    @Override
    public Condition map(UnaryOperator<Term> function) {
      return new Pattern(function.apply(pattern), matching, negated);
    }
  }
}
