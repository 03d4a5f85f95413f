package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.parallel.Crew;
import dev.eddy.exec.parallel.Schedule;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Stands in for a pipeline's scan on the rows that it shares with other threads. It gives the
/// pipeline's stages what the strands make, in row order. Only the driver calls it.
final class ParallelScan {
  /// With two, a thread has other work while a strand waits for a read, or for the driver.
  private static final int STRANDS_PER_THREAD = 2;

  private static final long MAX_STRAND_BYTES = 4 << 20;
  private static final long FIRST_STREAMED_ROWS = 16 * 1024;
  private static final long MIN_REDUCED_ROWS = 64 * 1024;
  private static final long MAX_MORSEL_ROWS = 256 * 1024;

  private final Worker worker;
  private final ScanStrand[] strands;
  private final Schedule schedule;
  private final Operator next;
  private final @Nullable AggregateSink aggregate;
  private final @Nullable SortSink sort;

  private boolean running;
  private long morselRows;

  /// Whether morsels are sized by their output, which is their rows as they come.
  private boolean streaming;

  private boolean outputInUse;
  private boolean givingUp;
  private long nextRow;
  private long end;

  /// @param next takes the statement's results, or the inputs of its grouping
  ParallelScan(
      Statement statement, QueryPlan plan, Dataset data, Worker worker, Crew crew, Operator next) {
    this.worker = worker;
    this.next = next;
    aggregate = next instanceof AggregateSink sink ? sink : null;
    sort = next instanceof SortSink sink ? sink : null;
    strands = new ScanStrand[STRANDS_PER_THREAD * crew.parallelism()];
    long budget =
        Math.clamp(
            worker.scratch().memory().pool().limit() / 8 / strands.length, 1, MAX_STRAND_BYTES);
    Arrays.setAll(strands, _ -> new ScanStrand(statement, plan, data, worker, budget));
    schedule = new Schedule(crew, worker.wakeup(), List.of(strands));
  }

  void start(long begin, long end) {
    boolean aggregates = aggregate != null && aggregate.isReducing();
    streaming = sort == null && !aggregates;
    // Reduced morsels depend on the rows alone, so that float sums come out the same each time.
    morselRows =
        worker.settings().splitRows() > 0
            ? worker.settings().splitRows()
            : streaming
                ? FIRST_STREAMED_ROWS
                : Math.clamp(
                    Long.highestOneBit((end - begin) / 16), MIN_REDUCED_ROWS, MAX_MORSEL_ROWS);
    for (ScanStrand strand : strands) {
      strand.startExecution(aggregates);
      strand.settle(worker, sort);
    }
    nextRow = begin;
    this.end = end;
    outputInUse = false;
    givingUp = false;
    running = true;
    schedule.start(begin, end, morselRows);
  }

  boolean isRunning() {
    return running;
  }

  /// Once this has finished, the first row that it has not dealt with.
  long nextRow() {
    return nextRow;
  }

  /// As [QueryScan#step]. If a strand fails, this finishes early, and leaves the driver to meet the
  /// failure as one thread would; or not to, if it came of the memory that the strands took, or of
  /// a row that a top-N had no need to compute.
  Step step() {
    if (givingUp) {
      return tryStop() ? Step.FINISHED : Step.WAITING;
    }
    if (outputInUse) {
      outputInUse = false;
      schedule.outputUsed();
    }
    return switch (schedule.turn()) {
      case OUTPUT -> pass(strands[schedule.head()].takeOutput());
      case END -> finishMorsel(strands[schedule.head()]);
      case AGAIN -> Step.PROGRESS;
      case WAIT -> Step.WAITING;
      case DONE -> {
        nextRow = end;
        stop();
        yield Step.FINISHED;
      }
    };
  }

  private Step pass(Chunk chunk) {
    outputInUse = true;
    // Sorted rows leave no row before which all is done.
    nextRow = streaming ? chunk.rowIndex(chunk.rowCount() - 1) + 1 : Long.MAX_VALUE;
    next.push(chunk);
    return Step.OUTPUT;
  }

  private Step finishMorsel(ScanStrand strand) {
    Throwable failure = strand.failure();
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      // A source that has failed is not asked again.
      if (!(failure instanceof EddyException)
          || failure instanceof EddyIoException
          || nextRow > end) {
        throw (RuntimeException) failure;
      }
      nextRow = Math.max(nextRow, strand.begin());
      givingUp = true;
      return Step.PROGRESS;
    }
    AggregateSink groups = strand.groups();
    if (groups != null && !requireNonNull(aggregate).merge(groups)) {
      return Step.PROGRESS;
    }
    if (streaming && worker.settings().splitRows() == 0) {
      resizeMorsels(strand);
    }
    nextRow = strand.end();
    strand.settle(worker, sort);
    // The strands hold by now whatever spans the driver's rows and theirs.
    worker.cache().clear();
    schedule.retire();
    return Step.PROGRESS;
  }

  /// Aims for morsels whose output a strand can hold, since the rest must wait for the driver.
  private void resizeMorsels(ScanStrand strand) {
    long rows = strand.end() - strand.begin();
    if (rows == morselRows) {
      long fitting = (long) Math.min(2.0 * rows, rows / strand.load());
      long least =
          Math.min(Integer.highestOneBit(worker.settings().batchRows()), FIRST_STREAMED_ROWS);
      morselRows = Math.clamp(Long.highestOneBit(fitting), least, MAX_MORSEL_ROWS);
      schedule.setMorselRows(morselRows);
    }
  }

  /// Waits until no other thread works on the execution, and keeps the last output.
  void halt() {
    schedule.halt();
  }

  /// As [#stop], unless that would have to wait. The worker is then signalled when it would not.
  boolean tryStop() {
    if (running && !schedule.tryHalt()) {
      return false;
    }
    stop();
    return true;
  }

  void stop() {
    if (running) {
      schedule.halt();
      running = false;
      for (ScanStrand strand : strands) {
        strand.endExecution(worker);
      }
    }
  }
}
