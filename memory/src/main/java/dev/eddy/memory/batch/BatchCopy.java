package dev.eddy.memory.batch;

import dev.eddy.data.RetainedBatch;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.VectorBuilder;

/// A batch in buffers of its own.
public final class BatchCopy extends BatchView implements RetainedBatch {
  private final BatchViews owner;
  private final GrowableBuffer rowIndices;
  private final VectorBuilder[] builders;

  BatchCopy(Fields schema, BatchViews owner, MemoryAccount memory) {
    super(schema, owner, BatchOwner.NONE);
    this.owner = owner;
    rowIndices = new GrowableBuffer(memory);
    builders = new VectorBuilder[schema.size()];
    for (int i = 0; i < builders.length; i++) {
      builders[i] = new VectorBuilder(memory, schema.type(i));
    }
  }

  void fill(Chunk source) {
    int rows = source.rowCount();
    Chunk copy = new Chunk(builders.length);
    Span indices = rowIndices.reserve(8L * rows);
    for (int row = 0; row < rows; row++) {
      indices.setLong(8L * row, source.rowIndex(row));
    }
    copy.setRows(rows, indices);
    for (int i = 0; i < builders.length; i++) {
      builders[i].append(source.column(i), 0, rows);
      copy.setColumn(i, builders[i].vector());
    }
    bind(copy, null);
  }

  void free() {
    unbind();
    rowIndices.release();
    for (VectorBuilder builder : builders) {
      builder.release();
    }
  }

  @Override
  public void close() {
    owner.release(this);
  }
}
