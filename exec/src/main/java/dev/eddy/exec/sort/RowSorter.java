package dev.eddy.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/// A stable merge sort of any number of rows, which it holds off-heap. It sorts each block of rows
/// into a run while they are still in the cache, and merges the runs as they are read. One thread
/// at a time.
final class RowSorter implements Sorter {
  /// Where there are too many runs for one merge, so many at a time are first merged into one.
  /// Their rows are held twice meanwhile.
  private static final int RUNS_PER_GROUP = 32;

  private enum Phase {
    COLLECTING,
    MERGING_GROUP,
    MERGING_ALL,
    /// All the rows are in the block that is being read.
    LAST_BLOCK
  }

  private final SortContext context;
  private final OrderedJobs jobs;
  private final RowWriter writer;
  private final RowReader reader;
  private final BlockSort sort;

  /// All but the last are full.
  private final ArrayDeque<Block> unsorted = new ArrayDeque<>(1);

  private Runs runs;

  /// Built for the first sort that outgrows a block.
  private @Nullable RunMerge merge;

  private Phase phase = Phase.COLLECTING;
  private int count;

  // While groups are merged: the runs that have been made, the group's runs, the block that is
  // being filled, and the rows of the current partition that are still to be copied to it.
  private Runs merged;
  private int groupStart;
  private int groupEnd;
  private @Nullable Block filling;
  private int uncopied;

  RowSorter(SortContext context, OrderedJobs jobs) {
    this.context = context;
    this.jobs = jobs;
    writer = new RowWriter(context);
    reader = new RowReader(context, writer);
    sort = new BlockSort(context);
    runs = new Runs(context);
    merged = new Runs(context);
  }

  @Override
  public int count() {
    return count;
  }

  /// About the bytes that the rows fill.
  long usedBytes() {
    return (long) count * context.layout.rowBytes() + writer.usedBytes();
  }

  private void countMore(int rows) {
    if (rows > Integer.MAX_VALUE - count) {
      throw new LimitReachedException(
          "a sort would hold %d rows, above the limit of 2^31 - 1".formatted((long) count + rows));
    }
    count += rows;
  }

  /// Copies rows. None may have been read yet.
  void add(Chunk chunk, Workspace w) {
    add(chunk, 0, chunk.rowCount(), w);
  }

  @Override
  public void add(Chunk chunk, int start, int end, Workspace w) {
    countMore(end - start);
    writer.open(chunk, w);
    for (int from = start, to; from < end; from = to) {
      if (unsorted.isEmpty() || unsorted.getLast().room() == 0) {
        unsorted.add(context.newBlock());
        // Only the first block starts small.
        unsorted.getLast().reserve(count > Block.MAX_ROWS ? Block.MAX_ROWS : 0);
      }
      to = Math.min(end, from + unsorted.getLast().room());
      writer.write(from, to, unsorted.getLast());
    }
  }

  boolean hasFullBlock() {
    return !unsorted.isEmpty() && unsorted.getFirst().room() == 0;
  }

  /// Does a bounded part of turning blocks into runs, and returns whether none is left. Once it has
  /// begun on a block that is not full, no rows may be added until it has returned true.
  boolean sortBlocks() {
    Block block = unsorted.peekFirst();
    if (block != null
        && sort.sortInPlace(block, block.isSparse())
        && writer.keepStrings(block, sort.order() == null)) {
      sort.reset();
      runs.add(unsorted.removeFirst());
    }
    return unsorted.isEmpty();
  }

  /// Takes over the later rows of a sorter with no nested column, and leaves it empty. Both have
  /// finished [#sortBlocks].
  void adopt(RowSorter other) {
    countMore(other.count);
    writer.adopt(other.writer);
    other.runs.moveTo(runs, 0);
    other.release();
  }

  @Override
  public Step next(Chunk out, int most, boolean shares, Workspace w) {
    if (reader.read(out, most, w.scratch())) {
      return Step.OUTPUT;
    }
    reader.open(null, null);
    return switch (phase) {
      case COLLECTING -> finishRuns(shares);
      case MERGING_GROUP -> mergeGroup(requireNonNull(merge), shares);
      case MERGING_ALL -> mergeAll(requireNonNull(merge));
      case LAST_BLOCK -> Step.FINISHED;
    };
  }

  private Step finishRuns(boolean shares) {
    if (count == 0) {
      return Step.FINISHED;
    }
    if (count < Block.MAX_ROWS && runs.count() == 0) {
      Block only = unsorted.getFirst();
      if (sort.findOrder(only)) {
        reader.open(only, sort.order());
        phase = Phase.LAST_BLOCK;
      }
    } else if (sortBlocks()) {
      sort.release();
      startMerge(shares);
    }
    return Step.PROGRESS;
  }

  /// Starts on the next group of runs, or on all of them if they are few enough.
  private void startMerge(boolean shares) {
    int surplus = merged.count() + runs.count() - groupEnd - MergePartitioner.MAX_RUNS;
    if (groupEnd > 0 && (surplus <= 0 || runs.count() - groupEnd < 2)) {
      runs.moveTo(merged, groupEnd);
      Runs emptied = runs;
      runs = merged;
      merged = emptied;
      groupEnd = 0;
      surplus = runs.count() - MergePartitioner.MAX_RUNS;
    }
    groupStart = groupEnd;
    groupEnd = runs.count();
    phase = surplus > 0 ? Phase.MERGING_GROUP : Phase.MERGING_ALL;
    if (surplus > 0) {
      groupEnd = Math.min(groupEnd, groupStart + Math.min(surplus + 1, RUNS_PER_GROUP));
    }
    if (merge == null) {
      merge = new RunMerge(context, runs, jobs);
    }
    merge.start(runs, groupStart, groupEnd, shares, surplus > 0);
  }

  private Step mergeGroup(RunMerge group, boolean shares) {
    if (uncopied > 0) {
      copySome(group.output().block());
      return Step.PROGRESS;
    }
    Step step = group.next();
    if (step == Step.OUTPUT) {
      uncopied = group.output().block().size();
    } else if (step == Step.FINISHED) {
      finishBlock();
      runs.release(groupStart, groupEnd);
      startMerge(shares);
    }
    return step.asUnfinished();
  }

  private void copySome(Block partition) {
    if (filling == null) {
      filling = context.newBlock();
    }
    int rows = Math.min(Math.min(uncopied, filling.room()), Work.rowsPerStep(context.layout));
    filling.append(partition, partition.size() - uncopied, rows);
    uncopied -= rows;
    if (filling.room() == 0) {
      finishBlock();
    }
  }

  private void finishBlock() {
    Block block = filling;
    filling = null;
    if (block != null) {
      merged.add(block);
    }
  }

  private Step mergeAll(RunMerge all) {
    Step step = all.next();
    if (step != Step.OUTPUT) {
      return step;
    }
    reader.open(all.output().block(), all.output().order());
    return Step.PROGRESS;
  }

  @Override
  public void release() {
    if (merge != null) {
      merge.release();
    }
    if (filling != null) {
      context.release(filling);
      filling = null;
    }
    while (!unsorted.isEmpty()) {
      context.release(unsorted.removeLast());
    }
    runs.release();
    merged.release();
    sort.release();
    writer.release();
    reader.open(null, null);
    phase = Phase.COLLECTING;
    count = 0;
    groupEnd = 0;
    uncopied = 0;
  }
}
