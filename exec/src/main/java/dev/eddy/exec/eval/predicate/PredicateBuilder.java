package dev.eddy.exec.eval.predicate;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.term.Comparison;

/// Fills in one predicate, again and again, from the constants of a condition.
public interface PredicateBuilder {
  Predicate predicate();

  void start();

  /// Takes a constant that is not null, and need not outlive the call.
  void add(Comparison comparison, Scalar value, Scratch scratch);

  /// @param hadNull whether a null constant was left out, which makes its own comparison unknown
  void finish(boolean negated, boolean hadNull, Scratch scratch);

  /// Frees any off-heap memory. The builder can be started again.
  default void release() {}
}
