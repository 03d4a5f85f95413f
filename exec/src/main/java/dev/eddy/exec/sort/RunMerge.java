package dev.eddy.exec.sort;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import java.util.ArrayList;
import java.util.List;

/// Merges some runs, and gives the result a partition at a time. Partitions do not depend on each
/// other, so other threads may work on the next few. For the thread that reads the result.
final class RunMerge {
  /// A smaller merge never pays for other threads.
  private static final int MIN_SHARED_ROWS = 4 * Block.MAX_ROWS;

  /// Partitions that are ahead of the reader may take this fraction of the memory limit.
  private static final int MEMORY_SHARE = 8;

  private final SortContext context;
  private final OrderedJobs jobs;
  private final MergePartitioner partitioner;
  private final List<MergePartition> ring = new ArrayList<>();

  /// How many of the ring have memory, and how many should.
  private int prepared;

  private int wanted;
  private int partitionRows;
  private boolean movesRows;

  // The partitions that have been started, and those that the reader is done with.
  private int started;
  private int retired;

  private boolean given;

  RunMerge(SortContext context, Runs runs, OrderedJobs jobs) {
    this.context = context;
    this.jobs = jobs;
    partitioner = new MergePartitioner(context, runs);
  }

  /// Starts on runs `[from, to)`, which must stay as they are until it finishes or is released.
  ///
  /// @param shares whether other threads may help
  /// @param inPlace whether each partition's block must itself be in order
  void start(Runs runs, int from, int to, boolean shares, boolean inPlace) {
    long rows = partitioner.start(runs, from, to);
    partitionRows = (int) Math.min(rows, Block.MAX_ROWS);
    long bytes = (long) Block.MAX_ROWS * (context.layout.rowBytes() + BlockSort.bytesPerRow());
    long affordable = context.memory.pool().limit() / MEMORY_SHARE / bytes;
    wanted = shares && rows >= MIN_SHARED_ROWS ? Math.clamp(affordable, 1, jobs.capacity()) : 1;
    // Helpers also move the rows, which leaves the reader less to do alone.
    movesRows = inPlace || wanted > 1;
    prepared = 0;
    started = 0;
    retired = 0;
    given = false;
  }

  /// Does a bounded amount of work. After OUTPUT, [#output] has the next rows until the next call.
  Step next() {
    if (prepared < wanted) {
      prepareAnother();
      return Step.PROGRESS;
    }
    if (given) {
      given = false;
      retired++;
      jobs.retire();
    }
    if (partitioner.hasNext() && started - retired < prepared) {
      MergePartition partition = ring.get(started % prepared);
      if (partitioner.next(partition)) {
        started++;
        jobs.add(partition);
      }
      return Step.PROGRESS;
    }
    if (started == retired) {
      return Step.FINISHED;
    }
    Step step = jobs.next();
    given = step == Step.OUTPUT;
    return step;
  }

  private void prepareAnother() {
    if (ring.size() == prepared) {
      ring.add(new MergePartition(context));
    }
    MergePartition partition = ring.get(prepared);
    try {
      partition.prepare(partitionRows, movesRows);
      prepared++;
    } catch (LimitReachedException e) {
      if (prepared == 0) {
        throw e;
      }
      // Memory is short, so the reader goes on alone.
      releaseFrom(1);
      prepared = 1;
      wanted = 1;
    }
    if (prepared == wanted) {
      jobs.start(wanted > 1);
    }
  }

  MergePartition output() {
    return ring.get(retired % prepared);
  }

  private void releaseFrom(int first) {
    for (int i = first; i < ring.size(); i++) {
      ring.get(i).release();
    }
  }

  /// Waits for other threads to leave, and gives all memory back. It can be used again.
  void release() {
    jobs.halt();
    releaseFrom(0);
  }
}
