package dev.eddy;

/// Hears of the end of each execution of a query, for metrics. See [Query#listen].
///
/// It runs on whichever thread ends the execution, inside Eddy, and on several at once. So it must
/// be quick, and must neither block nor call Eddy. What it throws goes to that thread's handler of
/// uncaught exceptions, and the execution is not affected.
@FunctionalInterface
public interface QueryListener {
  /// How an execution ended.
  enum Outcome {
    FINISHED,
    /// Its owner left it before the last row, by a new execution, a reset or a close.
    ABANDONED,
    CANCELLED,
    TIMED_OUT,
    FAILED
  }

  /// @param nanos from its start to its end, with its caller's time between batches
  /// @param rows those that it returned
  void executionEnded(Outcome outcome, long nanos, long rows);
}
