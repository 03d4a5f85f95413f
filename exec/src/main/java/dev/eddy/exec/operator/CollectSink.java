package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.memory.batch.Chunk;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;

/// Adds the numbers of its rows to a bitmap.
public final class CollectSink implements Sink {
  private static final long ROWS_OF_32_BITS = 1L << 32;

  private final TaskContext context;
  private final TableInput table;
  private @Nullable BitmapDataProvider narrow;
  private @Nullable LongBitmapDataProvider wide;

  public CollectSink(TableInput table, TaskContext context) {
    this.context = context;
    this.table = table;
  }

  /// Borrows exactly one bitmap, until [#stop].
  public void setBitmap(
      @Nullable BitmapDataProvider narrow, @Nullable LongBitmapDataProvider wide) {
    this.narrow = narrow;
    this.wide = wide;
  }

  @Override
  public void start() {
    long rowCount = table.parts().rowCount();
    if (narrow != null && rowCount > ROWS_OF_32_BITS) {
      throw new BadQueryException("a table of " + rowCount + " rows needs a 64-bit bitmap");
    }
  }

  @Override
  public Step accept(Chunk input) {
    int count = input.rowCount();
    long first = input.rowIndex(0);
    context.counters().rowsReturned += count;
    if (narrow != null && input.rowIndex(count - 1) == first + count - 1) {
      narrow.add(first, first + count);
      return Step.NEED_INPUT;
    }
    for (int row = 0; row < count; row++) {
      if (narrow != null) {
        narrow.add((int) input.rowIndex(row));
      } else {
        requireNonNull(wide).addLong(input.rowIndex(row));
      }
    }
    return Step.NEED_INPUT;
  }

  @Override
  public void stop() {
    narrow = null;
    wide = null;
  }
}
