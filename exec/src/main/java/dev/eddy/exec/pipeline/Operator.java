package dev.eddy.exec.pipeline;

import dev.eddy.memory.batch.Chunk;

/// A stage that takes rows and gives rows. For one input it may give none or many chunks, or wait.
public interface Operator extends Sink {
  /// The rows of the last OUTPUT or MORE_OUTPUT, at least one. The next stage borrows the chunk,
  /// and may change it.
  Chunk output();
}
