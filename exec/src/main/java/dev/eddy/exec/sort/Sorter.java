package dev.eddy.exec.sort;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;

/// Holds copies of rows, and gives them back in order. One thread at a time.
interface Sorter {
  /// Copies rows `[start, end)`. None may have been read yet.
  void add(Chunk chunk, int start, int end, Workspace w);

  int count();

  /// Works towards the next rows in order. After OUTPUT, `out` has up to `most` of them, in as many
  /// of the columns as it has room for.
  ///
  /// @param shares whether other threads may help; if not, it never answers WAITING
  Step next(Chunk out, int most, boolean shares, Workspace w);

  /// Forgets the rows, and may keep their memory for the next.
  default void clear() {
    release();
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release();
}
