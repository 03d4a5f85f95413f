package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.memory.Mask;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Drops the rows that lie beyond a [RuntimeBound]. Until there is one, it passes every row.
public final class BoundFilter extends RowFilter {
  private final RuntimeBound bound;
  private final MatchFilter match;

  public BoundFilter(RuntimeBound bound, PlanNode column, NodeBuilder nodes, WorkBudget budget) {
    super(1);
    this.bound = bound;
    NodeBuilder varying = nodes.forPredicate(NodeBuilder.Variation.ALWAYS);
    match = new MatchFilter(varying, column, 1, budget, _ -> bound.predicate());
  }

  @Override
  void addReaders(Map<PlanNode, RowFilter> readers) {
    match.addReaders(readers);
  }

  @Override
  public long boundary(PartList parts, long row) {
    return match.boundary(parts, row);
  }

  @Override
  public @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof) {
    Verdict verdict = bound.isSet() ? match.prove(parts, generation, begin, proof) : Verdict.SOME;
    // The bound may have moved by the time that these rows are filtered.
    return verdict == Verdict.ALL ? Verdict.SOME : verdict;
  }

  @Override
  public boolean fetch(PartList parts, long generation, long begin, Mask mask) {
    return match.fetch(parts, generation, begin, mask);
  }

  @Override
  public boolean narrow(PartList parts, long begin, Mask mask) {
    return !bound.isSet() || match.narrow(parts, begin, mask);
  }

  @Override
  public void abandon() {
    match.abandon();
  }
}
