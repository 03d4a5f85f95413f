package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.node.BoundFilter;
import dev.eddy.exec.parallel.Crew;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A scan, its operators and a sink, with the worker that they share. It is built once for a
/// cursor, and re-armed for each execution. One thread at a time.
public final class Pipeline implements Execution {
  /// The driver scans this many rows alone, so that a small execution never pays for other threads.
  private static final long SOLO_ROWS = 64 * 1024;

  private final Worker worker;
  private final boolean reversed;
  private final ChunkView view;
  private final QueryScan scan;
  private final Limit limit;

  /// The stage that the scan pushes into.
  private final Operator head;

  /// In the order that rows pass through them.
  private final Barrier[] barriers;

  /// What the barriers hold, for when it outgrows the memory limit.
  private final String held;

  /// Null if the driver always works alone.
  private final @Nullable Supplier<ParallelScan> sharing;

  /// Built when an execution first outgrows [#SOLO_ROWS].
  private @Nullable ParallelScan shared;

  /// Whether the scan will pause, and leave its other rows to [#shared].
  private boolean solo;

  private final @Nullable TailProbe probe;
  private boolean probing;
  private long begin;
  private long end;

  /// How many sources have finished: the scan, and then each barrier.
  private int drained;

  /// @param plan yields what the statement has [Statement#scanned]
  /// @param view where each batch is shown
  public Pipeline(
      Statement statement, QueryPlan plan, Dataset data, Worker worker, ChunkView view, Crew crew) {
    this.worker = worker;
    reversed = statement.reversed();
    this.view = view;
    limit = new Limit(statement.limit(), new BatchSink(worker, view));
    Statement.Grouping grouping = statement.grouping();
    SortSink sort =
        statement.order().isEmpty()
            ? null
            : new SortSink(statement, statement.outputs().size(), worker, limit);
    Operator last = sort == null ? limit : sort;
    if (grouping == null) {
      head = last;
      barriers = sort == null ? new Barrier[0] : new Barrier[] {sort};
      held =
          sort == null
              ? ""
              : "ORDER BY holds its rows in memory, so select fewer or add a small limit";
      BoundFilter bound = sort == null ? null : sort.boundFilter(statement, plan, data);
      scan = new QueryScan(plan, data, worker, bound, null);
      probe =
          sort == null || bound == null || reversed
              ? null
              : new TailProbe(statement, plan, data, worker, scan, sort);
    } else {
      AggregateSink aggregate =
          new AggregateSink(
              grouping, worker, new Compute(grouping.outputs(), statement.results(), worker, last));
      head = new Compute(grouping.scanned(), grouping.inputs(), worker, aggregate);
      barriers = sort == null ? new Barrier[] {aggregate} : new Barrier[] {aggregate, sort};
      held = "GROUP BY and count(DISTINCT) hold their distinct values in memory";
      scan = aggregate.newScan(plan, data);
      probe = null;
    }
    Operator first = barriers.length == 0 ? limit : barriers[0];
    sharing =
        crew.parallelism() == 1 || reversed
            ? null
            : () -> new ParallelScan(statement, plan, data, worker, crew, first);
    worker.onRelease(this::releaseBarriers);
  }

  /// Starts on a range of rows, which lies within the table.
  public void start(long begin, long end) {
    worker.startExecution();
    limit.start();
    drained = 0;
    this.begin = begin;
    this.end = end;
    probing = probe != null && probe.start(begin, end);
    if (!probing) {
      startScan();
    }
  }

  private void startScan() {
    scan.start(begin, end, reversed);
    solo = sharing != null;
    if (solo) {
      int splitRows = worker.settings().splitRows();
      scan.pauseAfter(splitRows > 0 ? 2L * splitRows : SOLO_ROWS);
    }
  }

  @Override
  public Step step() {
    view.unbind();
    worker.scratch().reset();
    if (limit.isReached()) {
      return shared == null || shared.tryStop() ? Step.FINISHED : Step.WAITING;
    }
    try {
      return stepStages();
    } catch (LimitReachedException e) {
      throw barriers.length == 0 ? e : new LimitReachedException(held + ": " + e.getMessage(), e);
    } finally {
      worker.cache().reads().submit();
    }
  }

  private Step stepStages() {
    if (drained < barriers.length && barriers[drained].catchUp()) {
      return Step.PROGRESS;
    }
    Step step = drained == 0 ? stepScan() : barriers[drained - 1].emit();
    if (drained == barriers.length) {
      return step;
    }
    if (step == Step.FINISHED) {
      drained++;
      worker.cache().clear();
    }
    return step == Step.WAITING ? step : Step.PROGRESS;
  }

  private Step stepScan() {
    if (probing) {
      Step step = requireNonNull(probe).step();
      if (step != Step.FINISHED) {
        return step;
      }
      probing = false;
      startScan();
      return Step.PROGRESS;
    }
    if (shared != null && shared.isRunning()) {
      Step step = shared.step();
      if (step != Step.FINISHED || shared.nextRow() == end) {
        return step;
      }
      scan.start(shared.nextRow(), end, false);
      return Step.PROGRESS;
    }
    Step step = scan.step(head);
    if (step != Step.FINISHED || !solo || scan.nextRow() >= end) {
      return step;
    }
    solo = false;
    if (shared == null) {
      shared = requireNonNull(sharing).get();
    }
    shared.start(scan.nextRow(), end);
    return Step.PROGRESS;
  }

  @Override
  public void halt() {
    if (shared != null) {
      shared.halt();
    }
  }

  @Override
  public void stop() {
    view.unbind();
    if (shared != null) {
      shared.stop();
    }
    worker.endExecution();
    releaseBarriers();
  }

  private void releaseBarriers() {
    for (Barrier barrier : barriers) {
      barrier.release();
    }
  }
}
