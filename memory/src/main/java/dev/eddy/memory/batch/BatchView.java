package dev.eddy.memory.batch;

import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.Columns;
import dev.eddy.data.RetainedBatch;
import dev.eddy.data.Schema;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.print.BatchText;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Shows a [Chunk] of flat vectors as a [Batch]. It is made once, and pointed at each chunk in
/// turn.
public sealed class BatchView implements Batch, Columns, ChunkView permits BatchCopy {
  private final Fields schema;
  private final BatchViews retained;
  private final ColumnView[] columns;
  private final BatchOwner lender;
  private @Nullable Chunk chunk;
  private boolean rowNumbersRead;

  BatchView(Fields schema, BatchViews retained, BatchOwner lender) {
    this.lender = lender;
    this.schema = schema;
    this.retained = retained;
    columns = ColumnView.of(schema);
    for (ColumnView column : columns) {
      column.keepReachable(lender);
    }
  }

  @Override
  public final Batch batch() {
    return this;
  }

  @Override
  public final void bind(Chunk chunk, @Nullable Scratch scratch) {
    this.chunk = chunk;
    rowNumbersRead = false;
    for (int i = 0; i < columns.length; i++) {
      columns[i].bind(chunk.column(i), chunk.rowCount(), scratch);
    }
  }

  @Override
  public final void unbind() {
    if (chunk != null) {
      chunk = null;
      for (ColumnView column : columns) {
        column.unbind();
      }
    }
  }

  @Override
  public final boolean isBound() {
    return chunk != null;
  }

  @Override
  public final Chunk chunk() {
    if (chunk == null) {
      throw stale();
    }
    return chunk;
  }

  @Override
  public final MemoryAccount memory() {
    return retained.memory;
  }

  static IllegalStateException stale() {
    return new IllegalStateException(
        "this batch is gone: a cursor's batch lasts until its next call, and a retained one until it is closed");
  }

  @Override
  public final Schema schema() {
    return schema;
  }

  @Override
  public final Column column(int index) {
    return columns[Objects.checkIndex(index, columns.length)];
  }

  @Override
  public final int rowCount() {
    return chunk().rowCount();
  }

  @Override
  public final long rowIndex(int row) {
    long number = chunk().rowIndex(Objects.checkIndex(row, rowCount()));
    noteRowNumbersRead();
    return number;
  }

  private void noteRowNumbersRead() {
    if (!rowNumbersRead) {
      rowNumbersRead = true;
      lender.rowNumbersRead();
    }
  }

  @Override
  public final RetainedBatch retain() {
    noteRowNumbersRead();
    return retained.copy(schema, chunk());
  }

  @Override
  public final String toString() {
    return isBound() ? BatchText.of(this) : "a batch that is gone";
  }
}
