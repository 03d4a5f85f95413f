package dev.eddy.exec.aggregate;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.Spill;
import java.util.ArrayList;
import java.util.List;

/// Runs the [PartitionJob]s of one lane, and gives them back in order. Other threads may work on
/// several while all is in memory. Once the operator has spilled, they run one by one on the
/// cursor's thread, for which all the methods are.
final class PartitionJobs {
  private final Lane lane;
  private final Spill spill;
  private final TaskContext context;
  private final OrderedJobs jobs;
  private final List<PartitionJob> ring = new ArrayList<>();

  // The jobs that have been started, and those that the caller is done with.
  private int started;
  private int retired;

  private boolean alone;

  /// @param jobs serves one lane at a time
  PartitionJobs(Lane lane, Spill spill, OrderedJobs jobs, TaskContext context) {
    this.lane = lane;
    this.spill = spill;
    this.jobs = jobs;
    this.context = context;
  }

  boolean isIdle() {
    return started == retired;
  }

  boolean hasRoom() {
    return isIdle() || (!spill.isUsed() && started - retired < jobs.capacity());
  }

  /// See [PartitionJob#start].
  void start(FrameStream partition, int depth, boolean folds) {
    if (isIdle()) {
      started = 0;
      retired = 0;
      alone = spill.isUsed();
      jobs.start(true);
    }
    if (ring.size() == started % jobs.capacity()) {
      ring.add(new PartitionJob(lane, spill, context.newSibling()));
    }
    PartitionJob job = ring.get(started++ % jobs.capacity());
    job.start(partition, depth, folds, alone);
    if (!alone) {
      jobs.add(job);
    }
  }

  /// Answers OUTPUT if the [#head] is done, and otherwise PROGRESS or WAITING. There must be one.
  Step next() {
    if (!alone) {
      return jobs.next();
    }
    Step step = head().step();
    return step == Step.FINISHED ? Step.OUTPUT : step;
  }

  /// The earliest job.
  PartitionJob head() {
    return ring.get(retired % jobs.capacity());
  }

  /// Drops the head, with the streams that have not been taken from it.
  void retire() {
    head().dropStreams();
    retired++;
    if (!alone) {
      jobs.retire();
    }
  }

  /// Waits for other threads to leave, and gives all memory back. It can be used again.
  void release() {
    jobs.halt();
    for (int i = 0; i < ring.size(); i++) {
      ring.get(i).release();
    }
    retired = started;
  }
}
