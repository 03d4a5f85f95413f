package dev.eddy.encodings.array;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.util.Arrays;

/// Where each of some rows starts among an array's codes, for a search that runs straight on across
/// rows and must then tell which row it is in. Reused, by one thread at a time.
public final class RowOffsets {
  /// The most rows that one load may hold.
  public static final int MAX_ROWS = 4096;

  /// A search skips whole groups of this many rows, and then halves the one that it stops at.
  private static final int GROUP = 64;

  private static final long SIGN_BITS = 0x8000_0000_8000_0000L;

  /// The start of each row, and then a group of positions that nothing reaches. Its length is a
  /// power of two, so that a mask can stand in for a bounds check.
  private final int[] offsets = new int[2 * MAX_ROWS];

  private int end;
  private int rowCount;

  /// Copies the start of each row and the end of the last, whose base is 0, and checks their order.
  public RowOffsets load(Rows bounds) {
    int rows = bounds.count() - 1;
    bounds.distances().copyTo(0, offsets, rows + 1);
    Corrupt.unless(
        ascend(bounds.distances(), rows), "the offsets of compressed strings are out of order");
    rowCount = rows;
    end = offsets[rows];
    Arrays.fill(offsets, rows, rows + GROUP + 1, Integer.MAX_VALUE);
    return this;
  }

  /// Subtracts two pairs at a time, as longs. The lower pair borrows only if it is out of order.
  private static boolean ascend(Span bounds, int rows) {
    long differences = rows % 2 == 0 ? 0 : bounds.getInt(4L * rows) - bounds.getInt(4L * rows - 4);
    for (int i = 0, pairs = rows / 2; i < pairs; i++) {
      differences |= (bounds.getLong(8L * i + 4) - bounds.getLong(8L * i)) & SIGN_BITS;
    }
    return (differences & SIGN_BITS) == 0;
  }

  public int rowCount() {
    return rowCount;
  }

  /// Where a row starts, which is where the one before it ends.
  public int start(int row) {
    return Math.min(offsets[row], end);
  }

  /// Sets each of `rows` to the row of `origin` plus the same one of `count` ascending positions.
  /// None of those rows is before `least`.
  public void rowsOf(int origin, int[] positions, int count, int least, int[] rows) {
    int[] starts = offsets;
    int group = least & -GROUP;
    for (int i = 0; i < count; i++) {
      int position = origin + positions[i];
      while (starts[(group + GROUP) & (starts.length - 1)] <= position) {
        group += GROUP;
      }
      rows[i] = group;
    }
    // One halving for all positions at a time, so that no step waits for the one before.
    for (int step = GROUP / 2; step > 0; step /= 2) {
      halve(origin, positions, count, step, rows);
    }
  }

  private void halve(int origin, int[] positions, int count, int step, int[] rows) {
    int[] starts = offsets;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int past = origin + positions[i] - starts[(row + step) & (starts.length - 1)];
      rows[i] = row + (step & ~(past >> 31));
    }
  }
}
