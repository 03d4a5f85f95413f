package dev.eddy.plan.scan;

import dev.eddy.memory.type.Shape;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.RowIdx;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Plans a scan without looking at any part of its table. One thread at a time.
public final class ScanPlanner {
  private final Relation.Scan scan;
  private final Map<Leaf, ColumnScan> leaves = new LinkedHashMap<>();

  private record Leaf(Term term, boolean presenceOnly) {}

  private ScanPlanner(Relation.Scan scan) {
    this.scan = scan;
  }

  public static ScanPlan plan(Relation.Scan scan) {
    ScanPlanner planner = new ScanPlanner(scan);
    List<ScanPlan.Conjunct> conjuncts = new ArrayList<>();
    for (Term term : scan.conjuncts()) {
      conjuncts.add(new ScanPlan.Conjunct(term, planner.filter(term), Terms.canFail(term)));
    }
    List<PlanNode> columns =
        scan.outputs().stream().map(output -> planner.values(output.term())).toList();
    List<ColumnScan> leaves = List.copyOf(planner.leaves.values());
    Map<Term.Column, PlanNode> sources = new LinkedHashMap<>();
    for (ColumnScan leaf : leaves) {
      sources.computeIfAbsent(Terms.columns(leaf.term()).getFirst(), planner::values);
    }
    scan.sources()
        .forEach((column, path) -> {
          if (path.equals(ColumnPath.ROW_INDEX)) {
            sources.put(column, new RowIdx());
          }
        });
    return new ScanPlan(List.copyOf(conjuncts), columns, leaves, sources);
  }

  /// The plan that yields the values of `term`. A term of one stored column is left to each file,
  /// which may run it on a dictionary.
  private PlanNode values(Term term) {
    List<Term.Column> columns = Terms.columns(term);
    if (columns.size() == 1 && !scan.source(columns.getFirst()).equals(ColumnPath.ROW_INDEX)) {
      return leaf(columns.getFirst(), term, false);
    }
    return term instanceof Term.Column
        ? new RowIdx()
        : new Eval(term, columns.stream().map(this::values).toList());
  }

  private ColumnScan leaf(Term.Column column, Term term, boolean presenceOnly) {
    return leaves.computeIfAbsent(
        new Leaf(term, presenceOnly), _ -> new ColumnScan(scan.source(column), term, presenceOnly));
  }

  /// The filter that keeps the rows where `term` is true.
  private Filter filter(Term term) {
    if (term instanceof Term.Test test) {
      return new Filter.Match(test, values(test.column()));
    }
    if (term instanceof Term.IsNull isNull && isNull.operand() instanceof Term.Column column) {
      Filter.Match present =
          new Filter.Match(
              null,
              column.type().shape() == Shape.STRUCT ? leaf(column, column, true) : values(column));
      return isNull.negated() ? present : new Filter.Except(present);
    }
    if (term instanceof Term.And and) {
      return new Filter.AllOf(filters(and.operands()));
    }
    return term instanceof Term.Or or
        ? new Filter.AnyOf(filters(or.operands()))
        : new Filter.IsTrue(term, values(term));
  }

  private List<Filter> filters(List<Term> terms) {
    return terms.stream().map(this::filter).toList();
  }
}
