package dev.eddy.exec.join;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.sort.SortSink;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.Spill;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import java.util.List;

/// Sorts a build partition of an as-of join that must be loaded in pieces. The first piece in which
/// a probe row has a match then has its nearest. For the cursor's thread.
final class NearestFirst {
  private final SidePartitions side;
  private final Spill spill;
  private final TaskContext context;
  private final SortSink sink;
  private final Source sorted;
  private final FrameWriter writer;
  private FrameStream stream;
  private boolean started;
  private boolean drained;

  NearestFirst(Relation.HashJoin join, SidePartitions side, Spill spill, TaskContext context) {
    this.side = side;
    this.spill = spill;
    this.context = context;
    JoinCondition.Bound bound = join.condition().bounds().getFirst();
    List<Relation.SortKey> keys = List.of(new Relation.SortKey(bound.build(), bound.isUpper()));
    sink =
        new SortSink(
            new Relation.Sort(join.build(), keys, RowLimit.NONE), RowCounts.ALL, context, null);
    sorted = sink.newSource();
    writer = new FrameWriter(spill);
    stream = spill.newStream();
  }

  /// Does a bounded part of sorting a reader's rows. Answers PROGRESS, WAITING or FINISHED.
  Step advance(FrameReader reader) {
    if (!started) {
      sink.start();
      started = true;
    }
    if (reader.has(0)) {
      Step step =
          reader.isReady(0) ? sink.accept(side.read(reader, context.scratch())) : Step.WAITING;
      if (step == Step.NEED_INPUT) {
        reader.advance();
      }
      return step.asUnfinished();
    }
    Step step = spill.write(stream, drained);
    if (step != Step.FINISHED || drained) {
      return step;
    }
    step = sorted.next();
    if (step == Step.OUTPUT) {
      side.append(sorted.output(), stream, writer, context.workspace());
    }
    drained = step == Step.FINISHED;
    return step.asUnfinished();
  }

  /// Hands over the sorted rows.
  FrameStream take() {
    FrameStream rows = stream;
    stream = spill.newStream();
    release();
    return rows;
  }

  void release() {
    sink.stop();
    stream.release();
    started = false;
    drained = false;
  }
}
