package dev.eddy.exec.pipeline;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.Mechanism;
import dev.eddy.exec.Settings;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.Proof;
import dev.eddy.exec.node.RowFilter;
import dev.eddy.io.layout.Layout;
import dev.eddy.plan.QueryPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One worker's filters, in the order that it has measured to be quickest. The order outlasts
/// executions.
final class Conjuncts {
  /// The weight that earlier measurements keep at each new one.
  private static final double MEMORY = 0.9;

  private final RowFilter[] filters;

  /// Those that can fail come last, in the order written, so that the rows they see never vary.
  private final int[] order;

  private final int movable;
  private final boolean prunes;

  /// The conjunct that last ruled rows out.
  private int pruner;

  private final double[] nanos;
  private final double[] removed;

  /// @param extra one more filter, which cannot fail
  Conjuncts(
      List<QueryPlan.Conjunct> conjuncts, @Nullable RowFilter extra, Nodes nodes, Layout root) {
    filters = new RowFilter[conjuncts.size() + (extra == null ? 0 : 1)];
    order = new int[filters.length];
    nanos = new double[filters.length];
    removed = new double[filters.length];
    int placed = 0;
    for (int i = 0; i < conjuncts.size(); i++) {
      filters[i] = RowFilter.build(conjuncts.get(i).filter(), nodes, root);
      if (!conjuncts.get(i).canFail()) {
        order[placed++] = i;
      }
    }
    if (extra != null) {
      filters[conjuncts.size()] = extra;
      order[placed++] = conjuncts.size();
    }
    Settings settings = nodes.worker().settings();
    prunes = settings.uses(Mechanism.PRUNING);
    movable = settings.uses(Mechanism.ORDERING) ? placed : 0;
    for (int i = 0; i < conjuncts.size(); i++) {
      if (conjuncts.get(i).canFail()) {
        order[placed++] = i;
      }
    }
  }

  int count() {
    return filters.length;
  }

  long boundary(long row) {
    long end = Long.MAX_VALUE;
    for (RowFilter filter : filters) {
      end = Math.min(end, filter.boundary(row));
    }
    return end;
  }

  /// Tries the zones with every conjunct, and notes in `settled` those that hold for the whole run.
  /// Returns NONE if the run can be skipped, null if it must wait, and otherwise SOME.
  @Nullable Verdict prove(long generation, long begin, Proof proof, boolean[] settled) {
    boolean waiting = false;
    for (int i = 0; i < filters.length; i++) {
      Verdict verdict = prunes ? filters[i].prove(generation, begin, proof) : Verdict.SOME;
      if (verdict == Verdict.NONE) {
        pruner = i;
        return verdict;
      }
      waiting |= verdict == null;
      settled[i] = verdict == Verdict.ALL;
    }
    return waiting ? null : Verdict.SOME;
  }

  /// Whether the conjunct that has just ruled out the rows before `begin` goes on to rule out more.
  boolean keepsPruning(long generation, long begin, Proof proof) {
    return filters[pruner].prove(generation, begin, proof) == Verdict.NONE;
  }

  /// Chooses the split's next conjunct, or marks it filtered, and returns whether one is ready to
  /// run.
  boolean fetchNext(Split split) {
    for (int i = 0; i < order.length && split.current == Split.NO_CONJUNCT; i++) {
      split.current = split.settled[order[i]] ? Split.NO_CONJUNCT : order[i];
    }
    split.filtered = split.current == Split.NO_CONJUNCT;
    return !split.filtered
        && filters[split.current].fetch(split.generation, split.begin, split.mask);
  }

  /// Runs the conjunct that [#fetchNext] found ready.
  void runNext(Split split) {
    int conjunct = split.current;
    int before = split.mask.count();
    long start = System.nanoTime();
    filters[conjunct].narrow(split.begin, split.mask);
    nanos[conjunct] = MEMORY * nanos[conjunct] + (double) (System.nanoTime() - start + 1);
    int after = split.mask.count();
    removed[conjunct] = MEMORY * removed[conjunct] + (before - after);
    split.settled[conjunct] = true;
    split.current = Split.NO_CONJUNCT;
    split.filtered = after == 0;
    sort();
  }

  /// A conjunct that has never run stays behind those that have.
  private double costPerRowRemoved(int conjunct) {
    return nanos[conjunct] == 0
        ? Double.POSITIVE_INFINITY
        : nanos[conjunct] / (removed[conjunct] + 0.01);
  }

  private void sort() {
    for (int i = 1; i < movable; i++) {
      int moving = order[i];
      int at = i;
      for (; at > 0 && costPerRowRemoved(order[at - 1]) > costPerRowRemoved(moving); at--) {
        order[at] = order[at - 1];
      }
      order[at] = moving;
    }
  }
}
