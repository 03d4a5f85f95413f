package dev.eddy.exec.pipeline;

import dev.eddy.exec.context.Profiler;
import dev.eddy.memory.batch.Chunk;

/// The first stage of a pipeline.
public interface Source extends Stage {
  /// Works towards the next rows. Answers OUTPUT, PROGRESS, WAITING or FINISHED.
  Step next();

  /// The rows of the last OUTPUT, at least one. The next stage borrows the chunk, and may change
  /// it.
  Chunk output();

  /// How many of the pipeline's operators other threads have already applied to that output.
  default int operatorsApplied() {
    return 0;
  }

  /// Whether it steps pipelines of its own, which then decide what scratch memory is taken back,
  /// and give it up when they are suspended.
  default boolean rewindsScratch() {
    return false;
  }

  /// Calls [#next], and counts its time and rows if the profiler is on.
  default Step next(Profiler profiler) {
    long began = profiler.begin();
    Step step = next();
    if (profiler.isOn()) {
      profiler.end(this, began, step == Step.OUTPUT ? output() : null);
    }
    return step;
  }

  /// The bytes that its last output may keep in memory, and that [#suspend] would let go of.
  default long pinnedBytes() {
    return 0;
  }

  /// Lets go of what it can read again. No one uses its last output any more. Returns false if
  /// other threads are still at work, so that it must be asked again.
  default boolean suspend() {
    return true;
  }

  /// Lets other threads start no more work, and returns whether they have all left. If not, the
  /// context is signalled when they have.
  default boolean tryHalt() {
    return true;
  }

  /// As [#tryHalt], but waits for them. The last output stays as it is.
  default void halt() {}
}
