package dev.eddy.memory.batch;

import dev.eddy.data.Batch;
import dev.eddy.memory.BufferPool;

/// The engine's side of a [Batch]: every batch is one. One thread at a time.
public interface ChunkView {
  Batch batch();

  /// Shows `chunk`, whose vectors are flat, and borrows it until [#unbind].
  void bind(Chunk chunk);

  /// Makes every read of the batch throw. Call it before the chunk's memory is reused.
  void unbind();

  boolean isBound();

  /// The chunk on show.
  Chunk chunk();

  /// The pool of the batch's engine.
  BufferPool pool();
}
