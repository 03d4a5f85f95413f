package dev.eddy.exec.scan;

import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.context.Settings;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.filter.RowFilter;
import dev.eddy.exec.scan.filter.WorkBudget;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.PartList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One scan's filters, in the order that it has measured to be quickest. The order outlasts
/// executions.
final class Conjuncts {
  /// The weight that earlier measurements keep at each new one.
  private static final double MEMORY = 0.9;

  private final ScanContext context;
  private final TableInput input;
  private final RowFilter[] filters;
  private final RowFilter[] readers;

  /// Those that can fail come last, in the order written, so that the rows they see never vary.
  private final int[] order;

  private final int movable;
  private final boolean prunes;

  /// Whether one test could open a file that another would rule out unopened.
  private final boolean screens;

  private final Proof screening = new Proof();

  /// The conjunct that last ruled rows out.
  private int pruner;

  /// The conjunct that has begun on a split and not ended, if any, and what it has cost so far.
  private int unfinished = Split.NO_CONJUNCT;

  private int rowsBefore;
  private long nanosSoFar;

  private final double[] nanos;
  private final double[] removed;

  /// @param extra more filters, which cannot fail
  Conjuncts(
      List<ScanPlan.Conjunct> conjuncts,
      List<RowFilter> extra,
      NodeBuilder nodes,
      TableInput input,
      WorkBudget budget) {
    context = nodes.context();
    this.input = input;
    filters = new RowFilter[conjuncts.size() + extra.size()];
    order = new int[filters.length];
    nanos = new double[filters.length];
    removed = new double[filters.length];
    int placed = 0;
    for (int i = 0; i < conjuncts.size(); i++) {
      filters[i] = RowFilter.build(conjuncts.get(i).filter(), nodes, budget);
      if (!conjuncts.get(i).canFail()) {
        order[placed++] = i;
      }
    }
    for (int i = conjuncts.size(); i < filters.length; i++) {
      filters[i] = extra.get(i - conjuncts.size());
      order[placed++] = i;
    }
    readers = RowFilter.distinctReaders(filters);
    screens = filters.length > 1 || (filters.length == 1 && filters[0].isCompound());
    Settings settings = context.settings();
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
    for (RowFilter reader : readers) {
      end = Math.min(end, reader.boundary(input.parts(), row));
    }
    return end;
  }

  /// Tries the zones with every conjunct, and notes in `settled` those that hold for the whole run.
  /// Returns NONE if the run can be skipped, null if it must wait, and otherwise SOME.
  @Nullable Verdict prove(long generation, long begin, Proof proof, boolean[] settled) {
    PartList parts = input.parts();
    if (prunes && screens && parts.opensLazily() && screen(parts, generation, begin, proof)) {
      return Verdict.NONE;
    }
    context.leaveFilesClosed(false);
    boolean waiting = false;
    for (int i = 0; i < filters.length; i++) {
      Verdict verdict = prunes ? filters[i].prove(parts, generation, begin, proof) : Verdict.SOME;
      if (verdict == Verdict.NONE) {
        pruner = i;
        return verdict;
      }
      waiting |= verdict == null;
      settled[i] = verdict == Verdict.ALL;
    }
    return waiting ? null : Verdict.SOME;
  }

  /// Tries every conjunct on what is known of files without opening them, and returns whether one
  /// rules the run out.
  private boolean screen(PartList parts, long generation, long begin, Proof proof) {
    context.leaveFilesClosed(true);
    long undecided = proof.rows();
    for (int i = 0; i < filters.length; i++) {
      int next = (pruner + i) % filters.length;
      screening.start(proof.rows(), proof.isBackward());
      if (filters[next].prove(parts, generation, begin, screening) == Verdict.NONE) {
        pruner = next;
        proof.shortenTo(screening.rows());
        return true;
      }
      undecided = Math.min(undecided, screening.rows());
    }
    proof.shortenTo(undecided);
    return false;
  }

  /// Whether the conjunct that has just ruled out the rows before `begin` goes on to rule out more.
  boolean keepsPruning(long generation, long begin, Proof proof) {
    PartList parts = input.parts();
    context.leaveFilesClosed(screens && parts.opensLazily());
    return filters[pruner].prove(parts, generation, begin, proof) == Verdict.NONE;
  }

  /// Chooses the split's next conjunct, or marks it filtered, and returns whether one is ready to
  /// run.
  boolean fetchNext(Split split) {
    for (int i = 0; i < order.length && split.current == Split.NO_CONJUNCT; i++) {
      split.current = split.settled[order[i]] ? Split.NO_CONJUNCT : order[i];
    }
    split.filtered = split.current == Split.NO_CONJUNCT;
    return !split.filtered
        && filters[split.current].fetch(input.parts(), split.generation, split.begin, split.mask);
  }

  /// Asks for the segments of every conjunct that is left, without waiting to learn which of them
  /// will be needed.
  void fetchAll(Split split) {
    for (int i = 0; i < filters.length && !isUnfinished(); i++) {
      if (!split.settled[i]) {
        filters[i].fetch(input.parts(), split.generation, split.begin, split.mask);
      }
    }
  }

  /// Whether [#runNext] last returned false.
  boolean isUnfinished() {
    return unfinished != Split.NO_CONJUNCT;
  }

  /// Forgets a conjunct that did not end.
  void abandon() {
    if (isUnfinished()) {
      filters[unfinished].abandon();
      unfinished = Split.NO_CONJUNCT;
    }
  }

  /// Runs the conjunct that [#fetchNext] found ready. Returns false if the step's budget ran out
  /// first. The next call must then be for the same split.
  boolean runNext(Split split) {
    int conjunct = split.current;
    if (!isUnfinished()) {
      unfinished = conjunct;
      rowsBefore = split.mask.count();
      nanosSoFar = 1;
    }
    long start = System.nanoTime();
    boolean ended = filters[conjunct].narrow(input.parts(), split.begin, split.mask);
    nanosSoFar += System.nanoTime() - start;
    if (!ended) {
      return false;
    }
    unfinished = Split.NO_CONJUNCT;
    nanos[conjunct] = MEMORY * nanos[conjunct] + (double) nanosSoFar;
    int after = split.mask.count();
    removed[conjunct] = MEMORY * removed[conjunct] + (rowsBefore - after);
    split.settled[conjunct] = true;
    split.current = Split.NO_CONJUNCT;
    split.filtered = after == 0;
    sort();
    return true;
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
