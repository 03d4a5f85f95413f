package dev.eddy.exec.observe;

import java.util.Arrays;
import java.util.stream.Stream;

/// Those who hear of each execution of one query. Thread-safe.
public final class Listeners {
  /// Runs on the thread that ends an execution.
  public interface Listener {
    void ended(Tracker.Outcome outcome, long nanos, long rows);
  }

  private volatile Listener[] all = {};

  public synchronized void add(Listener listener) {
    Listener[] more = Arrays.copyOf(all, all.length + 1);
    more[more.length - 1] = listener;
    all = more;
  }

  public synchronized void remove(Listener listener) {
    all = Stream.of(all).filter(other -> other != listener).toArray(Listener[]::new);
  }

  void tell(Tracker.Outcome outcome, long nanos, long rows) {
    for (Listener listener : all) {
      try {
        listener.ended(outcome, nanos, rows);
      } catch (RuntimeException e) {
        // It is no fault of the request, whose cursor is half way through stopping.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
  }
}
