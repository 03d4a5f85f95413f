package dev.eddy.exec.fetch;

import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.Gather;
import dev.eddy.io.file.Failures;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.table.pin.PinnedSegments;

/// As a [Gather], for columns whose pieces are pinned. It goes straight to each array, and so takes
/// no reference and never waits. One thread at a time.
final class PinnedGather {
  /// Bounds the work of a step.
  static final int VALUES_PER_STEP = 16 * 1024;

  private final Workspace workspace;
  private final Gather builders;

  /// The first [#wantedCount] are the columns to copy, and their pieces.
  private final int[] wanted;

  private final PinnedSegments[] sources;
  private int wantedCount;
  private int done;

  /// @param builders has a builder for each column, which this one fills for those that it is given
  PinnedGather(int columnCount, Gather builders, Workspace workspace) {
    this.workspace = workspace;
    this.builders = builders;
    wanted = new int[columnCount];
    sources = new PinnedSegments[columnCount];
  }

  void start() {
    wantedCount = 0;
    done = 0;
  }

  /// Borrows `pieces` until it has finished.
  void want(int column, PinnedSegments pieces) {
    wanted[wantedCount] = column;
    sources[wantedCount++] = pieces;
  }

  /// Returns whether it has finished.
  ///
  /// @param rows i64 row numbers that ascend, the same at each step
  boolean step(Span rows, int count) {
    int end = Math.min(wantedCount, done + Math.max(VALUES_PER_STEP / count, 1));
    for (; done < end; done++) {
      copy(sources[done], rows, count, builders.column(wanted[done]));
    }
    return done == wantedCount;
  }

  private void copy(PinnedSegments column, Span rows, int count, VectorBuilder into) {
    Scratch scratch = workspace.scratch();
    into.clear();
    for (int from = 0, to; from < count; from = to) {
      int mark = scratch.mark();
      PinnedSegments.Piece piece = column.pieceOf(rows.getLong(8L * from));
      to = LongSort.firstAtLeast(rows, from + 1, count, piece.end());
      Rows within = scratch.rows(to - from);
      for (int i = from; i < to; i++) {
        within.set(i - from, (int) (rows.getLong(8L * i) - piece.start()));
      }
      into.append(read(piece, within), 0, to - from);
      scratch.rewind(mark);
    }
  }

  private Vector read(PinnedSegments.Piece piece, Rows rows) {

    Vector values = piece.dictionary();
    try {
      Workspace w = piece.readBy(workspace);
      Vector stored = Vectors.flatten(piece.array().gather(w, rows), w);
      if (values == null) {
        return stored;
      }
      Rows codes = DictArray.checkedCodes(stored, values.length(), w);
      return values.length() == 0
          ? Vectors.nulls(values.type(), rows.count(), w.scratch())
          : Vectors.take(values, codes, w).addNulls(stored.validity(), w.scratch());
    } catch (RuntimeException e) {
      throw Failures.at(piece.place(), e);
    }
  }
}
