package dev.eddy.memory.batch;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Fields;
import java.util.HashSet;
import java.util.Set;

/// Makes one engine's batches, and tracks the retained copies of them. Thread-safe.
public final class BatchViews implements AutoCloseable {
  final MemoryAccount memory;
  private final Set<BatchCopy> open = new HashSet<>();
  private boolean closed;

  public BatchViews(MemoryAccount memory) {
    this.memory = memory;
  }

  public ChunkView newView(Fields schema, BatchOwner owner) {
    return new BatchView(schema, this, owner);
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

  /// Ends every copy that is still open. Any thread may be reading one, so its memory is left to go
  /// with the pool.
  @Override
  public synchronized void close() {
    closed = true;
    for (BatchCopy copy : open) {
      copy.unbind();
      memory.pool().expectLeftovers();
    }
    open.clear();
  }
}
