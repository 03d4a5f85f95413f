package dev.eddy.exec.scan;

import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Selection;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import java.util.List;

/// Copies listed rows of each column in turn, so that it visits each segment once however the other
/// columns are cut. It does no IO. One thread at a time.
public final class Gather {
  /// Bounds the work of a step.
  private static final int MAX_PIECES = 128;

  private final ScanContext context;
  private final TableInput input;
  private final ColumnNode<PartList>[] columns;
  private final VectorBuilder[] values;
  private final Selection selection = new Selection();

  /// The first [#wantedCount] are the columns to copy.
  private final int[] wanted;

  private int wantedCount;

  /// Ascending i64 row numbers, without repeats.
  private Span rows = new Span();

  private int count;

  /// The next value to copy, counting through one column after another.
  private long position;

  /// Where each of the pieces that have been asked for ends, as a position.
  private final long[] pieceEnds = new long[MAX_PIECES];

  private int pieces;

  public Gather(List<PlanNode> plans, TableInput input, ScanContext context) {
    this.context = context;
    this.input = input;
    columns = new NodeBuilder(context).forTable(plans);
    wanted = new int[columns.length];
    values = new VectorBuilder[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = context.resources().newBuilder(plans.get(i).type());
    }
  }

  /// Borrows `count` row numbers that ascend. No column is wanted yet.
  public void start(Span rows, int count) {
    this.rows = rows;
    this.count = count;
    position = 0;
    pieces = 0;
    wantedCount = 0;
    context.pins().clear();
  }

  /// Has it copy a column. Call this before the first step.
  public void want(int column) {
    wanted[wantedCount++] = column;
    values[column].clear();
  }

  /// A value for each row, once a step has FINISHED.
  public VectorBuilder column(int index) {
    return values[index];
  }

  private long total() {
    return (long) count * wantedCount;
  }

  /// Answers PROGRESS, WAITING or FINISHED.
  public Step step() {
    context.workspace().prefetcher().invite();
    try {
      if (!askForPieces()) {
        return Step.WAITING;
      }
    } finally {
      context.workspace().prefetcher().flush();
    }
    for (int piece = 0; piece < pieces; piece++) {
      copy(pieceEnds[piece]);
    }
    pieces = 0;
    context.pins().clear();
    return position == total() ? Step.FINISHED : Step.PROGRESS;
  }

  /// Lets go of every segment.
  public void stop() {
    context.pins().clear();
  }

  /// Pieces are cut afresh after each wait, since a boundary is only sure once its piece is here.
  private boolean askForPieces() {
    long end = pieces == 0 ? total() : pieceEnds[pieces - 1];
    boolean ready = true;
    boolean full = false;
    pieces = 0;
    for (long at = position; at < end && pieces < MAX_PIECES && !full; ) {
      long held = context.pins().heldBytes();
      int mark = context.scratch().mark();
      long cut = pieceEnd(at);
      context.pins().focus(0, rowAt(at));
      ready &= nodeAt(at).fetch(input.parts(), rowAt(at), distances(at, cut));
      context.scratch().rewind(mark);
      full = context.pins().heldBytes() > Math.max(held, context.settings().readAheadBytes());
      at = cut == at + 1 ? cut : Math.min(cut, pieceEnd(at));
      pieceEnds[pieces++] = at;
    }
    return ready;
  }

  private ColumnNode<PartList> nodeAt(long at) {
    return columns[wanted[(int) (at / count)]];
  }

  private long rowAt(long at) {
    return rows.getLong(8 * (at % count));
  }

  private long pieceEnd(long at) {
    int index = (int) (at % count);
    long row = rowAt(at);
    long span = Math.min(nodeAt(at).boundary(input.parts(), row) - row, Integer.MAX_VALUE);
    return at + LongSort.firstAtLeast(rows, index + 1, count, row + span) - index;
  }

  /// The rows of a piece, counted from its first.
  private Rows distances(long from, long to) {
    int first = (int) (from % count);
    long begin = rowAt(from);
    Rows distances = context.scratch().rows((int) (to - from));
    for (int i = 0; i < distances.count(); i++) {
      distances.set(i, (int) (rows.getLong(8L * (first + i)) - begin));
    }
    return distances;
  }

  private void copy(long end) {
    Scratch scratch = context.scratch();
    int mark = scratch.mark();
    int column = wanted[(int) (position / count)];
    Rows distances = distances(position, end);
    Vector read =
        columns[column].read(input.parts(), rowAt(position), selection.listed(0, distances));
    values[column].append(Vectors.flatten(read, context.workspace()), 0, distances.count());
    scratch.rewind(mark);
    position = end;
  }
}
