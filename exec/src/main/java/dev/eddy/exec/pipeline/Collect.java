package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.Worker;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// Adds the numbers of the rows that pass a filter to a bitmap, and reads no other column.
public final class Collect implements Execution {
  private static final long ROWS_OF_32_BITS = 1L << 32;

  private final Worker worker;
  private final QueryScan scan;
  private final long rowCount;
  private final boolean reversed;
  private final Operator adder = this::add;
  private @Nullable BitmapDataProvider narrow;
  private @Nullable LongBitmapDataProvider wide;

  public Collect(Statement statement, QueryPlan plan, Dataset data, Worker worker) {
    if (!statement.isPlain()) {
      throw new BadQueryException(
          "collect gives the numbers of rows, so its query cannot aggregate or sort");
    }
    this.worker = worker;
    rowCount = data.rowCount();
    reversed = statement.reversed();
    scan = new QueryScan(TakePipeline.withoutColumns(plan), data, worker, null, null);
  }

  /// Borrows exactly one bitmap, until [#stop].
  public Collect start(@Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    if (narrow != null && rowCount > ROWS_OF_32_BITS) {
      throw new BadQueryException("a table of " + rowCount + " rows needs a 64-bit bitmap");
    }
    this.narrow = narrow;
    this.wide = wide;
    worker.startExecution();
    scan.start(0, rowCount, reversed);
    return this;
  }

  @Override
  public Step step() {
    worker.scratch().reset();
    try {
      Step step = scan.step(adder);
      return step == Step.OUTPUT ? Step.PROGRESS : step;
    } finally {
      worker.cache().reads().submit();
    }
  }

  private void add(Chunk chunk) {
    int count =
        (int) Math.min(chunk.rowCount(), worker.scope().limit() - worker.counters().rowsReturned);
    long first = chunk.rowIndex(0);
    worker.counters().rowsReturned += count;
    if (narrow != null && chunk.rowIndex(count - 1) == first + count - 1) {
      narrow.add(first, first + count);
      return;
    }
    for (int row = 0; row < count; row++) {
      if (narrow != null) {
        narrow.add((int) chunk.rowIndex(row));
      } else {
        requireNonNull(wide).addLong(chunk.rowIndex(row));
      }
    }
  }

  @Override
  public void stop() {
    worker.endExecution();
    narrow = null;
    wide = null;
  }
}
