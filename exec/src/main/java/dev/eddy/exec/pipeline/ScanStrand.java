package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.Worker;
import dev.eddy.exec.node.BoundFilter;
import dev.eddy.exec.parallel.Strand;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import org.jspecify.annotations.Nullable;

/// Scans morsels with a worker of its own, and does as much of the query as can be done without the
/// rows of other morsels: it aggregates them, or sorts them, or just decodes them.
final class ScanStrand extends Strand {
  private final Worker worker;
  private final QueryScan scan;
  private final Outbox outbox;
  private final Operator head;
  private final @Nullable AggregateSink aggregate;
  private final @Nullable SortSink sort;

  /// The scratch memory that outputs may fill before the driver must catch up.
  private final long budget;

  private boolean aggregates;
  private boolean started;
  private boolean scanned;

  // Since the outbox was last drained: its chunks, and the segments held before the first of them.
  private int lent;
  private long heldBefore;

  // The output of this morsel.
  private int chunks;
  private long bytes;

  ScanStrand(Statement statement, QueryPlan plan, Dataset data, Worker driver, long budget) {
    this.budget = budget;
    worker = driver.sibling(wakeup);
    Statement.Grouping grouping = statement.grouping();
    if (grouping == null) {
      outbox = new Outbox(statement.results(), true, worker);
      aggregate = null;
      sort =
          statement.order().isEmpty()
              ? null
              : new SortSink(statement, statement.results().size(), worker, outbox);
      head = sort == null ? outbox : sort;
      BoundFilter bound = sort == null ? null : sort.boundFilter(statement, plan, data);
      scan = new QueryScan(plan, data, worker, bound, null);
    } else {
      outbox = new Outbox(grouping.inputs(), false, worker);
      aggregate = new AggregateSink(grouping, worker, outbox);
      sort = null;
      head = new Compute(grouping.scanned(), grouping.inputs(), worker, this::pushInputs);
      scan = aggregate.newScan(plan, data);
    }
    worker.onRelease(this::releaseResults);
  }

  private void pushInputs(Chunk chunk) {
    (aggregates ? requireNonNull(aggregate) : outbox).push(chunk);
  }

  /// @param aggregates whether to aggregate each morsel, rather than pass its rows on
  void startExecution(boolean aggregates) {
    this.aggregates = aggregates;
    started = false;
    worker.startExecution();
  }

  @Override
  protected void open(long begin, long end) {
    worker.cache().setLent(false);
    if (started) {
      scan.resume(begin, end);
    } else {
      scan.start(begin, end, false);
    }
    started = true;
    scanned = false;
    chunks = 0;
    bytes = 0;
  }

  @Override
  protected Step step(boolean drained) {
    Scratch scratch = worker.scratch();
    if (drained) {
      lent = 0;
      scratch.reset();
      worker.cache().setLent(false);
      heldBefore = worker.cache().heldBytes();
    }
    long before = scratch.usedBytes();
    int mark = scratch.mark();
    Step step;
    try {
      step = stepStages();
    } finally {
      worker.cache().reads().submit();
    }
    if (step == Step.OUTPUT) {
      lent++;
      chunks++;
      bytes += scratch.usedBytes() - before;
      worker.cache().setLent(true);
    } else {
      scratch.rewind(mark);
    }
    return step;
  }

  private Step stepStages() {
    if (sort == null) {
      Step step = scan.step(head);
      return aggregates && step == Step.OUTPUT ? Step.PROGRESS : step;
    }
    if (scanned) {
      return sort.emit();
    }
    Step step = sort.catchUp() ? Step.PROGRESS : scan.step(head);
    scanned = step == Step.FINISHED;
    return step == Step.WAITING ? step : Step.PROGRESS;
  }

  @Override
  protected boolean isFull() {
    return lent == Outbox.CAPACITY
        || (lent > 0
            && (worker.scratch().usedBytes() >= budget
                || worker.cache().heldBytes() - heldBefore >= 2 * budget));
  }

  /// How much of the room for outputs the last morsel needed, where 1 is all of it.
  double load() {
    return Math.max((double) bytes / budget, (double) chunks / Outbox.CAPACITY);
  }

  Chunk takeOutput() {
    return outbox.take();
  }

  /// The groups of the last morsel, if it was aggregated.
  @Nullable AggregateSink groups() {
    return aggregates ? aggregate : null;
  }

  /// Forgets the last morsel, and gives the driver its counts.
  ///
  /// @param best what the next morsel's rows must beat, if the query sorts its rows
  void settle(Worker driver, @Nullable SortSink best) {
    driver.takeCounts(worker);
    releaseBarriers();
    if (sort != null && best != null) {
      sort.adoptBound(best, driver.scratch());
    }
  }

  /// Gives back all memory that an execution took. It can be used again.
  void endExecution(Worker driver) {
    driver.takeCounts(worker);
    worker.endExecution();
    worker.scratch().release();
    releaseResults();
  }

  private void releaseResults() {
    outbox.release();
    releaseBarriers();
  }

  private void releaseBarriers() {
    if (aggregate != null) {
      aggregate.release();
    }
    if (sort != null) {
      sort.release();
    }
  }
}
