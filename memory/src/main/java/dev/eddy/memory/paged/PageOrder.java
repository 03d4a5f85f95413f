package dev.eddy.memory.paged;

import dev.eddy.memory.vector.Blocks;
import java.util.Arrays;
import java.util.stream.IntStream;

/// Orders a block of rows by the page that each one visits, keeping their order within a page. One
/// thread at a time.
///
/// A loop that stays on one page has its segment checked once. One that picks a page for each row
/// repeats the checks, which takes several times as long and leaves the processor no room to
/// overlap cache misses.
public final class PageOrder {
  /// Pages that share a bucket are still told apart, in more and shorter runs.
  private static final int BUCKETS = 256;

  /// Nothing changes it.
  private static final int[] IN_ORDER = IntStream.range(0, Blocks.LENGTH).toArray();

  private static final int[] NO_INTS = {};
  private static final long[] NO_LONGS = {};

  private int[] rows = IN_ORDER;
  private int[] ends = new int[1];
  private int[] pages = new int[1];
  private int runs;
  private int count;

  // Made when a block first visits several pages.
  private int[] starts = NO_INTS;
  private int[] sorted = NO_INTS;
  private int[] arrangedInts = NO_INTS;
  private long[] arrangedLongs = NO_LONGS;

  /// Orders from 1 to [Blocks#LENGTH] rows, of which row `i` visits page `numbers[i] >>> shift`.
  public void sort(int[] numbers, int shift, int count) {
    int first = numbers[0];
    int differences = 0;
    for (int i = 0; i < count; i++) {
      differences |= numbers[i] ^ first;
    }
    if (differences >>> shift == 0) {
      setOnePage(first >>> shift, count);
      return;
    }
    if (starts.length == 0) {
      allocate();
    }
    this.count = count;
    rows = sorted;
    findStarts(numbers, shift);
    distribute(numbers, shift);
    findRuns();
  }

  public void setOnePage(int page, int count) {
    this.count = count;
    rows = IN_ORDER;
    runs = 1;
    pages[0] = page;
    ends[0] = count;
  }

  private void allocate() {
    starts = new int[BUCKETS];
    sorted = new int[Blocks.LENGTH];
    ends = new int[Blocks.LENGTH];
    pages = new int[Blocks.LENGTH];
    arrangedInts = new int[Blocks.LENGTH];
    arrangedLongs = new long[Blocks.LENGTH];
  }

  private void findStarts(int[] numbers, int shift) {
    int[] counts = starts;
    Arrays.fill(counts, 0);
    for (int i = 0; i < count; i++) {
      counts[numbers[i] >>> shift & BUCKETS - 1]++;
    }
    for (int bucket = 0, total = 0; total < count; bucket++) {
      int size = counts[bucket];
      counts[bucket] = total;
      total += size;
    }
  }

  /// Lists the rows in [#sorted], and each one's page in [#pages].
  private void distribute(int[] numbers, int shift) {
    for (int i = 0; i < count; i++) {
      int page = numbers[i] >>> shift;
      int place = starts[page & BUCKETS - 1]++;
      sorted[place] = i;
      pages[place] = page;
    }
  }

  /// Leaves one entry of [#pages] for each run.
  private void findRuns() {
    int run = 0;
    for (int i = 1, last = pages[0]; i < count; i++) {
      int page = pages[i];
      ends[run] = i;
      run += -(page ^ last) >>> 31;
      pages[run] = page;
      last = page;
    }
    ends[run] = count;
    runs = run + 1;
  }

  /// The rows in their new order. The caller must not change the array.
  public int[] rows() {
    return rows;
  }

  /// The number of runs of [#rows] that each visit one page.
  public int runs() {
    return runs;
  }

  public int page(int run) {
    return pages[run];
  }

  /// The index in [#rows] after a run's last.
  public int end(int run) {
    return ends[run];
  }

  /// A value for each row, in the new order: the same array, or one that the next call overwrites.
  public int[] arrange(int[] values) {
    if (runs == 1) {
      return values;
    }
    for (int i = 0; i < count; i++) {
      arrangedInts[i] = values[sorted[i]];
    }
    return arrangedInts;
  }

  public long[] arrange(long[] values) {
    if (runs == 1) {
      return values;
    }
    for (int i = 0; i < count; i++) {
      arrangedLongs[i] = values[sorted[i]];
    }
    return arrangedLongs;
  }
}
