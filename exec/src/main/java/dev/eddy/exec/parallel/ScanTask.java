package dev.eddy.exec.parallel;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.memory.batch.Chunk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [Branch] on one morsel of rows at a time, and keeps the results until the driver has used
/// them. Any thread may take its next step, but only one at a time.
final class ScanTask {
  private final TaskContext context;
  private final TableInput input;
  private final TableScan scan;
  private final Pins pins;
  private final ParallelSink.@Nullable Local local;
  private final Outbox outbox;
  private final Pipeline pipeline;

  /// The scratch memory that outputs may fill before the driver must catch up.
  private final long budget;

  // Guarded by the schedule. While there is an owner, only it writes any but `taken`.
  @Nullable Thread owner;
  long begin;
  long end;
  boolean opened;
  boolean finished;
  boolean full;

  /// What ended its morsel early, if anything did.
  @Nullable Throwable failure;

  /// The outputs of this morsel that have been made, and those that the driver is done with.
  int made;

  int taken;

  // The owner's own, from taking the task to putting it back.
  boolean drained;
  Step outcome = Step.PROGRESS;

  /// Whether the scan has had a morsel in this execution.
  private boolean started;

  // Since the outbox was last drained: its chunks, and the segments held before the first of them.
  private int lent;
  private long heldBefore;

  /// The scratch memory that this morsel's outputs have taken, before the last drain and since.
  private long drainedBytes;

  private long lentBytes;

  /// @param flattens whether the next stage would flatten every column anyway
  ScanTask(Branch branch, boolean flattens, TableInput input, TaskContext context, long budget) {
    this.context = context;
    this.input = input;
    this.budget = budget;
    scan = branch.scan();
    pins = scan.context().pins();
    local = branch.local();
    outbox = new Outbox(branch.outputs(), flattens, context);
    List<Sink> stages = new ArrayList<>(branch.operators());
    if (local != null) {
      stages.add(local);
    }
    stages.add(outbox);
    pipeline = new Pipeline(context, List.of(), scan, stages);
  }

  /// Signalled when a read that this task waits for has ended.
  Wakeup wakeup() {
    return context.wakeup();
  }

  void startExecution() {
    started = false;
    context.startExecution();
    pipeline.start();
  }

  boolean canRun() {
    return owner == null && !finished && !wakeup().isArmed() && (!full || taken == made);
  }

  /// Takes a step. Called by the owner, with no lock held. Throws nothing.
  void advance() {
    wakeup().clear();
    try {
      if (!opened) {
        opened = true;
        open();
      }
      outcome = step();
      if (outcome == Step.WAITING) {
        wakeup().arm();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
      outcome = Step.FINISHED;
    }
  }

  /// Turns to a morsel whose rows come after those of every earlier one.
  private void open() {
    pins.setLent(false);
    if (started) {
      scan.resume(begin, end);
    } else {
      scan.start(begin, end, false, input.scope());
    }
    started = true;
    pipeline.reopen();
    drainedBytes = 0;
    lentBytes = 0;
  }

  private Step step() {
    if (drained) {
      lent = 0;
      drainedBytes += lentBytes;
      lentBytes = 0;
      pipeline.releaseOutputs();
      pins.setLent(false);
      heldBefore = pins.heldBytes();
    }
    Step step;
    try {
      step = pipeline.step();
    } finally {
      context.reads().submit();
    }
    if (step == Step.OUTPUT) {
      lent++;
      lentBytes = context.scratch().usedBytes();
      pipeline.keepOutput();
      pins.setLent(true);
    }
    return step;
  }

  /// Whether it must not take another step until the driver is done with its outputs.
  boolean isFull() {
    return lent == Outbox.CAPACITY
        || (lent > 0 && (lentBytes >= budget || pins.heldBytes() - heldBefore >= 2 * budget));
  }

  /// About the most that its outputs keep in memory: scratch, and twice as much in segments.
  long mostBytes() {
    return 3 * budget;
  }

  /// How much of the room for outputs the last morsel needed, where 1 is all of it.
  double load() {
    return Math.max((double) (drainedBytes + lentBytes) / budget, (double) made / Outbox.CAPACITY);
  }

  Chunk takeOutput() {
    return outbox.take();
  }

  /// See [ParallelSink.Local#combine].
  Step combine() {
    return local == null ? Step.FINISHED : local.combine();
  }

  /// Forgets the last morsel, and gives the driver its counts.
  void settle(TaskContext driver, boolean reduces) {
    driver.takeCounts(context);
    if (local != null) {
      local.reset(reduces);
    }
  }

  /// Gives back the memory that an execution took. It can be used again.
  void endExecution(TaskContext driver) {
    driver.takeCounts(context);
    pipeline.stop();
    context.scratch().release();
  }
}
