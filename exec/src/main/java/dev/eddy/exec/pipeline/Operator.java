package dev.eddy.exec.pipeline;

import dev.eddy.memory.batch.Chunk;

/// A stage that chunks are pushed into, in row order. It never blocks. One thread at a time.
interface Operator {
  /// Borrows `chunk`, which it may change, until the pipeline's next step.
  void push(Chunk chunk);
}
