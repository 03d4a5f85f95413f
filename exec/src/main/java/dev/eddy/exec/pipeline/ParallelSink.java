package dev.eddy.exec.pipeline;

import dev.eddy.exec.context.TaskContext;

/// A sink that can have other threads do part of its work. Each reduces a *morsel*, a run of the
/// scan's rows, in a [Local] sink. This one receives their results in row order.
public interface ParallelSink extends Sink {
  /// One task's part of a sink. Whatever it outputs goes to the main sink's [Sink#accept].
  interface Local extends Operator {
    /// Forgets the last morsel, and learns what it can from the main sink. It runs on the main
    /// sink's thread, while the task is at rest.
    ///
    /// @param reduces false if it must pass its input on. See [ParallelSink#reducedMorselRows]
    void reset(boolean reduces);

    /// Does a bounded part of merging what is left of the morsel into the main sink, and returns
    /// whether that is done. It runs as [#reset] does.
    boolean combine();
  }

  Local newLocal(TaskContext context);

  /// The table rows that a morsel should have, going by the rows so far; 0 if reducing morsels
  /// apart would save no time.
  ///
  /// @param usual the least that is worth a task's while
  /// @param scanned the table rows that the rows so far were chosen from
  /// @param left the table rows after those
  default long reducedMorselRows(long usual, long scanned, long left, int threads) {
    return usual;
  }
}
