package dev.eddy.exec.node;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.Mechanism;
import dev.eddy.exec.Worker;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.node.PlanNode;
import org.jspecify.annotations.Nullable;

/// Sends one predicate down one column's nodes, a piece at a time.
final class MatchFilter extends RowFilter {
  private final Worker worker;
  private final Node input;
  private final Layout root;
  private final @Nullable Predicate fixed;
  private final @Nullable PreparedPredicate criterion;

  /// Null unless [Mechanism#MATCHING] is off.
  private final @Nullable Selection decoded;

  /// Exactly one of `fixed` and `criterion` is given.
  MatchFilter(
      Nodes nodes,
      PlanNode input,
      Layout root,
      @Nullable Predicate fixed,
      @Nullable PreparedPredicate criterion) {
    this.worker = nodes.worker();
    this.input = nodes.build(input);
    this.root = root;
    this.fixed = fixed;
    this.criterion = criterion;
    decoded = worker.settings().uses(Mechanism.MATCHING) ? null : new Selection();
  }

  private Predicate predicate() {
    return fixed != null ? fixed : requireNonNull(criterion).predicate(worker.workspace());
  }

  @Override
  public long boundary(long row) {
    return input.boundary(root, row);
  }

  @Override
  public @Nullable Verdict prove(long generation, long begin, Proof proof) {
    Predicate predicate = predicate();
    if (predicate instanceof Range range && range.isEmpty()) {
      return Verdict.NONE;
    }
    worker.cache().focus(generation, begin);
    return input.prove(root, predicate, begin, proof);
  }

  private int pieceEnd(long begin, int at, Mask mask) {
    return (int) Math.min(mask.length(), boundary(begin + at) - begin);
  }

  @Override
  public boolean fetch(long generation, long begin, Mask mask) {
    boolean ready = true;
    for (int at = mask.nextSet(0);
        at < mask.length();
        at = mask.nextSet(pieceEnd(begin, at, mask))) {
      worker.cache().focus(generation, begin + at);
      ready &= input.fetch(root, begin + at);
    }
    return ready;
  }

  private void decodeAndTest(Selection rows, Predicate predicate, long begin, Mask mask) {
    Workspace w = worker.workspace();
    for (int at = 0, count; at < mask.length(); at += count) {
      count = Math.min(worker.settings().batchRows(), mask.length() - at);
      int mark = w.scratch().mark();
      Mask part = w.scratch().copy(mask, at, count);
      predicate.test(Vectors.flatten(input.read(root, begin + at, rows.all(0, count)), w), part, w);
      mask.and(at, part, 0, count);
      w.scratch().rewind(mark);
    }
  }

  @Override
  public void narrow(long begin, Mask mask) {
    Predicate predicate = predicate();
    Scratch scratch = worker.scratch();
    for (int at = 0, end; at < mask.length(); at = end) {
      end = pieceEnd(begin, at, mask);
      if (mask.nextSet(at, end) < end) {
        int mark = scratch.mark();
        Mask piece = end - at == mask.length() ? mask : scratch.copy(mask, at, end - at);
        if (decoded == null) {
          input.match(root, predicate, begin + at, piece);
        } else {
          decodeAndTest(decoded, predicate, begin + at, piece);
        }
        if (piece != mask) {
          mask.and(at, piece, 0, end - at);
        }
        scratch.rewind(mark);
      }
    }
  }
}
