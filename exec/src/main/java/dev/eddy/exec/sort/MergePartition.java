package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.MAX_ROWS;
import static dev.eddy.exec.sort.Block.ROW_MASK;
import static dev.eddy.memory.Span.I32;
import static dev.eddy.memory.Span.I64;
import static dev.eddy.memory.vector.Views.INLINE_BYTES;
import static java.lang.invoke.MethodHandles.lookup;
import static java.util.Objects.requireNonNull;

import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Merges a slice of each of some runs, by copying them to one block and sorting that. Within the
/// cache, a radix sort is faster than comparing the heads of many runs. One thread at a time.
final class MergePartition implements OrderedJobs.Job {
  /// A sort seldom reads further into a string.
  private static final int PREFETCHED_BYTES = 63;

  /// Missing the cache for a string, in the units of [Work].
  private static final int PREFETCH_COST = 8;

  private static final Loop PREFETCH = new Loop(lookup(), "prefetch");

  private final SortContext context;
  private final Block block;
  private final BlockSort sort;
  private boolean movesRows;
  private boolean prefetches;

  private @Nullable Runs runs;
  private int firstRun;
  private int runCount;

  // For each run, the rows that are still to be copied.
  private final int[] starts = new int[MergePartitioner.MAX_RUNS];
  private final int[] ends = new int[MergePartitioner.MAX_RUNS];

  private int runsCopied;
  private boolean isOneSlice;

  /// The loop's input: the first plane of a string key.
  private int plane;

  /// Keeps the prefetching reads from being optimised away.
  private int prefetched;

  MergePartition(SortContext context) {
    this.context = context;
    block = new Block(context.layout, context.memory);
    sort = new BlockSort(context);
  }

  /// Takes all the memory that partitions of up to `rows` rows need.
  ///
  /// @param movesRows whether to leave the block itself in order, with no [#order]
  /// @param prefetches whether there may be long strings
  void prepare(int rows, boolean movesRows, boolean prefetches) {
    this.movesRows = movesRows;
    this.prefetches = prefetches;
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
    int first = block.size();
    int last = first + Work.rowsPerStep(context.layout) / (prefetches ? PREFETCH_COST : 1);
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
    for (KeyColumn key : context.keys) {
      if (key.isString && prefetches && !isOneSlice) {
        plane = key.firstPlane;
        PREFETCH.run(this, first, block.size());
      }
    }
  }

  /// Long strings lie in the order in which they came. A loop this short has many cache misses in
  /// flight, where the sort's own would wait for each.
  void prefetch(int from, int to) {
    MemorySegment heads = block.plane(plane).segment();
    MemorySegment tails = block.plane(plane + 1).segment();
    long headsAt = block.plane(plane).offset() + 8L * from;
    long tailsAt = block.plane(plane + 1).offset() + 8L * from;
    Span[] pages = context.strings.spans();
    int sum = prefetched;
    for (int i = 0, count = to - from; i < count; i++) {
      int length = heads.get(I32, headsAt + 8L * i);
      if (length > INLINE_BYTES) {
        long address = tails.get(I64, tailsAt + 8L * i);
        Span page = pages[(int) address];
        long at = address >>> 32;
        sum += page.getByte(at) + page.getByte(at + Math.min(length, PREFETCHED_BYTES));
      }
    }
    prefetched = sum;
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
