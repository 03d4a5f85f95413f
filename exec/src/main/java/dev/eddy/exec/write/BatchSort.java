package dev.eddy.exec.write;

import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Takes rows a batch at a time, and gives them back in order. One thread at a time.
public interface BatchSort {
  /// Copies the first `count` rows of some flat vectors.
  void add(Vector[] columns, int count);

  /// The next rows in order, as flat vectors that last until the next call; or null after the last.
  /// No row may be added any more.
  @Nullable Chunk next();

  /// Frees all memory, and deletes what has spilled.
  void close();
}
