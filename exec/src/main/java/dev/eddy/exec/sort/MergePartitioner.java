package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.MAX_ROWS;
import static dev.eddy.exec.sort.Block.ROW_MASK;

/// Cuts the merge of some runs into *partitions*, each of which fits a block. A partition has a
/// slice of every run, and its rows come after all those of the one before. Rows of equal keys are
/// in the order of their runs, so a cut can fall among duplicates. One thread at a time.
///
/// It is a quickselect over all the runs. It guesses a pivot row, finds its place in each run, and
/// narrows the search until about the right number of rows lie before it. For rows that came in no
/// order, the first guess nearly always does.
final class MergePartitioner {
  /// With more runs, slices would be too short to repay finding them.
  static final int MAX_RUNS = 256;

  private static final int TARGET_ROWS = MAX_ROWS / 8 * 7;
  private static final int MIN_ROWS = MAX_ROWS / 2;

  /// About how far a guess at a place is out.
  private static final int FIRST_GALLOP = 16;

  private static final int NO_PIVOT = -1;

  private final SortContext context;
  private Runs runs;
  private int firstRun;
  private int runCount;
  private long rowsLeft;

  // For each run: where the partition starts, the least and the most at which it can end, and the
  // pivot's place.
  private final int[] starts = new int[MAX_RUNS];
  private final int[] lows = new int[MAX_RUNS];
  private final int[] highs = new int[MAX_RUNS];
  private final int[] places = new int[MAX_RUNS];

  private boolean searching;

  // The partition's rows if it ended at `lows`, and at `highs`.
  private long lowRows;
  private long highRows;

  private int pivotRun = NO_PIVOT;
  private int pivotRow;
  private long comparisonCost;

  /// The runs in which the pivot has been placed.
  private int placed;

  private long random;
  private long work;

  MergePartitioner(SortContext context, Runs runs) {
    this.context = context;
    this.runs = runs;
  }

  /// Starts on runs `[from, to)`, and returns their rows.
  long start(Runs runs, int from, int to) {
    this.runs = runs;
    firstRun = from;
    runCount = to - from;
    rowsLeft = 0;
    for (int run = 0; run < runCount; run++) {
      lows[run] = 0;
      rowsLeft += runs.length(from + run);
    }
    searching = false;
    pivotRun = NO_PIVOT;
    random = 0;
    return rowsLeft;
  }

  boolean hasNext() {
    return rowsLeft > 0;
  }

  /// Does a bounded part of finding the next partition, and returns whether `into` now has it.
  boolean next(MergePartition into) {
    if (!searching) {
      searching = true;
      for (int run = 0; run < runCount; run++) {
        starts[run] = lows[run];
        highs[run] = runs.length(firstRun + run);
      }
      lowRows = 0;
      highRows = rowsLeft;
    }
    for (work = 0; highRows > MAX_ROWS && lowRows < MIN_ROWS; ) {
      if (work >= Work.PER_STEP) {
        return false;
      }
      if (pivotRun == NO_PIVOT) {
        choosePivot();
      }
      places[placed] = placed == pivotRun ? pivotRow + 1 : placeIn(placed);
      if (++placed == runCount) {
        narrow();
      }
    }
    if (highRows <= MAX_ROWS) {
      System.arraycopy(highs, 0, lows, 0, runCount);
      lowRows = highRows;
    }
    rowsLeft -= lowRows;
    searching = false;
    into.start(runs, firstRun, runCount, starts, lows);
    return true;
  }

  /// Picks a run at random, by its share of the rows in doubt. No order of the input then keeps
  /// giving bad pivots.
  private void choosePivot() {
    random = random * 6364136223846793005L + 1442695040888963407L;
    long pick = ((random >>> 32) * (highRows - lowRows)) >>> 32;
    pivotRun = 0;
    while ((pick -= highs[pivotRun] - lows[pivotRun]) >= 0) {
      pivotRun++;
    }
    pivotRow = guess(pivotRun);
    comparisonCost =
        context.comparisonCost(runs.block(firstRun + pivotRun, pivotRow), pivotRow & ROW_MASK);
    placed = 0;
    work += runCount;
  }

  /// Where the partition would end in a run, if all runs had their keys spread alike.
  private int guess(int run) {
    long doubtful = highs[run] - lows[run];
    return lows[run] + (int) (doubtful * (TARGET_ROWS - lowRows) / (highRows - lowRows));
  }

  /// The first row of a run that comes after the pivot.
  private int placeIn(int run) {
    int low = lows[run];
    int high = highs[run];
    Block pivot = runs.block(firstRun + pivotRun, pivotRow);
    int row = guess(run);
    // It gallops away from the guess, and bisects once a stride would leave the range.
    for (long stride = FIRST_GALLOP; low < high; stride = Math.min(4 * stride, Integer.MAX_VALUE)) {
      Block block = runs.block(firstRun + run, row);
      int sign = context.compare(block, row & ROW_MASK, pivot, pivotRow & ROW_MASK);
      work += comparisonCost;
      if (sign < 0 || (sign == 0 && run < pivotRun)) {
        low = row + 1;
        row = high == highs[run] ? (int) Math.min(row + stride, high - 1) : (low + high) >>> 1;
      } else {
        high = row;
        row = low == lows[run] ? (int) Math.max(row - stride, low) : (low + high) >>> 1;
      }
    }
    return low;
  }

  private void narrow() {
    long rows = 0;
    for (int run = 0; run < runCount; run++) {
      rows += places[run] - starts[run];
    }
    if (rows <= MAX_ROWS) {
      System.arraycopy(places, 0, lows, 0, runCount);
      lowRows = rows;
    } else {
      System.arraycopy(places, 0, highs, 0, runCount);
      highs[pivotRun]--;
      highRows = rows - 1;
    }
    pivotRun = NO_PIVOT;
  }
}
