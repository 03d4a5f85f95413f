package dev.eddy.plan.scan;

import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.Map;

/// How to filter and read the rows of a [Relation.Scan], in any version of its table. Immutable.
///
/// @param conjuncts in the order written
/// @param columns one for each output of the scan
/// @param columnScans the leaves of both
/// @param sources each column that the scan reads, as it is stored, for a fetch of a few rows
public record ScanPlan(
    List<Conjunct> conjuncts,
    List<PlanNode> columns,
    List<ColumnScan> columnScans,
    Map<Term.Column, PlanNode> sources) {
  /// One of the conditions that a row must meet.
  ///
  /// @param canFail whether it must see only rows that the conjuncts written before it have kept
  public record Conjunct(Term term, Filter filter, boolean canFail) {}

  /// The leaves that a fetch reads.
  public List<ColumnScan> sourceScans() {
    return sources.values().stream()
        .filter(ColumnScan.class::isInstance)
        .map(ColumnScan.class::cast)
        .toList();
  }
}
