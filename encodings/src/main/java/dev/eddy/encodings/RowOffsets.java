package dev.eddy.encodings;

import dev.eddy.memory.Rows;
import java.util.Arrays;

/// Where each of some rows starts among an array's codes, for a search that runs straight on across
/// rows and must then tell which row it is in. Reused, by one thread at a time.
public final class RowOffsets {
  /// The most rows that one load may hold.
  public static final int MAX_ROWS = 4096;

  /// The start of each row, and then positions that nothing reaches. Its length is a power of two,
  /// so that a mask can stand in for a bounds check.
  private final int[] offsets = new int[2 * MAX_ROWS];

  private int end;
  private int rowCount;

  /// Copies the start of each row and the end of the last, whose base is 0, and checks their order.
  public RowOffsets load(Rows bounds) {
    int rows = bounds.count() - 1;
    bounds.distances().copyTo(0, offsets, rows + 1);
    int disorder = 0;
    for (int row = 0; row < rows; row++) {
      disorder |= offsets[row + 1] - offsets[row];
    }
    Corrupt.unless(disorder >= 0, "the offsets of compressed strings are out of order");
    rowCount = rows;
    end = offsets[rows];
    Arrays.fill(offsets, rows, MAX_ROWS + 1, Integer.MAX_VALUE);
    return this;
  }

  public int rowCount() {
    return rowCount;
  }

  /// Where a row starts, which is where the one before it ends.
  public int start(int row) {
    return Math.min(offsets[row], end);
  }

  /// The row that holds a position. It has no branch and no starting point, so that the processor
  /// can overlap the searches for a list of positions.
  private int rowOf(int position) {
    int[] starts = offsets;
    int row = 0;
    for (int halvings = 1; halvings <= Integer.numberOfTrailingZeros(MAX_ROWS); halvings++) {
      int step = MAX_ROWS >>> halvings;
      row += step & ~((position - starts[(row + step) & (starts.length - 1)]) >> 31);
    }
    return row;
  }

  /// Sets each of `rows` to the row of `origin` plus the same one of `count` positions.
  public void rowsOf(int origin, int[] positions, int count, int[] rows) {
    for (int i = 0; i < count; i++) {
      rows[i] = rowOf(origin + positions[i]);
    }
  }
}
