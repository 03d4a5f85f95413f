package dev.eddy.exec.pipeline;

/// How one step of a pipeline ended.
public enum Step {
  /// Rows went to the next stage. They stay valid until the next step.
  OUTPUT,
  /// Work was done, and there is more to do at once.
  PROGRESS,
  /// Nothing can be done until a segment arrives, and the worker is then signalled.
  WAITING,
  FINISHED
}
