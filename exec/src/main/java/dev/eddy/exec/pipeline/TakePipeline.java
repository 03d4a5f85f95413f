package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.index.KeyIndex;
import dev.eddy.exec.rows.RowSet;
import dev.eddy.exec.rows.Scope;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Serves rows by number, in the order asked. It is built once for a cursor, and re-armed for each
/// execution.
///
/// It takes the requests a batch at a time: it sorts them, drops those that fail the filter,
/// gathers the rest, and gives one row for each request. One that was dropped is all nulls.
public final class TakePipeline implements Execution {
  /// A request for a row that does not exist.
  private static final long MISSING = KeyIndex.ABSENT;

  private enum Stage {
    BETWEEN_BATCHES,
    FILTERING,
    GATHERING
  }

  private final Worker worker;
  private final ChunkView view;
  private final @Nullable QueryScan filter;
  private final RowSet candidates;
  private final Scope candidatesOnly;
  private final Operator keeper = this::keep;
  private final Gather gather;
  private final Limit limit;
  private final Chunk chunk;
  private final GrowableBuffer requests;

  /// The distinct rows of this batch that are still wanted, ascending.
  private final GrowableBuffer wanted;

  private final long mostRows;
  private Stage stage = Stage.BETWEEN_BATCHES;
  private int requestCount;
  private int served;
  private int batchSize;
  private int wantedCount;

  public TakePipeline(
      Statement statement, QueryPlan plan, Dataset data, Worker worker, ChunkView view) {
    check(statement);
    this.worker = worker;
    this.view = view;
    mostRows = statement.limit();
    limit = new Limit(mostRows, new BatchSink(worker, view));
    filter =
        plan.conjuncts().isEmpty()
            ? null
            : new QueryScan(withoutColumns(plan), data, worker, null, null);
    candidates = new RowSet(worker.scratch().memory());
    worker.onRelease(candidates::release);
    candidatesOnly = new Scope(null, Long.MAX_VALUE).choose(candidates);
    gather = new Gather(plan, data, worker);
    chunk = new Chunk(plan.columns().size());
    requests = worker.newBuffer();
    wanted = worker.newBuffer();
  }

  /// Throws unless a statement can be served by row number.
  public static void check(Statement statement) {
    if (!statement.isPlain() || statement.reversed()) {
      throw new BadQueryException(
          "take and lookup give one row for each asked for, so their query cannot aggregate or sort, or be reversed");
    }
  }

  /// The filter of `plan` alone.
  static QueryPlan withoutColumns(QueryPlan plan) {
    return new QueryPlan(plan.conjuncts(), new Fields(List.of(), List.of()), List.of());
  }

  /// Starts on `count` requests, and returns where the caller must put their i64 row numbers. Each
  /// lies within the table, or is [KeyIndex#ABSENT].
  public Span start(int count) {
    Span rows = requests.reserve(8L * count);
    worker.startExecution();
    limit.start();
    requestCount = (int) Math.min(count, mostRows);
    served = 0;
    stage = Stage.BETWEEN_BATCHES;
    return rows;
  }

  @Override
  public Step step() {
    view.unbind();
    worker.scratch().reset();
    try {
      if (stage == Stage.BETWEEN_BATCHES) {
        if (served == requestCount) {
          return Step.FINISHED;
        }
        startBatch();
      }
      return stage == Stage.FILTERING ? stepFilter(requireNonNull(filter)) : stepGather();
    } finally {
      worker.cache().reads().submit();
    }
  }

  private void startBatch() {
    batchSize = Math.min(worker.settings().batchRows(), requestCount - served);
    Span rows = wanted.reserve(8L * batchSize);
    rows.copyFrom(0, requests.span(), 8L * served, 8L * batchSize);
    LongSort.sort(rows, batchSize);
    wantedCount = 0;
    long previous = MISSING;
    for (int i = 0; i < batchSize; i++) {
      long row = rows.getLong(8L * i);
      if (row != previous && worker.scope().contains(row)) {
        rows.setLong(8L * wantedCount++, row);
      }
      previous = row;
    }
    if (filter == null) {
      startGather();
      return;
    }
    candidates.clear();
    for (int i = 0; i < wantedCount; i++) {
      candidates.add(rows.getLong(8L * i));
    }
    candidates.finish();
    wantedCount = 0;
    filter.start(0, previous + 1, false, candidatesOnly);
    stage = Stage.FILTERING;
  }

  private Step stepFilter(QueryScan scan) {
    Step step = scan.step(keeper);
    if (step == Step.FINISHED) {
      startGather();
    }
    return step == Step.WAITING ? step : Step.PROGRESS;
  }

  private void keep(Chunk passed) {
    for (int row = 0; row < passed.rowCount(); row++) {
      wanted.span().setLong(8L * wantedCount++, passed.rowIndex(row));
    }
  }

  private void startGather() {
    gather.start(wanted.span(), wantedCount);
    stage = Stage.GATHERING;
  }

  private Step stepGather() {
    Step step = gather.step();
    if (step != Step.FINISHED) {
      return step;
    }
    Rows picks = worker.scratch().rows(batchSize);
    Span rowIndices = worker.scratch().allocate(8L * batchSize);
    boolean missing = false;
    for (int i = 0; i < batchSize; i++) {
      long row = requests.span().getLong(8L * (served + i));
      int at = LongSort.firstAtLeast(wanted.span(), wantedCount, row);
      boolean hit = at < wantedCount && wanted.span().getLong(8L * at) == row;
      picks.set(i, hit ? at : wantedCount);
      rowIndices.setLong(8L * i, hit ? row : MISSING);
      missing |= !hit;
    }
    for (int i = 0; i < chunk.columnCount(); i++) {
      gather.column(i).appendNulls(missing ? 1 : 0);
      chunk.setColumn(i, Vectors.take(gather.column(i).vector(), picks, worker.workspace()));
    }
    chunk.setRows(batchSize, rowIndices);
    served += batchSize;
    stage = Stage.BETWEEN_BATCHES;
    limit.push(chunk);
    return Step.OUTPUT;
  }

  @Override
  public void stop() {
    view.unbind();
    worker.endExecution();
  }
}
