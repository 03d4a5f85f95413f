package dev.eddy.exec.pipeline;

import dev.eddy.exec.Worker;
import dev.eddy.exec.node.Node;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.node.Selection;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;

/// Copies listed rows of each column in turn, so that it visits each segment once however the other
/// columns are cut. It does no IO. One thread at a time.
final class Gather {
  /// Bounds the work of a step.
  private static final int MAX_PIECES = 128;

  private final Worker worker;
  private final Layout root;
  private final Node[] columns;
  private final VectorBuilder[] values;
  private final Selection selection = new Selection();

  /// Ascending i64 row numbers, without repeats.
  private Span rows = new Span();

  private int count;

  /// The next value to copy, counting through one column after another.
  private long position;

  /// Where each of the pieces that have been asked for ends, as a position.
  private final long[] pieceEnds = new long[MAX_PIECES];

  private int pieces;

  Gather(QueryPlan plan, Dataset data, Worker worker) {
    this.worker = worker;
    root = data.root();
    columns = new Nodes(worker, data.name()).build(plan.columns());
    values = new VectorBuilder[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = worker.newBuilder(plan.schema().type(i));
    }
  }

  /// Borrows `count` row numbers that ascend.
  void start(Span rows, int count) {
    this.rows = rows;
    this.count = count;
    position = 0;
    pieces = 0;
    worker.cache().clear();
    for (VectorBuilder column : values) {
      column.clear();
    }
  }

  /// A value for each row, once a step has FINISHED.
  VectorBuilder column(int index) {
    return values[index];
  }

  private long total() {
    return (long) count * columns.length;
  }

  Step step() {
    if (!askForPieces()) {
      return Step.WAITING;
    }
    for (int piece = 0; piece < pieces; piece++) {
      copy(pieceEnds[piece]);
    }
    pieces = 0;
    worker.cache().clear();
    return position == total() ? Step.FINISHED : Step.PROGRESS;
  }

  /// Pieces are cut afresh after each wait, since a boundary is only sure once its piece is here.
  private boolean askForPieces() {
    long end = pieces == 0 ? total() : pieceEnds[pieces - 1];
    boolean ready = true;
    boolean full = false;
    pieces = 0;
    for (long at = position; at < end && pieces < MAX_PIECES && !full; ) {
      long held = worker.cache().heldBytes();
      int mark = worker.scratch().mark();
      long cut = pieceEnd(at);
      worker.cache().focus(0, rowAt(at));
      ready &= nodeAt(at).fetch(root, rowAt(at), distances(at, cut));
      worker.scratch().rewind(mark);
      full = worker.cache().heldBytes() > Math.max(held, worker.settings().readAheadBytes());
      at = cut == at + 1 ? cut : Math.min(cut, pieceEnd(at));
      pieceEnds[pieces++] = at;
    }
    return ready;
  }

  private Node nodeAt(long at) {
    return columns[(int) (at / count)];
  }

  private long rowAt(long at) {
    return rows.getLong(8 * (at % count));
  }

  private long pieceEnd(long at) {
    int index = (int) (at % count);
    long row = rowAt(at);
    long span = Math.min(nodeAt(at).boundary(root, row) - row, Integer.MAX_VALUE);
    return at + LongSort.firstAtLeast(rows, index + 1, count, row + span) - index;
  }

  /// The rows of a piece, counted from its first.
  private Rows distances(long from, long to) {
    int first = (int) (from % count);
    long begin = rowAt(from);
    Rows distances = worker.scratch().rows((int) (to - from));
    for (int i = 0; i < distances.count(); i++) {
      distances.set(i, (int) (rows.getLong(8L * (first + i)) - begin));
    }
    return distances;
  }

  private void copy(long end) {
    Scratch scratch = worker.scratch();
    int mark = scratch.mark();
    int column = (int) (position / count);
    Rows distances = distances(position, end);
    Vector read = columns[column].read(root, rowAt(position), selection.listed(0, distances));
    values[column].append(Vectors.flatten(read, worker.workspace()), 0, distances.count());
    scratch.rewind(mark);
    position = end;
  }
}
