package dev.eddy.exec.scan.filter;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.Mask;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs a [JoinFilter] in one scan. Where it lets most rows through it rests, and only prunes
/// zones.
public final class RuntimeFilter extends RowFilter {
  private static final int SAMPLE_ROWS = 1 << 14;
  private static final double USEFUL_SHARE = 0.6;

  /// It rests for so many times the rows of the table that it has just tested.
  private static final int REST = 16;

  private final ScanContext context;
  private final Function<Workspace, @Nullable Predicate> predicates;
  private final MatchFilter match;

  private long execution = -1;
  private @Nullable Predicate predicate;

  // Since it last decided: the table's rows, those that it has tested, and those that passed.
  private long spanned;
  private long tested;
  private long passed;
  private long restsUntil;

  public RuntimeFilter(JoinFilter filter, PlanNode column, NodeBuilder nodes, WorkBudget budget) {
    super(1);
    context = nodes.context();
    predicates = filter.newPredicates(column.type(), context.resources());
    NodeBuilder varying = nodes.forPredicate(NodeBuilder.Variation.WITH_EXECUTIONS);
    match = new MatchFilter(varying, column, 1, budget, _ -> requireNonNull(predicate));
  }

  private boolean isActive() {
    if (execution != context.parameters().executions()) {
      int mark = context.scratch().mark();
      predicate = predicates.apply(context.workspace());
      context.scratch().rewind(mark);
      execution = context.parameters().executions();
      restsUntil = 0;
      forgetSample();
    }
    return predicate != null;
  }

  private void forgetSample() {
    spanned = 0;
    tested = 0;
    passed = 0;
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
    Verdict verdict = isActive() ? match.prove(parts, generation, begin, proof) : Verdict.ALL;
    return verdict == Verdict.SOME && begin < restsUntil ? Verdict.ALL : verdict;
  }

  @Override
  public boolean fetch(PartList parts, long generation, long begin, Mask mask) {
    return !isActive() || match.fetch(parts, generation, begin, mask);
  }

  @Override
  public boolean narrow(PartList parts, long begin, Mask mask) {
    if (!isActive() || begin < restsUntil) {
      return true;
    }
    spanned += mask.length();
    tested += mask.count();
    boolean ended = match.narrow(parts, begin, mask);
    passed += mask.count();
    if (tested >= SAMPLE_ROWS) {
      restsUntil = (double) passed > USEFUL_SHARE * (double) tested ? begin + REST * spanned : 0;
      forgetSample();
    }
    return ended;
  }

  @Override
  public void abandon() {
    match.abandon();
  }
}
