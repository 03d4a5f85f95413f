package dev.eddy.exec.parallel;

import static dev.eddy.exec.pipeline.ParallelSink.MIN_REDUCED_ROWS;
import static dev.eddy.exec.pipeline.ParallelSink.TASKS_PER_THREAD;
import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.memory.batch.Chunk;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A scan that shares its rows with other threads. Each runs a copy of the pipeline's first stages
/// on *morsels* of rows, and this gives what they make to the later stages, in row order.
///
/// The *driver*, the thread that steps the cursor, scans the first rows alone, so that a small
/// execution never pays for other threads. Only it calls this.
public final class ParallelScan implements Source {
  private static final long SOLO_ROWS = 64 * 1024;

  private static final long MAX_TASK_BYTES = 4 << 20;
  private static final long FIRST_STREAMED_ROWS = 16 * 1024;
  private static final long MAX_MORSEL_ROWS = 256 * 1024;

  private static final int THREADS_THAT_FILL_A_LINK = 16;

  private enum Phase {
    /// The driver's scan will pause, and leave its other rows to the tasks.
    SOLO,
    /// The driver's scan has the first morsel, and the tasks have the others.
    LEADING,
    SHARED,
    /// A task has failed or their memory is wanted, and the tasks are being stopped.
    GIVING_UP,
    /// The driver's scan has all the rows that are left.
    ALONE
  }

  private final TaskContext context;
  private final TableInput input;
  private final TableScan scan;
  private final int operators;
  private final boolean keepsRowNumbers;
  private final BooleanSupplier isShareable;
  private final boolean flattens;
  private final @Nullable ParallelSink sink;
  private final Function<TaskContext, Branch> branches;
  private final WorkerPool workers;

  // Built when an execution first outgrows the driver's share.
  private ScanTask[] tasks = {};
  private @Nullable Schedule schedule;

  private Phase phase = Phase.ALONE;
  private long morselRows;

  /// Whether the tasks reduce their morsels, rather than pass their rows on as they come.
  private boolean reduces;

  /// The task's chunk that the later stages were last given.
  private @Nullable Chunk output;

  /// The first row that the tasks have not dealt with; or [Long#MAX_VALUE] while a morsel that was
  /// reduced or joined is being passed on, since there is then no row to resume from.
  private long nextRow;

  /// @param own the driver's stages
  /// @param flattens whether the next stage would flatten every column anyway
  /// @param sink null unless the branch leads straight to it
  /// @param branches builds the same stages for a task
  public ParallelScan(
      Branch own,
      boolean flattens,
      @Nullable ParallelSink sink,
      Function<TaskContext, Branch> branches,
      TableInput input,
      TaskContext context,
      WorkerPool workers) {
    scan = own.scan();
    operators = own.operators().size();
    keepsRowNumbers = own.keepsRowNumbers();
    isShareable = own.isShareable();
    this.flattens = flattens;
    this.sink = sink;
    this.branches = branches;
    this.input = input;
    this.context = context;
    this.workers = workers;
  }

  @Override
  public void start() {
    scan.start();
    scan.pauseAfter(soloRows());
    phase = Phase.SOLO;
  }

  private long soloRows() {
    int splitRows = context.settings().splitRows();
    return splitRows > 0 ? 2L * splitRows : SOLO_ROWS;
  }

  @Override
  public Step next() {
    if (phase == Phase.SHARED) {
      return nextShared(requireNonNull(schedule));
    }
    if (phase == Phase.GIVING_UP) {
      return tryHalt() ? goOnAlone() : Step.WAITING;
    }
    if (phase == Phase.LEADING) {
      return lead(requireNonNull(schedule));
    }
    Step step = scan.next(context.profiler());
    if (step == Step.FINISHED && phase == Phase.SOLO && scan.nextRow() < input.end()) {
      if (isShareable.getAsBoolean() && !waitsForANetwork()) {
        share(scan.nextRow());
      } else {
        phase = Phase.ALONE;
        scan.resume(scan.nextRow(), input.end());
      }
      return Step.PROGRESS;
    }
    return step;
  }

  /// A few tasks have only a morsel each in flight, where one scan reads far ahead.
  private boolean waitsForANetwork() {
    return input.parts().isRemote()
        && context.reads().reads() > 0
        && workers.parallelism() < THREADS_THAT_FILL_A_LINK;
  }

  private Schedule buildTasks() {
    ScanTask[] built = new ScanTask[TASKS_PER_THREAD * workers.parallelism()];
    long limit = context.scratch().memory().pool().limit();
    long budget = Math.clamp(limit / 8 / built.length, 1, MAX_TASK_BYTES);
    for (int i = 0; i < built.length; i++) {
      TaskContext own = context.newSibling();
      built[i] = new ScanTask(branches.apply(own), flattens, input, own, budget);
    }
    tasks = built;
    return new Schedule(workers, context.wakeup(), List.of(built));
  }

  private void share(long begin) {
    if (schedule == null) {
      schedule = buildTasks();
    }
    // Reduced morsels depend on the rows alone, so that float sums come out the same each time.
    long left = input.end() - begin;
    long usual = Math.clamp(Long.highestOneBit(left / 16), MIN_REDUCED_ROWS, MAX_MORSEL_ROWS);
    long reduced =
        sink == null ? 0 : sink.reducedMorselRows(usual, soloRows(), left, workers.parallelism());
    reduces = reduced > 0;
    morselRows =
        context.settings().splitRows() > 0
            ? context.settings().splitRows()
            : reduces
                ? Math.ceilDiv(reduced, MIN_REDUCED_ROWS) * MIN_REDUCED_ROWS
                : FIRST_STREAMED_ROWS;
    phase = Phase.SHARED;
    for (ScanTask task : tasks) {
      task.startExecution();
      task.settle(context, reduces);
    }
    nextRow = begin;
    if (sink != null && reduced > usual && sink.takesFirstMorsel()) {
      phase = Phase.LEADING;
      nextRow = Math.min(input.end(), begin + morselRows - begin % morselRows);
      scan.resume(begin, nextRow);
    }
    schedule.start(nextRow, input.end(), morselRows);
  }

  private Step lead(Schedule turns) {
    turns.recruit();
    Step step = scan.next(context.profiler());
    if (step != Step.FINISHED) {
      return step;
    }
    phase = Phase.SHARED;
    return Step.PROGRESS;
  }

  private Step nextShared(Schedule turns) {
    if (output != null) {
      output = null;
      turns.outputUsed();
    }
    return switch (turns.turn()) {
      case OUTPUT -> {
        output = tasks[turns.head()].takeOutput();
        nextRow =
            reduces || !keepsRowNumbers
                ? Long.MAX_VALUE
                : output.rowIndex(output.rowCount() - 1) + 1;
        yield Step.OUTPUT;
      }
      case END -> finishMorsel(tasks[turns.head()], turns);
      case AGAIN -> Step.PROGRESS;
      case WAIT -> Step.WAITING;
      case DONE -> {
        stop();
        yield Step.FINISHED;
      }
    };
  }

  /// If the task failed, the driver goes on alone. It then meets the failure as one thread would;
  /// or does not, if it came of the memory that the tasks took, or of a row that a top-N had no
  /// need to compute.
  private Step finishMorsel(ScanTask task, Schedule turns) {
    Throwable failure = task.failure;
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      // A source that has failed is not asked again.
      if (!(failure instanceof EddyException)
          || failure instanceof EddyIoException
          || nextRow > input.end()) {
        throw (RuntimeException) failure;
      }
      nextRow = Math.max(nextRow, task.begin);
      phase = Phase.GIVING_UP;
      return Step.PROGRESS;
    }
    Step combined = task.combine();
    if (combined != Step.FINISHED) {
      return combined;
    }
    if (!reduces && context.settings().splitRows() == 0) {
      resizeMorsels(task, turns);
    }
    nextRow = task.end;
    task.settle(context, reduces);
    // The tasks hold by now whatever spans the driver's rows and theirs.
    scan.stop();
    turns.retire();
    return Step.PROGRESS;
  }

  private Step goOnAlone() {
    stop();
    scan.start(nextRow, input.end(), false, input.scope());
    return Step.PROGRESS;
  }

  /// Aims for morsels whose output a task can hold, since the rest must wait for the driver.
  private void resizeMorsels(ScanTask task, Schedule turns) {
    long rows = task.end - task.begin;
    if (rows == morselRows) {
      long fitting = (long) Math.min(2.0 * rows, rows / task.load());
      long least =
          Math.min(Integer.highestOneBit(context.settings().batchRows()), FIRST_STREAMED_ROWS);
      morselRows = Math.clamp(Long.highestOneBit(fitting), least, MAX_MORSEL_ROWS);
      turns.setMorselRows(morselRows);
    }
  }

  @Override
  public Chunk output() {
    return output != null ? output : scan.output();
  }

  @Override
  public int operatorsApplied() {
    return output != null ? operators : 0;
  }

  @Override
  public long pinnedBytes() {
    // The tasks go on after the output, so this counts what they may come to hold.
    return scan.pinnedBytes() + (hasTasksRunning() ? tasks.length * tasks[0].mostBytes() : 0);
  }

  /// The tasks give up what they have read ahead, and the driver goes on alone.
  @Override
  public boolean suspend() {
    if (!hasTasksRunning() || phase == Phase.LEADING || nextRow > input.end()) {
      return scan.suspend();
    }
    phase = Phase.GIVING_UP;
    boolean halted = tryHalt();
    if (halted) {
      goOnAlone();
    }
    return halted;
  }

  private boolean hasTasksRunning() {
    return phase != Phase.SOLO && phase != Phase.ALONE;
  }

  @Override
  public boolean tryHalt() {
    return !hasTasksRunning() || requireNonNull(schedule).tryHalt();
  }

  @Override
  public void halt() {
    if (hasTasksRunning()) {
      requireNonNull(schedule).halt();
    }
  }

  @Override
  public void stop() {
    if (hasTasksRunning()) {
      halt();
      for (ScanTask task : tasks) {
        task.endExecution(context);
      }
    }
    phase = Phase.ALONE;
    output = null;
    scan.stop();
  }
}
