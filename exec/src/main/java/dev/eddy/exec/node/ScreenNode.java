package dev.eddy.exec.node;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Screen;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Proves that no row of some files matches, from their folders and statistics, or else that it has
/// nothing against any of their rows.
final class ScreenNode extends Node {
  private final RowFilter[] filters;
  private final FileGate gate;
  private final Proof own = new Proof();

  /// The filter that last ruled files out, which is tried first.
  private int pruner;

  ScreenNode(Nodes nodes, Screen plan) {
    super(nodes.worker());
    gate = nodes.gate().shut();
    // No filter here looks below the root, which it needs only to hand on.
    Layout root = Layout.ofRows(0);
    filters = new RowFilter[plan.filters().size()];
    Arrays.setAll(
        filters, i -> RowFilter.build(plan.filters().get(i), nodes.leavingFilesClosed(), root));
  }

  @Override
  public Verdict prove(Layout layout, Predicate predicate, long begin, Proof proof) {
    long undecided = proof.rows();
    for (int i = 0; i < filters.length; i++) {
      int next = (pruner + i) % filters.length;
      own.start(proof.rows(), proof.isBackward());
      // These filters pin nothing, so the generation does not matter.
      if (filters[next].prove(0, begin, own) == Verdict.NONE) {
        pruner = next;
        proof.shortenTo(own.rows());
        return Verdict.NONE;
      }
      undecided = Math.min(undecided, own.rows());
    }
    proof.shortenTo(undecided);
    gate.clear(begin);
    return Verdict.ALL;
  }

  @Override
  public long boundary(Layout layout, long row) {
    return layout.rowCount();
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    return true;
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    Scratch scratch = worker.scratch();
    int count = selection.count();
    return scratch.vector(Type.BOOL, count).setBits(scratch.mask(count).fill(true));
  }
}
