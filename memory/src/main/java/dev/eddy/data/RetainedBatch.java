package dev.eddy.data;

import dev.eddy.memory.batch.BatchCopy;

/// A batch that owns its memory until it, or its engine, is closed.
///
/// Any threads may read it, provided that none closes it meanwhile.
public sealed interface RetainedBatch extends Batch, AutoCloseable permits BatchCopy {
  /// Frees the memory; reading afterwards throws. Closing again does nothing.
  @Override
  void close();
}
