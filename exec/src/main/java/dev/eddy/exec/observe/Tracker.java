package dev.eddy.exec.observe;

import dev.eddy.exec.context.TaskContext;
import org.jspecify.annotations.Nullable;

/// Reports one cursor's executions to its engine's meter. One thread at a time.
public final class Tracker {
  public enum Outcome {
    FINISHED(Count.FINISHED, "finished"),
    /// By a new execution, a reset or a close.
    ABANDONED(Count.ABANDONED, "abandoned"),
    CANCELLED(Count.CANCELLED, "cancelled"),
    TIMED_OUT(Count.TIMED_OUT, "timed out"),
    FAILED(Count.FAILED, "failed");

    private final Count count;
    final String text;

    Outcome(Count count, String text) {
      this.count = count;
      this.text = text;
    }
  }

  private final Meter meter;
  private final String query;
  private final Listeners listeners;
  private @Nullable QueryEvent event;
  private long startNanos;

  /// @param query the query as SQL, without the values of its parameters
  public Tracker(Meter meter, String query, Listeners listeners) {
    this.listeners = listeners;
    this.meter = meter;
    this.query = query;
  }

  public void started() {
    if (event == null && Recorder.isStarted()) {
      event = new QueryEvent(query);
    }
    if (event != null) {
      event.begin();
    }
    startNanos = System.nanoTime();
  }

  /// Called once for each [#started].
  ///
  /// @param table the name of the table that it ran on
  public void ended(Outcome outcome, String table, TaskContext context) {
    long nanos = System.nanoTime() - startNanos;
    meter.add(Count.EXECUTION_NANOS, nanos);
    meter.add(outcome.count, 1);
    meter.add(Count.ROWS_RETURNED, context.counters().rowsReturned);
    meter.add(Count.CACHE_HITS, context.reads().hits());
    meter.add(Count.CACHE_MISSES, context.reads().misses());
    if (event != null) {
      event.report(outcome, table, context);
    }
    listeners.tell(outcome, nanos, context.counters().rowsReturned);
  }
}
