package dev.eddy.exec.pipeline;

/// What a cursor drives. One thread at a time.
public interface Execution {
  /// Takes back the last batch, does a bounded amount of work, and starts the reads that it called
  /// for. OUTPUT means that the view shows a new batch.
  Step step();

  /// Ends the work of any other thread, and leaves the batch on show as it is. No step follows.
  default void halt() {}

  /// Ends or abandons the execution, if there is one. No other thread works on it afterwards.
  void stop();
}
