package dev.eddy.plan;

import dev.eddy.memory.type.Fields;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import java.util.List;

/// The root of a plan: a filter and a projection over one file's layout. Immutable.
///
/// @param conjuncts in the order written
/// @param columns one for each field of `schema`
public record QueryPlan(List<Conjunct> conjuncts, Fields schema, List<PlanNode> columns) {
  /// One of the conditions that a row must meet.
  ///
  /// @param canFail whether it must see only rows that the conjuncts written before it have kept
  public record Conjunct(Term term, Filter filter, boolean canFail) {}
}
