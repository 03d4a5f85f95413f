package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.error.CancelledException;
import org.jspecify.annotations.Nullable;

/// The user's wish to stop the work under way, and not the process. Thread-safe.
final class Cancellation {
  private volatile boolean requested;
  private volatile @Nullable Cursor running;

  void request() {
    requested = true;
    Cursor cursor = running;
    if (cursor != null) {
      cursor.cancel();
    }
  }

  /// Forgets any request, before the next piece of work.
  void reset() {
    running = null;
    requested = false;
  }

  boolean isRequested() {
    return requested;
  }

  /// @throws CancelledException if the work is to stop
  void check() {
    if (requested) {
      throw new CancelledException("cancelled");
    }
  }

  /// Passes a request on to a cursor that has started to execute.
  void forwardTo(Cursor cursor) {
    running = cursor;
    check();
  }
}
