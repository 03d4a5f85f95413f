package dev.eddy.plan.bind;

import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// A bound expression, in a place where an interval may stand. No column type holds an interval, so
/// one is never a term: whatever takes it turns it into numbers.
sealed interface Operand {
  record Value(Term term) implements Operand {}

  /// An interval of `count` times `unit`.
  ///
  /// @param count an i64, or null for a literal, which is just `unit`
  /// @param isDifference whether it is one timestamp minus another, in microseconds
  record Length(Interval unit, @Nullable Term count, boolean isDifference) implements Operand {}
}
