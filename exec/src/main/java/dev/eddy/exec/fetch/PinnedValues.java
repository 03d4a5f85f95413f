package dev.eddy.exec.fetch;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.io.file.Failures;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.pin.PinnedSegments;
import dev.eddy.table.pin.PinnedSegments.Piece;

/// Reads scattered rows of pinned columns of numbers one value at a time, straight from their
/// encoded bytes. It goes through the values column by column, and prefetches a tile of them before
/// it reads any. One thread at a time.
final class PinnedValues {
  private static final int TILE = 64;

  /// From so many rows of a piece, the tight loops of a gather repay setting them up.
  private static final int ROWS_PER_GATHER = 5;

  private final Workspace workspace;

  // The first `columnCount` are those that it reads.
  private final int[] columns;
  private final Type[] types;
  private final PinnedSegments[] sources;
  private int columnCount;
  private long pieceCount;

  // For each value of a tile.
  private final Piece[] pieces = new Piece[TILE];
  private final int[] rowsWithin = new int[TILE];

  PinnedValues(int mostColumns, Workspace workspace) {
    this.workspace = workspace;
    columns = new int[mostColumns];
    types = new Type[mostColumns];
    sources = new PinnedSegments[mostColumns];
  }

  static boolean suits(PinnedSegments column, Type type) {
    return type.shape() == Shape.FIXED && type.width() <= Long.BYTES && column.readsRowsAlone();
  }

  void clear() {
    pieceCount = 0;
    columnCount = 0;
  }

  /// Whether it has columns, and reads so many rows sooner than a gather from each piece would.
  boolean isQuickerFor(int rows) {
    long values = (long) rows * columnCount;
    return values < ROWS_PER_GATHER * pieceCount && values <= PinnedGather.VALUES_PER_STEP;
  }

  /// Has later reads include a column that it [#suits].
  void add(int column, Type type, PinnedSegments source) {
    columns[columnCount] = column;
    types[columnCount] = type;
    pieceCount += source.pieceCount();
    sources[columnCount++] = source;
  }

  /// Sets the entry of `out` for each of its columns, which are still pinned, to a vector in
  /// scratch memory.
  ///
  /// @param rows i64 row numbers, in any order
  void read(Span rows, int count, Vector[] out) {
    for (int i = 0; i < columnCount; i++) {
      out[columns[i]] = workspace.scratch().fixed(types[i], count);
    }
    int columnsPerTile = Math.max(TILE / count, 1);
    for (int first = 0; first < columnCount; first += columnsPerTile) {
      int last = Math.min(first + columnsPerTile, columnCount);
      for (int from = 0; from < count; from += TILE) {
        int to = Math.min(from + TILE, count);
        prefetch(first, last, rows, from, to);
        for (int i = first; i < last; i++) {
          copy((i - first) * (to - from), from, to, out[columns[i]]);
        }
      }
    }
  }

  private void prefetch(int first, int last, Span rows, int from, int to) {
    try {
      for (int column = first, value = 0; column < last; column++) {
        for (int i = from; i < to; i++, value++) {
          long row = rows.getLong(8L * i);
          Piece piece = sources[column].pieceOf(row);
          pieces[value] = piece;
          rowsWithin[value] = (int) (row - piece.start());
          piece.array().prefetch(piece.readBy(workspace), rowsWithin[value]);
        }
      }
    } finally {
      workspace.prefetcher().flush();
    }
  }

  private void copy(int firstValue, int from, int to, Vector into) {
    for (int i = from, value = firstValue; i < to; i++, value++) {
      try {
        copy(pieces[value], rowsWithin[value], into, i);
      } catch (RuntimeException e) {
        throw Failures.at(pieces[value].place(), e);
      }
    }
  }

  private void copy(Piece piece, int row, Vector into, int place) {
    Workspace w = piece.readBy(workspace);
    EncodedArray array = piece.array();
    Vector dictionary = piece.dictionary();
    boolean isNull = array.type().isNullable() && array.isNullAt(w, row);
    long value = 0;
    if (!isNull && dictionary == null) {
      value = array.longAt(w, row);
    } else if (!isNull && dictionary != null) {
      int code = DictArray.checkedCode(array, row, dictionary.length(), w);
      isNull = dictionary.isNull(code);
      value = dictionary.longAt(code);
    }
    into.data().setAt(into.type().width(), place, value);
    if (isNull) {
      into.setOwnNull(place, w.scratch());
    }
  }
}
