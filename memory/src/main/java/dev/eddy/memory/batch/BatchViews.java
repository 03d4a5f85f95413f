package dev.eddy.memory.batch;

import dev.eddy.memory.type.Fields;

/// Makes one engine's batches, and tracks the retained copies of them. Thread-safe.
public interface BatchViews extends AutoCloseable {
  ChunkView newView(Fields schema);

  /// Frees every copy that is still open.
  @Override
  void close();
}
