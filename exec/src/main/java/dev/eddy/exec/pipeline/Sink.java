package dev.eddy.exec.pipeline;

import dev.eddy.memory.batch.Chunk;

/// A stage that takes rows, in order. One that must see them all before it gives any, such as a
/// sort, ends its pipeline, and offers a [Source] for the next.
public interface Sink extends Stage {
  /// Works on some rows. It borrows the chunk, and may change it, until it answers NEED_INPUT or
  /// OUTPUT. It never answers FINISHED.
  Step accept(Chunk input);

  /// Called after the last input, again and again until it answers FINISHED.
  default Step finish() {
    return Step.FINISHED;
  }

  /// Whether the pipelines that fill what it reads have finished.
  default boolean isReady() {
    return true;
  }

  /// Whether it wants no more input, so that the stages before it can stop.
  default boolean isSatisfied() {
    return false;
  }
}
