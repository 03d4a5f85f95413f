package dev.eddy.exec.aggregate;

import static dev.eddy.exec.keys.Partitioner.MAX_PARTITIONS;

import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameStream;

/// Replaces the rows in a lane's partitions by the states of their groups, so that memory grows
/// with the groups and not with the rows. All are in memory. For the cursor's thread.
final class Folding {
  private final Partitioner partitioner;
  private final PartitionJobs jobs;

  // The partitions whose jobs have started, and those that are back in their places.
  private int started;
  private int finished;

  /// The partitions that are to be folded. Until one with rows has shown that it pays, no more.
  private int wanted;

  Folding(Partitioner partitioner, PartitionJobs jobs) {
    this.partitioner = partitioner;
    this.jobs = jobs;
  }

  /// @param insists whether to go on even if the first partition does not shrink to half
  void start(boolean insists) {
    started = 0;
    finished = 0;
    wanted = partitioner.heldBytes() == 0 ? 0 : insists ? MAX_PARTITIONS : 1;
  }

  /// Answers PROGRESS, WAITING or FINISHED. No rows may be added meanwhile.
  Step next() {
    if (finished == wanted) {
      return Step.FINISHED;
    }
    while (started < wanted && jobs.hasRoom()) {
      jobs.start(partitioner.take(started++), 0, true);
    }
    Step step = jobs.next();
    if (step != Step.OUTPUT) {
      return step;
    }
    PartitionJob job = jobs.head();
    long before = job.input().bytes();
    boolean shrank = !job.hasOverflowed() && job.output().bytes() < before;
    FrameStream folded = partitioner.stream(finished++);
    folded.adopt(shrank ? job.output() : job.input());
    if (2 * folded.bytes() < before) {
      wanted = MAX_PARTITIONS;
    } else if (before == 0) {
      wanted = Math.max(wanted, Math.min(finished + 1, MAX_PARTITIONS));
    }
    jobs.retire();
    return Step.PROGRESS;
  }
}
