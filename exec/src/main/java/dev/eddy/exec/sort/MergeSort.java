package dev.eddy.exec.sort;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// A stable sort of off-heap entries, each a rank and a row, that runs a little at a time. It
/// starts from the runs that are in order already, such as those that other threads have sorted.
/// One thread at a time.
final class MergeSort {
  private static final int ENTRY_BYTES = 12;

  private final RowOrder order;

  /// The columns that the entries' rows are in. Their owner keeps them up to date.
  private final Vector[] rows;

  private GrowableBuffer entries;
  private GrowableBuffer merged;
  private int count;

  /// Where each run ends, as i32 values. A pass writes those of the merged runs over them.
  private final GrowableBuffer runEnds;

  private int runs;

  // The pair of runs from number `run` begins at `start`, and so many of its entries have been
  // moved: in all, and from the first of the two.
  private int run;
  private long start;
  private long moved;
  private long movedLeft;

  MergeSort(MemoryAccount memory, RowOrder order, Vector[] rows) {
    this.order = order;
    this.rows = rows;
    entries = new GrowableBuffer(memory);
    merged = new GrowableBuffer(memory);
    runEnds = new GrowableBuffer(memory);
  }

  int count() {
    return count;
  }

  /// Adds an entry for the next row. No sort may be under way.
  void add(long rank) {
    entries.reserve(ENTRY_BYTES * (count + 1L));
    set(entries.span(), count, rank, count);
    if (count == 0 || precedes(count, count - 1)) {
      runEnds.reserve(4L * ++runs);
    }
    setRunEnd(runs - 1, ++count);
  }

  private static void set(Span entries, long index, long rank, int row) {
    entries.setLong(ENTRY_BYTES * index, rank);
    entries.setInt(ENTRY_BYTES * index + 8, row);
  }

  long rank(long index) {
    return entries.span().getLong(ENTRY_BYTES * index);
  }

  int row(long index) {
    return entries.span().getInt(ENTRY_BYTES * index + 8);
  }

  /// Keeps the first entries, whose rows have been moved into this order.
  void keepRenumbered(int kept) {
    count = kept;
    setRunEnd(0, kept);
    for (int index = 0; index < kept; index++) {
      entries.span().setInt((long) ENTRY_BYTES * index + 8, index);
    }
  }

  /// The end of a run, or of the last if there are not so many.
  private int runEnd(int number) {
    return runEnds.span().getInt(4L * Math.min(number, runs - 1));
  }

  private void setRunEnd(int number, int end) {
    runEnds.span().setInt(4L * number, end);
  }

  /// Moves at most `budget` entries, and returns whether all are now in order.
  boolean advance(int budget) {
    for (long remaining = budget; remaining > 0 && runs > 1; ) {
      remaining -= merge(remaining, merged.reserve((long) ENTRY_BYTES * count));
      if (start == count) {
        GrowableBuffer stale = entries;
        entries = merged;
        merged = stale;
        runs = run / 2;
        run = 0;
        start = 0;
      }
    }
    return runs <= 1;
  }

  /// Goes on with the current pair of runs, and returns the number of entries moved.
  private long merge(long budget, Span target) {
    long middle = runEnd(run);
    int end = runEnd(run + 1);
    long first = start + moved;
    long limit = Math.min(end, first + budget);
    long a = start + movedLeft;
    long b = middle + moved - movedLeft;
    for (long out = first; out < limit; out++) {
      long taken = b == end || (a < middle && !precedes(b, a)) ? a++ : b++;
      set(target, out, rank(taken), row(taken));
    }
    moved = limit == end ? 0 : limit - start;
    movedLeft = limit == end ? 0 : a - start;
    if (limit == end) {
      setRunEnd(run / 2, end);
      run += 2;
      start = end;
    }
    return limit - first;
  }

  private boolean precedes(long a, long b) {
    long rank = rank(a);
    return rank == rank(b) ? order.breakTie(rank, rows, row(a), rows, row(b)) < 0 : rank < rank(b);
  }

  void release() {
    entries.release();
    merged.release();
    count = 0;
    runEnds.release();
    runs = 0;
    run = 0;
    start = 0;
    moved = 0;
    movedLeft = 0;
  }
}
