package dev.eddy.exec.pipeline;

/// What a stage answers when it is called, and how a step of a whole pipeline ends.
public enum Step {
  /// It is done with its input, and has no output for it.
  NEED_INPUT,
  /// It has output, and is done with any input.
  OUTPUT,
  /// It has output, and must then be called again with the same input.
  MORE_OUTPUT,
  /// It did some work, and must be called again with the same input.
  PROGRESS,
  /// It can do nothing until a read or another thread's work ends, which signals its context. It
  /// must then be called again with the same input.
  WAITING,
  /// It will give no more rows.
  FINISHED;

  /// What a caller answers when this was one part of its work, and more is left.
  public Step asUnfinished() {
    return this == WAITING ? WAITING : PROGRESS;
  }
}
