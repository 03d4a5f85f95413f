package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.sort.ExternalMerge;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finishes an aggregate that has [PartitionedRows]. For the cursor's thread.
///
/// It first finds each lane's distinct pairs, and counts them in their groups. If the groups are in
/// partitions too, it aggregates each, and merges their results by the numbers of their first rows.
final class PartitionedGroups {
  private final List<Lane> lanes;
  private final GroupTable table;
  private final PartitionedRows rows;
  private final Spill spill;
  private final TaskContext context;
  private final MemoryBudget budget;
  private final LaneResults[] results;
  private final ExternalMerge merge;
  private final FrameReader reader;
  private final Chunk keys;

  /// The lanes from this on have been finished. The first lane goes last.
  private int finished;

  /// The groups of one partition's distinct pairs, while they are being counted.
  private @Nullable FrameStream counting;

  private long resultBytes;
  private boolean writesResults;

  /// @param jobs for each lane
  PartitionedGroups(
      List<Lane> lanes,
      GroupTable table,
      PartitionedRows rows,
      PartitionJobs[] jobs,
      Spill spill,
      TaskContext context) {
    this.lanes = lanes;
    this.table = table;
    this.rows = rows;
    this.spill = spill;
    this.context = context;
    budget = spill.newBudget();
    results =
        IntStream.range(0, lanes.size())
            .mapToObj(i -> new LaneResults(lanes.get(i), rows.partitioner(i), jobs[i], spill))
            .toArray(LaneResults[]::new);
    merge = ExternalMerge.byNumber(lanes.getFirst().results().types(), spill, context);
    reader = new FrameReader(spill);
    keys = new Chunk(lanes.getFirst().grouping().keyCount());
    finished = lanes.size();
  }

  /// Does a bounded part of all that comes before the first result. Answers PROGRESS, WAITING or
  /// FINISHED. The table has no group unless the first lane has none.
  Step finish() {
    Workspace w = context.workspace();
    if (counting != null) {
      return count(counting, w);
    }
    Step step = writesResults ? merge.write() : Step.FINISHED;
    if (step != Step.FINISHED || finished == (rows.hasGroups() ? 0 : 1)) {
      return step;
    }
    LaneResults lane = results[finished - 1];
    step = lane.next(w);
    if (step == Step.FINISHED) {
      finished--;
    } else if (step == Step.OUTPUT && finished > 1) {
      counting = lane.take();
      reader.open(counting);
    } else if (step == Step.OUTPUT) {
      keep(lane.take());
    }
    return step.asUnfinished();
  }

  private Step count(FrameStream pairs, Workspace w) {
    Step step = spill.isUsed() ? rows.partitioner(0).write(false) : Step.FINISHED;
    if (step != Step.FINISHED) {
      return step;
    }
    if (!reader.isReady(0)) {
      return Step.WAITING;
    }
    FrameFormat format = lanes.get(finished - 1).results();
    if (!reader.has(0)) {
      spill.release(pairs);
      counting = null;
    } else if (!rows.hasGroups() || rows.partitioner(0).prepare(format, w)) {
      reader.read(0, format, keys, w.scratch());
      if (rows.hasGroups()) {
        rows.partitioner(0).add(keys, w);
      } else {
        table.distincts()[finished - 2].countEach(table.groupsOf(keys, w), w.scratch());
      }
      reader.advance();
    }
    return Step.PROGRESS;
  }

  private void keep(FrameStream run) {
    resultBytes += run.heldBytes();
    merge.add(run);
    writesResults |=
        spill.isUsed()
            || (spill.isPossible() && budget.isExceeded(resultBytes, spill.writingBytes()));
  }

  /// After [#finish], works towards the next groups of the first lane.
  Step next(Chunk out) {
    return merge.next(out, context.settings().batchRows());
  }

  /// Waits for other threads to leave, and gives all memory back. It can be used again.
  void release() {
    for (LaneResults lane : results) {
      lane.release();
    }
    reader.close();
    if (counting != null) {
      spill.release(counting);
      counting = null;
    }
    merge.release();
    finished = lanes.size();
    resultBytes = 0;
    writesResults = false;
  }
}
