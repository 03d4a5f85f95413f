package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.MAX_ROWS;
import static dev.eddy.exec.sort.Block.ROW_MASK;
import static java.util.Objects.requireNonNull;

import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// Merges a slice of each of some runs, by copying them to one block and sorting that. Within the
/// cache, a radix sort is faster than comparing the heads of many runs. One thread at a time.
final class MergePartition implements OrderedJobs.Job {
  private final SortContext context;
  private final Block block;
  private final BlockSort sort;
  private boolean movesRows;

  private @Nullable Runs runs;
  private int firstRun;
  private int runCount;

  // For each run, the rows that are still to be copied.
  private final int[] starts = new int[MergePartitioner.MAX_RUNS];
  private final int[] ends = new int[MergePartitioner.MAX_RUNS];

  private int runsCopied;
  private boolean isOneSlice;

  MergePartition(SortContext context) {
    this.context = context;
    block = new Block(context);
    sort = new BlockSort(context);
  }

  /// Takes all the memory that partitions of up to `rows` rows need.
  ///
  /// @param movesRows whether to leave the block itself in order, with no [#order]
  void prepare(int rows, boolean movesRows) {
    this.movesRows = movesRows;
    block.reserveWithNulls(rows);
    sort.reserve(rows);
  }

  /// Starts on rows `[from[i], to[i])` of each run `firstRun + i`. It copies the arrays.
  void start(Runs runs, int firstRun, int runCount, int[] from, int[] to) {
    this.runs = runs;
    this.firstRun = firstRun;
    this.runCount = runCount;
    int slices = 0;
    for (int run = 0; run < runCount; run++) {
      starts[run] = from[run];
      ends[run] = to[run];
      slices += from[run] < to[run] ? 1 : 0;
    }
    isOneSlice = slices == 1;
    runsCopied = 0;
    block.clear();
    sort.reset();
  }

  @Override
  public boolean advance() {
    if (runsCopied < runCount) {
      copySlices(requireNonNull(runs));
      return false;
    }
    return isOneSlice || (movesRows ? sort.sortInPlace(block, false) : sort.findOrder(block));
  }

  private void copySlices(Runs source) {
    int last = block.size() + Work.rowsPerStep(context.layout);
    while (runsCopied < runCount && block.size() < last) {
      int row = starts[runsCopied];
      int count = Math.min(ends[runsCopied] - row, MAX_ROWS - (row & ROW_MASK));
      count = Math.min(count, last - block.size());
      if (count == 0) {
        runsCopied++;
      } else {
        block.append(source.block(firstRun + runsCopied, row), row & ROW_MASK, count);
        starts[runsCopied] += count;
      }
    }
  }

  Block block() {
    return block;
  }

  /// See [BlockSort#order].
  @Nullable Span order() {
    return movesRows ? null : sort.order();
  }

  void release() {
    block.release();
    sort.release();
  }
}
