package dev.eddy.plan.node;

import dev.eddy.plan.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Which rows a conjunct is true for. Negation has been pushed to the leaves, so false and null
/// need not be told apart. Immutable.
public sealed interface Filter {
  /// Tests the values of `input`. The predicate travels down the plan as it runs, so that a zone
  /// map, a dictionary or an encoding can each answer it in its own way.
  ///
  /// @param test what to test for; null keeps every value that is not null
  record Match(Term.@Nullable Test test, PlanNode input) implements Filter {}

  /// Keeps the rows where `input`, which yields the bool `term`, is true.
  record IsTrue(Term term, PlanNode input) implements Filter {}

  record AllOf(List<Filter> parts) implements Filter {}

  record AnyOf(List<Filter> parts) implements Filter {}

  /// Keeps exactly the rows that `filter` drops.
  record Except(Match filter) implements Filter {}
}
