package dev.eddy.exec.scan;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Selection;
import dev.eddy.exec.scan.filter.WorkBudget;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the selected columns for the rows that a split has kept, a batch at a time.
final class Projection {
  /// For up to this many rows of a split, parts of segments may do.
  private static final int FEW_ROWS = 128;

  private final ScanContext context;
  private final TableInput input;
  private final ColumnNode<PartList>[] columns;
  private final Selection selection = new Selection();
  private final Chunk chunk;

  /// Whether rows that were not kept may be read too, so that no part of a segment will do.
  private final boolean readsGaps;

  private final int mostRows;

  // Within the split being read: the rows already given out, and the end of the current piece.
  private int done;
  private int pieceEnd;

  Projection(List<PlanNode> columns, NodeBuilder nodes, TableInput input, ScanHints hints) {
    context = nodes.context();
    this.input = input;
    this.columns = nodes.forTable(columns);
    chunk = new Chunk(columns.size());
    if (hints.keepsRuns()) {
      selection.feedAggregate(hints.allowsGaps());
    }
    readsGaps = hints.allowsGaps();
    mostRows =
        Math.min(context.settings().batchRows(), rowsPerStep(columns.size(), hints.weight()));
    selection.limitRows(mostRows);
  }

  /// The rows that one step has time for. Many plain columns still get whole blocks, since decoding
  /// part of one costs as much.
  private static int rowsPerStep(int columns, int weight) {
    int work = 2 * WorkBudget.PER_STEP;
    int decoded = Math.max(FastLanes.BLOCK, work / Math.max(columns, 1));
    int computed = Math.max(Long.SIZE, work / Math.max(weight, 1));
    return Integer.highestOneBit(Math.min(decoded, computed));
  }

  long boundary(long row) {
    PartList parts = input.parts();
    long end = parts.rowCount();
    for (ColumnNode<PartList> column : columns) {
      end = Math.min(end, column.boundary(parts, row));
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
      context.pins().focus(split.generation, split.begin + at);
      int mark = context.scratch().mark();
      Rows only = few ? context.scratch().rows(kept) : null;
      if (only != null) {
        mask.list(at, mask.length(), only);
      }
      context.workspace().prefetcher().invite();
      try {
        for (ColumnNode<PartList> column : columns) {
          ready &= column.fetch(input.parts(), split.begin + at, only);
        }
      } finally {
        context.workspace().prefetcher().flush();
      }
      context.scratch().rewind(mark);
    }
    return ready;
  }

  /// Prepares to read another split from its start.
  void rewind() {
    done = 0;
    pieceEnd = 0;
  }

  /// Clears the bits of the rows that [#next] has given out, so that their segments are not needed.
  void dropRowsGiven(Split split) {
    split.mask.fill(0, done, false);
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
    selection.cut(split.mask, done, first, pieceEnd, split.begin, context);
    done = selection.start() + selection.span();
    return read(split);
  }

  /// As [#next], from the split's last row to its first. It clears the bits of the rows given out.
  @Nullable Chunk previous(Split split) {
    int end = split.mask.previousSet(split.mask.length()) + 1;
    if (end == 0) {
      return null;
    }
    int first = split.mask.nextSet(Math.max(0, end - mostRows));
    for (int next = pieceEnd(split, first); next < end; next = pieceEnd(split, first)) {
      first = split.mask.nextSet(next);
    }
    Rows ascending = context.scratch().rows(end - first);
    split.mask.list(first, end, ascending);
    split.mask.fill(first, end, false);
    selection.listed(first, ascending);
    read(split);
    int count = ascending.count();
    if (count > 1) {
      Rows flipped = context.scratch().rows(count);
      Rows descending = context.scratch().rows(count);
      for (int i = 0; i < count; i++) {
        flipped.set(i, count - 1 - i);
        descending.set(i, ascending.get(count - 1 - i));
      }
      Workspace w = context.workspace();
      for (int i = 0; i < columns.length; i++) {
        chunk.setColumn(i, Vectors.take(Vectors.flatten(chunk.column(i), w), flipped, w));
      }
      chunk.setRows(count, split.begin + first, descending);
    }
    return chunk;
  }

  private Chunk read(Split split) {
    long begin = split.begin + selection.start();
    context.decoded().open();
    try {
      for (int i = 0; i < columns.length; i++) {
        chunk.setColumn(i, columns[i].read(input.parts(), begin, selection));
      }
    } finally {
      context.decoded().close();
    }
    chunk.setRows(selection.count(), begin, selection.rows());
    chunk.setLive(selection.live());
    return chunk;
  }
}
