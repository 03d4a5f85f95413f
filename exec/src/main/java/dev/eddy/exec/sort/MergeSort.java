package dev.eddy.exec.sort;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;

/// A stable sort of off-heap entries, each a rank and a row, that runs a little at a time. It
/// starts from the runs that are in order already, such as those that other threads have sorted.
/// One thread at a time.
final class MergeSort {
  private static final int ENTRY_BYTES = 12;

  // In comparisons of ranks: starting on a pair of runs, and copying entries in bulk.
  private static final int RUN_COST = 8;
  private static final int COPIES_PER_COST = 4;

  private final RowOrder order;
  private PagedBuffer entries;

  /// The target of a pass.
  private PagedBuffer merged;

  /// Where each run ends, as i32 values. A pass writes those of the merged runs over them.
  private final PagedBuffer runEnds;

  private int runs;

  // A pass is merging run number `run` with the next. Of those two, the entries before `left` and
  // before `right` have been moved. `right` is 0 until that merge has begun.
  private int run;
  private int left;
  private int right;

  /// The work left in this step, in comparisons of ranks.
  private long budget;

  private long tieCost;

  MergeSort(MemoryAccount memory, RowOrder order) {
    this.order = order;
    entries = new PagedBuffer(memory, ENTRY_BYTES);
    merged = new PagedBuffer(memory, ENTRY_BYTES);
    runEnds = new PagedBuffer(memory, 4);
  }

  int count() {
    return entries.size();
  }

  /// Adds an entry for each of the last rows of `rows`. No sort may be under way.
  ///
  /// @param picks where each of those rows has its rank in `ranks`
  void add(Span ranks, Rows picks, PagedVector[] rows) {
    int first = count();
    long lastRank = first == 0 ? 0 : rank(first - 1);
    entries.growUninitialized(first + picks.count());
    for (int i = 0; i < picks.count(); i++) {
      int row = first + i;
      long rank = ranks.getLong(8L * picks.get(i));
      set(entries.page(row), entries.offset(row), rank, row);
      if (row == 0) {
        runs = 1;
      } else if (rank == lastRank
          ? order.breakTie(rank, rows, row, row(row - 1)) < 0
          : rank < lastRank) {
        endLastRun(row);
        runs++;
      }
      lastRank = rank;
    }
    endLastRun(count());
  }

  private void endLastRun(int end) {
    runEnds.growUninitialized(runs);
    runEnds.setInt(runs - 1, end);
  }

  private static void set(Span page, long at, long rank, int row) {
    page.setLong(at, rank);
    page.setInt(at + 8, row);
  }

  long rank(int index) {
    return entries.getLong(index);
  }

  int row(int index) {
    return entries.page(index).getInt(entries.offset(index) + 8);
  }

  /// Once sorted, notes that the rows of some entries have been copied in this order, each to the
  /// row of its index. Nothing changes until [#keepRenumbered].
  void renumber(int from, int count) {
    merged.growUninitialized(from + count);
    for (int index = from; index < from + count; index++) {
      set(merged.page(index), merged.offset(index), rank(index), index);
    }
  }

  /// Keeps only the entries that have been renumbered.
  void keepRenumbered() {
    swap();
    endLastRun(count());
  }

  private void swap() {
    PagedBuffer stale = entries;
    entries = merged;
    merged = stale;
    merged.clear();
  }

  /// The end of a run, or of the last if there are not so many.
  private int runEnd(int number) {
    return runEnds.getInt(Math.min(number, runs - 1));
  }

  /// Does about `work` comparisons of ranks, and returns whether all entries are now in order.
  boolean advance(int work, PagedVector[] rows) {
    budget = work;
    tieCost = runs > 1 ? order.tieCost(rows) : 0;
    while (budget > 0 && runs > 1) {
      int middle = runEnd(run);
      int end = runEnd(run + 1);
      if (right == 0) {
        right = middle;
        budget -= RUN_COST;
      }
      mergeSome(middle, end, rows);
      if (left == middle && right == end) {
        finishPair(end);
      }
    }
    return runs <= 1;
  }

  private void finishPair(int end) {
    runEnds.setInt(run / 2, end);
    run += 2;
    left = end;
    right = 0;
    if (end == count()) {
      swap();
      runs = run / 2;
      run = 0;
      left = 0;
    }
  }

  /// Moves entries of the current pair of runs, until one of the three pages in use ends.
  private void mergeSome(int middle, int end, PagedVector[] rows) {
    int out = left + right - middle;
    int room = Math.min(end - out, merged.restOfPage(out));
    merged.growUninitialized(out + room);
    int leftCount = Math.min(middle - left, entries.restOfPage(left));
    int rightCount = Math.min(end - right, entries.restOfPage(right));
    if (leftCount > 0 && rightCount > 0) {
      compareAndMove(leftCount, rightCount, out, room, rows);
    } else if (leftCount > 0) {
      left += copy(left, out, Math.min(leftCount, room));
    } else {
      right += copy(right, out, Math.min(rightCount, room));
    }
  }

  private int copy(int from, int to, int count) {
    entries.copyTo(from, count, merged.page(to), merged.offset(to));
    budget -= 1 + count / COPIES_PER_COST;
    return count;
  }

  private void compareAndMove(
      int leftCount, int rightCount, int out, int room, PagedVector[] rows) {
    Span lefts = entries.page(left);
    Span rights = entries.page(right);
    Span target = merged.page(out);
    long a = entries.offset(left);
    long b = entries.offset(right);
    long aEnd = a + (long) ENTRY_BYTES * leftCount;
    long bEnd = b + (long) ENTRY_BYTES * rightCount;
    long at = merged.offset(out);
    long atEnd = at + (long) ENTRY_BYTES * room;
    long work = budget;
    for (; a < aEnd && b < bEnd && at < atEnd && work > 0; at += ENTRY_BYTES, work--) {
      long aRank = lefts.getLong(a);
      long bRank = rights.getLong(b);
      int aRow = lefts.getInt(a + 8);
      int bRow = rights.getInt(b + 8);
      // A tie goes to the left, which keeps the sort stable.
      int takesRight = bRank < aRank ? 1 : 0;
      if (aRank == bRank && !order.decides(aRank)) {
        takesRight = order.breakTie(aRank, rows, bRow, aRow) >>> 31;
        work -= tieCost;
      }
      // Arithmetic stands in for a branch, which random ranks would mispredict half the time.
      set(target, at, Math.min(aRank, bRank), aRow ^ ((aRow ^ bRow) & -takesRight));
      a += (long) ENTRY_BYTES * (1 - takesRight);
      b += (long) ENTRY_BYTES * takesRight;
    }
    budget = work;
    left += leftCount - (int) ((aEnd - a) / ENTRY_BYTES);
    right += rightCount - (int) ((bEnd - b) / ENTRY_BYTES);
  }

  void release() {
    entries.release();
    merged.release();
    runEnds.release();
    runs = 0;
    run = 0;
    left = 0;
    right = 0;
  }
}
