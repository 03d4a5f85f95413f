package dev.eddy.memory.batch;

import dev.eddy.data.Batch;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// The engine's side of a [Batch]: every batch is one. One thread at a time.
public interface ChunkView {
  Batch batch();

  /// Shows `chunk`, whose vectors are flat, and borrows it until [#unbind].
  ///
  /// @param scratch holds a copy of each column that has nulls, and is not rewound before
  ///   [#unbind]; null if the bytes under the chunk's nulls may be overwritten instead
  void bind(Chunk chunk, @Nullable Scratch scratch);

  /// Makes every read of the batch throw. Call it before the chunk's memory is reused.
  void unbind();

  boolean isBound();

  /// The chunk on show.
  Chunk chunk();

  /// Where copies of the batch take their memory.
  MemoryAccount memory();
}
