package dev.eddy.data;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.type.Fields;
import java.util.HashSet;
import java.util.Set;

/// The open copies of one engine's batches, which closing the engine frees. Thread-safe.
final class RetainedBatches implements BatchViews {
  final MemoryAccount memory;
  private final Set<BatchCopy> open = new HashSet<>();
  private boolean closed;

  RetainedBatches(MemoryAccount memory) {
    this.memory = memory;
  }

  @Override
  public ChunkView newView(Fields schema) {
    return new BatchView(schema, this);
  }

  synchronized BatchCopy copy(Fields schema, Chunk source) {
    if (closed) {
      throw BatchView.stale();
    }
    BatchCopy copy = new BatchCopy(schema, this, memory);
    try {
      copy.fill(source);
    } catch (RuntimeException e) {
      copy.free();
      throw e;
    }
    open.add(copy);
    return copy;
  }

  synchronized void release(BatchCopy copy) {
    if (open.remove(copy)) {
      copy.free();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    for (BatchCopy copy : open) {
      copy.free();
    }
    open.clear();
  }
}
