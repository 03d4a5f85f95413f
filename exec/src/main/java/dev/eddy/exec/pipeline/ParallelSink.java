package dev.eddy.exec.pipeline;

import dev.eddy.exec.context.TaskContext;

/// A sink that can have other threads do part of its work. Each reduces a *morsel*, a run of the
/// scan's rows, in a [Local] sink. This one receives their results in row order.
public interface ParallelSink extends Sink {
  /// With two, a thread has other work while a task waits for a read, or for the driver.
  int TASKS_PER_THREAD = 2;

  /// The rows of a reduced morsel are a multiple of this.
  long MIN_REDUCED_ROWS = 64 * 1024;

  /// One task's part of a sink. Whatever it outputs goes to the main sink's [Sink#accept].
  interface Local extends Operator {
    /// Forgets the last morsel, and learns what it can from the main sink. It runs on the main
    /// sink's thread, while the task is at rest. Tasks are reset in the order of their next
    /// morsels.
    ///
    /// @param reduces false if it must pass its input on. See [ParallelSink#reducedMorselRows]
    void reset(boolean reduces);

    /// Does a bounded part of merging what is left of the morsel into the main sink. It answers
    /// PROGRESS, WAITING or FINISHED, and runs as [#reset] does.
    Step combine();
  }

  Local newLocal(TaskContext context);

  /// The table rows that a morsel should have, going by the rows so far; 0 if reducing morsels
  /// apart would save no time. It is asked once, before any task starts.
  ///
  /// @param usual the least that is worth a task's while
  /// @param scanned the table rows that the rows so far were chosen from
  /// @param left the table rows after those
  default long reducedMorselRows(long usual, long scanned, long left, int threads) {
    return usual;
  }

  /// Given morsels that are longer than usual, whether the first morsel's rows should come to this
  /// sink as they are, while the tasks reduce later ones. That spares one merge.
  default boolean takesFirstMorsel() {
    return false;
  }

  /// The most rows, up to `wanted`, at which all tasks' morsels together keep within a quarter of
  /// the memory limit; 0 if they would be too short.
  ///
  /// @param bytesPerRow what a task holds for each table row
  static long fitMorsel(long wanted, double bytesPerRow, int threads, TaskContext context) {
    long share = context.stateMemory().pool().limit() / 4 / TASKS_PER_THREAD / threads;
    long rows = (long) Math.min((double) wanted, (double) share / bytesPerRow);
    return rows / MIN_REDUCED_ROWS * MIN_REDUCED_ROWS;
  }
}
