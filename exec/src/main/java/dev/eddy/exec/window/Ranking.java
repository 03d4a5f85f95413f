package dev.eddy.exec.window;

import static dev.eddy.exec.window.RowQueue.UNKNOWN;
import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.WindowFunction.Kind;

/// The functions of a row's place in its partition, from `row_number` to `ntile`.
final class Ranking extends Evaluation {
  private final Kind kind;
  private final RunCursor peers;

  /// The column of an `ntile`'s argument.
  private final int tiles;

  private long rank;
  private long denseRank;

  Ranking(Term.Window call, RowQueue rows, Budget budget) {
    super(call, rows, budget, 1);
    kind = call.function().kind();
    peers = new RunCursor(rows, true);
    tiles = kind == Kind.NTILE ? columnOf(0) : -1;
  }

  @Override
  void beginPartition(long row) {
    peers.reset(row);
    denseRank = 0;
  }

  @Override
  long compute(long from, long to, long end) {
    long start = partition.start();
    if (kind == Kind.ROW_NUMBER) {
      for (long row = from; row < to; row++) {
        setResult(row, row - start + 1);
      }
    } else if (kind == Kind.RANK || kind == Kind.DENSE_RANK) {
      rank(from, to, start);
    } else if (end == UNKNOWN) {
      return from;
    } else {
      for (long row = from; row < to; row++) {
        setResult(
            row,
            kind == Kind.NTILE
                ? tile(row, end - start)
                : Double.doubleToRawLongBits(share(row, end - start)));
      }
    }
    return to;
  }

  private void rank(long from, long to, long start) {
    Mask starts = rows.block(from).peerStarts;
    for (long row = from; row < to; row++) {
      // A mask stands in for a branch, which ties would mispredict.
      long isNew = -(starts.word(rows.index(row) >>> 6) >>> row & 1);
      rank += (row - start + 1 - rank) & isNew;
      denseRank -= isNew;
      setResult(row, kind == Kind.RANK ? rank : denseRank);
    }
  }

  private double share(long row, long size) {
    peers.moveTo(row);
    return kind == Kind.CUME_DIST
        ? (double) (peers.end() - partition.start()) / (double) size
        : (double) (peers.start() - partition.start()) / (double) Math.max(size - 1, 1);
  }

  /// The first tiles each take one of the rows that are left over.
  private long tile(long row, long size) {
    if (rows.isNull(tiles, row)) {
      return 0;
    }
    long count = rows.column(tiles, row).longAt(rows.index(row));
    if (count <= 0) {
      throw new BadQueryException("ntile needs at least one tile, but got " + count);
    }
    long place = row - partition.start();
    long small = size / count;
    long larger = size % count;
    return 1 + (place < larger * (small + 1) ? place / (small + 1) : (place - larger) / small);
  }

  @Override
  Vector result(int count, Workspace w) {
    Vector values = copyResults(count, w.scratch());
    if (kind == Kind.NTILE && rows.column(tiles, first).validity() != null) {
      values.setValidity(
          w.scratch()
              .copy(
                  requireNonNull(rows.column(tiles, first).validity()), rows.index(first), count));
    }
    return values;
  }

  @Override
  long oldestRow(long row) {
    return row;
  }
}
