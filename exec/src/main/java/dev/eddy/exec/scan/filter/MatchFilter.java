package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Selection;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Sends one predicate down one column's nodes, a piece at a time.
final class MatchFilter extends RowFilter {
  private final ScanContext context;
  private final ColumnNode<PartList> input;
  private final PlanNode plan;
  private final WorkBudget budget;
  private final Function<Workspace, Predicate> predicates;

  /// Null unless [Mechanism#MATCHING] is off.
  private final @Nullable Selection decoded;

  /// The rows that a filter which yields tests at a time.
  private final int sliceRows;

  /// The rows of the mask that an unfinished [#narrow] has dealt with.
  private int done;

  /// @param predicates gives the test that is in effect
  MatchFilter(
      NodeBuilder nodes,
      PlanNode input,
      int weight,
      WorkBudget budget,
      Function<Workspace, Predicate> predicates) {
    super(weight);
    this.context = nodes.context();
    this.input = nodes.forTable(input);
    plan = input;
    this.budget = budget;
    sliceRows = Math.max(Long.SIZE, Integer.highestOneBit(WorkBudget.PER_STEP / weight));
    this.predicates = predicates;
    decoded = context.settings().uses(Mechanism.MATCHING) ? null : new Selection();
  }

  private Predicate predicate() {
    return predicates.apply(context.workspace());
  }

  @Override
  void addReaders(Map<PlanNode, RowFilter> readers) {
    readers.putIfAbsent(plan, this);
  }

  @Override
  public long boundary(PartList parts, long row) {
    return input.boundary(parts, row);
  }

  @Override
  public @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof) {
    Predicate predicate = predicate();
    if (predicate instanceof Range range && range.isEmpty()) {
      return Verdict.NONE;
    }
    budget.spend(WorkBudget.PER_CALL);
    context.pins().focus(generation, begin);
    return input.prove(parts, predicate, begin, proof);
  }

  private int pieceEnd(PartList parts, long begin, int at, Mask mask) {
    return (int) Math.min(mask.length(), boundary(parts, begin + at) - begin);
  }

  @Override
  public boolean fetch(PartList parts, long generation, long begin, Mask mask) {
    boolean ready = true;
    for (int at = mask.nextSet(0);
        at < mask.length();
        at = mask.nextSet(pieceEnd(parts, begin, at, mask))) {
      context.pins().focus(generation, begin + at);
      ready &= input.fetch(parts, begin + at);
    }
    return ready;
  }

  private void decodeAndTest(
      PartList parts, Selection rows, Predicate predicate, long begin, Mask mask) {
    Workspace w = context.workspace();
    for (int at = 0, count; at < mask.length(); at += count) {
      count = Math.min(context.settings().batchRows(), mask.length() - at);
      int mark = w.scratch().mark();
      Mask part = w.scratch().copy(mask, at, count);
      predicate.test(
          Vectors.flatten(input.read(parts, begin + at, rows.all(0, count)), w), part, w);
      mask.and(at, part, 0, count);
      w.scratch().rewind(mark);
    }
  }

  @Override
  public boolean narrow(PartList parts, long begin, Mask mask) {
    Predicate predicate = predicate();
    Scratch scratch = context.scratch();
    int first = done;
    done = 0;
    for (int at = first, end; at < mask.length(); at = end) {
      if (at > first && yields() && budget.isSpent()) {
        done = at;
        return false;
      }
      end = pieceEnd(parts, begin, at, mask);
      end = yields() ? Math.min(end, at + sliceRows) : end;
      budget.spend(WorkBudget.PER_CALL);
      if (mask.nextSet(at, end) < end) {
        budget.spend((long) weight * (end - at));
        int mark = scratch.mark();
        Mask piece = end - at == mask.length() ? mask : scratch.copy(mask, at, end - at);
        if (decoded == null) {
          input.match(parts, predicate, begin + at, piece);
        } else {
          decodeAndTest(parts, decoded, predicate, begin + at, piece);
        }
        if (piece != mask) {
          mask.and(at, piece, 0, end - at);
        }
        scratch.rewind(mark);
      }
    }
    return true;
  }

  @Override
  public void abandon() {
    done = 0;
  }
}
