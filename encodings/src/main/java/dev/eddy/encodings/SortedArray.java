package dev.eddy.encodings;

import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;

/// Searches an encoded array of ascending row numbers, such as run ends or patch positions.
///
/// A search starts where the row would be if the numbers were spread evenly, and gallops from
/// there: it then touches few cache lines, and at worst takes twice the steps of a bisection. On a
/// corrupt, unsorted array the answers are wrong but within the array.
public final class SortedArray {
  /// Decoding this many values costs about as much as one search without decoding.
  private static final int VALUES_PER_SEARCH = 16;

  private static final int FEWEST_SEARCHES_TO_DECODE = 16;

  private final EncodedArray sorted;
  private final long offset;
  private final double valuesPerRow;

  /// @param offset the stored number of row 0, of `rows`
  public SortedArray(EncodedArray sorted, long offset, int rows) {
    this.sorted = sorted;
    this.offset = offset;
    valuesPerRow = (double) sorted.length() / Math.max(rows, 1);
  }

  /// One of the numbers, as a row.
  public long rowAt(Workspace w, int index) {
    return sorted.longAt(w, index) - offset;
  }

  /// How many of the numbers are at most `row`.
  public int countAtMost(Workspace w, int row) {
    return countAtMost(w, 0, sorted.length(), row, row);
  }

  /// As above, when the answer is known to lie in `[from, to]`, and would be `from` for a row
  /// `distance` earlier.
  public int countAtMost(Workspace w, int from, int to, int row, int distance) {
    int low = from;
    int high = to;
    long at = Math.min(from + (long) (Math.max(distance, 0) * valuesPerRow), to - 1L);
    for (long step = 1; low <= at && at < high; step *= 2) {
      if (rowAt(w, (int) at) <= row) {
        low = (int) at + 1;
        at += step;
      } else {
        high = (int) at;
        at -= step;
      }
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowAt(w, middle) <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// For each of `rows`, of which there is at least one, how many of the numbers are at most it.
  public Rows countAtMost(Workspace w, Rows rows) {
    Rows counts = w.scratch().rows(rows.count());
    if (rows.count() >= FEWEST_SEARCHES_TO_DECODE) {
      int min = rows.min();
      int max = rows.max();
      if ((max - min) * valuesPerRow <= (double) VALUES_PER_SEARCH * rows.count()) {
        int from = countAtMost(w, min);
        int to = countAtMost(w, from, sorted.length(), max, max - min);
        if (to - from <= 4L * VALUES_PER_SEARCH * rows.count()) {
          searchDecoded(w, rows, from, to - from, counts);
          return counts;
        }
      }
    }
    searchEach(w, rows, counts);
    return counts;
  }

  private void searchEach(Workspace w, Rows rows, Rows counts) {
    int found = 0;
    int previous = Integer.MAX_VALUE;
    long following = 0;
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.get(i);
      // Rows mostly ascend, and neighbours mostly have the same answer.
      if (row < previous || row >= following) {
        found =
            row < previous
                ? countAtMost(w, row)
                : countAtMost(w, found, sorted.length(), row, row - previous);
        following = found < sorted.length() ? rowAt(w, found) : Long.MAX_VALUE;
      }
      counts.set(i, found);
      previous = row;
    }
  }

  private void searchDecoded(Workspace w, Rows rows, int from, int size, Rows counts) {
    int mark = w.scratch().mark();
    Span window = Integers.toLongs(sorted.decode(w, from, size), w);
    int found = 0;
    long previous = Long.MIN_VALUE;
    for (int i = 0; i < rows.count(); i++) {
      long target = rows.get(i) + offset;
      int low = target >= previous ? found : 0;
      int high = low;
      for (int step = 1; high < size && window.getLong(8L * high) <= target; step *= 2) {
        low = high + 1;
        high = (int) Math.min((long) high + step, size);
      }
      found = LongSort.firstAtLeast(window, low, high, target + 1);
      counts.set(i, from + found);
      previous = target;
    }
    w.scratch().rewind(mark);
  }
}
