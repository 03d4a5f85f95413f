package dev.eddy.exec.aggregate;

import static dev.eddy.exec.keys.Partitioner.MAX_PARTITIONS;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Aggregates every partition of a lane that has all its rows, and gives a stream of results for
/// each. A partition that does not fit is split by another hash. For the cursor's thread.
final class LaneResults {
  private static final int MIN_PARTS = 4;

  private final Lane lane;
  private final Spill spill;
  private final Partitioner partitioner;
  private final PartitionJobs jobs;
  private final FrameReader reader;
  private final Chunk[] frames;

  // A stack of the partitions that wait, with the depth of each.
  private final List<FrameStream> waiting = new ArrayList<>();
  private int[] depths = {};

  /// The partition that is being split, and the depth of its parts.
  private @Nullable FrameStream splitting;

  private int depth;

  /// Whether the partitioner has rows that are to go on the stack.
  private boolean dealing = true;

  LaneResults(Lane lane, Partitioner partitioner, PartitionJobs jobs, Spill spill) {
    this.lane = lane;
    this.partitioner = partitioner;
    this.jobs = jobs;
    this.spill = spill;
    reader = new FrameReader(spill);
    frames = lane.newChunks();
  }

  /// Works towards the next results. After OUTPUT, the caller must [#take] them.
  Step next(Workspace w) {
    if (dealing) {
      return deal(w);
    }
    while (!waiting.isEmpty() && jobs.hasRoom()) {
      jobs.start(waiting.removeLast(), depths[waiting.size()], false);
    }
    if (jobs.isIdle()) {
      jobs.release();
      return Step.FINISHED;
    }
    Step step = jobs.next();
    if (step != Step.OUTPUT || !jobs.head().hasOverflowed()) {
      return step;
    }
    PartitionJob job = jobs.head();
    depth = job.depth() + 1;
    partitioner.start(depth, Math.clamp(job.partsNeeded(), MIN_PARTS, MAX_PARTITIONS));
    splitting = job.takeInput();
    jobs.retire();
    reader.open(splitting);
    dealing = true;
    return Step.PROGRESS;
  }

  /// Hands over the results of one partition.
  FrameStream take() {
    FrameStream results = jobs.head().takeOutput();
    jobs.retire();
    return results;
  }

  private Step deal(Workspace w) {
    boolean spills = spill.isUsed() || splitting != null;
    boolean dealt = !reader.has(0) && partitioner.flush(w);
    Step step = spills ? partitioner.write(dealt) : Step.FINISHED;
    if (step != Step.FINISHED) {
      return step;
    }
    if (dealt) {
      stackPartitions();
    } else if (!reader.isReady(0)) {
      return Step.WAITING;
    } else if (reader.has(0)) {
      FrameFormat format = lane.formats().get(reader.kind());
      if (partitioner.prepare(format, w)) {
        reader.read(0, format, frames[format.kind()], w.scratch());
        partitioner.add(frames[format.kind()], w);
        reader.advance();
      }
    }
    return Step.PROGRESS;
  }

  /// The first comes off first, so that frames which lie side by side are freed in turn.
  private void stackPartitions() {
    if (depths.length < waiting.size() + MAX_PARTITIONS) {
      depths = Arrays.copyOf(depths, 2 * waiting.size() + MAX_PARTITIONS);
    }
    for (int partition = MAX_PARTITIONS - 1; partition >= 0; partition--) {
      if (!partitioner.stream(partition).isEmpty()) {
        depths[waiting.size()] = depth;
        waiting.add(partitioner.take(partition));
      }
    }
    partitioner.release();
    endSplit();
    dealing = false;
  }

  private void endSplit() {
    reader.close();
    if (splitting != null) {
      spill.release(splitting);
      splitting = null;
    }
  }

  /// Waits for other threads to leave, and gives all memory back. It can be used again.
  void release() {
    jobs.release();
    endSplit();
    while (!waiting.isEmpty()) {
      spill.release(waiting.removeLast());
    }
    depth = 0;
    dealing = true;
  }
}
