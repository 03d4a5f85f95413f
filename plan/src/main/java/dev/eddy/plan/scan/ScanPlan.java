package dev.eddy.plan.scan;

import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import java.util.List;

/// How to filter and read the rows of a [Relation.Scan], in any version of its table. Immutable.
///
/// @param conjuncts in the order written
/// @param columns one for each output of the scan
/// @param columnScans the leaves of both
public record ScanPlan(
    List<Conjunct> conjuncts, List<PlanNode> columns, List<ColumnScan> columnScans) {
  /// One of the conditions that a row must meet.
  ///
  /// @param canFail whether it must see only rows that the conjuncts written before it have kept
  public record Conjunct(Term term, Filter filter, boolean canFail) {}

  /// The filter alone.
  public ScanPlan withoutColumns() {
    return new ScanPlan(conjuncts, List.of(), columnScans);
  }
}
