package dev.eddy.exec.pipeline;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.Worker;
import dev.eddy.exec.node.Node;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.Selection;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.plan.node.PlanNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the selected columns for the rows that a split has kept, a batch at a time.
final class Projection {
  /// For up to this many rows of a split, parts of segments may do.
  private static final int FEW_ROWS = 128;

  private final Worker worker;
  private final Layout root;
  private final Node[] columns;
  private final Selection selection = new Selection();
  private final Chunk chunk;

  /// Whether rows that were not kept may be read too, so that no part of a segment will do.
  private boolean readsGaps;

  // Within the split being read: the rows already given out, and the end of the current piece.
  private int done;
  private int pieceEnd;

  Projection(List<PlanNode> columns, Nodes nodes, Layout root, Worker worker) {
    this.worker = worker;
    this.root = root;
    this.columns = nodes.build(columns);
    chunk = new Chunk(columns.size());
  }

  /// See [Selection#feedAggregate].
  void feedAggregate(boolean gaps) {
    selection.feedAggregate(gaps);
    readsGaps = gaps;
  }

  long boundary(long row) {
    long end = root.rowCount();
    for (Node column : columns) {
      end = Math.min(end, column.boundary(root, row));
    }
    return end;
  }

  private int pieceEnd(Split split, int at) {
    return (int) Math.min(split.mask.length(), boundary(split.begin + at) - split.begin);
  }

  /// Pins the segments that hold a kept row, and returns whether they have all arrived.
  boolean fetch(Split split) {
    Mask mask = split.mask;
    int kept = mask.count();
    boolean few = kept <= FEW_ROWS && !readsGaps;
    boolean ready = true;
    for (int at = mask.nextSet(0); at < mask.length(); at = mask.nextSet(pieceEnd(split, at))) {
      worker.cache().focus(split.generation, split.begin + at);
      int mark = worker.scratch().mark();
      Rows only = few ? worker.scratch().rows(kept) : null;
      if (only != null) {
        mask.list(at, mask.length(), only);
      }
      for (Node column : columns) {
        ready &= column.fetch(root, split.begin + at, only);
      }
      worker.scratch().rewind(mark);
    }
    return ready;
  }

  /// Prepares to read another split from its start.
  void rewind() {
    done = 0;
    pieceEnd = 0;
  }

  /// The split's next batch, or null after its last.
  @Nullable Chunk next(Split split) {
    int first = split.mask.nextSet(done);
    if (first == split.mask.length()) {
      return null;
    }
    if (first >= pieceEnd) {
      done = first;
      pieceEnd = pieceEnd(split, first);
    }
    selection.cut(split.mask, done, first, pieceEnd, split.begin, worker);
    done = selection.start() + selection.span();
    return read(split);
  }

  /// As [#next], from the split's last row to its first. It clears the bits of the rows given out.
  @Nullable Chunk previous(Split split) {
    int end = split.mask.previousSet(split.mask.length()) + 1;
    if (end == 0) {
      return null;
    }
    int first = split.mask.nextSet(Math.max(0, end - worker.settings().batchRows()));
    for (int next = pieceEnd(split, first); next < end; next = pieceEnd(split, first)) {
      first = split.mask.nextSet(next);
    }
    Rows ascending = worker.scratch().rows(end - first);
    split.mask.list(first, end, ascending);
    split.mask.fill(first, end, false);
    selection.listed(first, ascending);
    read(split);
    int count = ascending.count();
    if (count > 1) {
      Rows flipped = worker.scratch().rows(count);
      Rows descending = worker.scratch().rows(count);
      for (int i = 0; i < count; i++) {
        flipped.set(i, count - 1 - i);
        descending.set(i, ascending.get(count - 1 - i));
      }
      Workspace w = worker.workspace();
      for (int i = 0; i < columns.length; i++) {
        chunk.setColumn(i, Vectors.take(Vectors.flatten(chunk.column(i), w), flipped, w));
      }
      chunk.setRows(count, split.begin + first, descending);
    }
    return chunk;
  }

  private Chunk read(Split split) {
    long begin = split.begin + selection.start();
    for (int i = 0; i < columns.length; i++) {
      chunk.setColumn(i, columns[i].read(root, begin, selection));
    }
    chunk.setRows(selection.count(), begin, selection.rows());
    chunk.setLive(selection.live());
    return chunk;
  }
}
