package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.CursorStats;
import dev.eddy.Poll;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Steps a cursor, and shows how far its scan has got once it has taken a while. It borrows the
/// cursor, and is for the thread that made it.
final class WatchedCursor implements AutoCloseable {
  /// A quicker query shows nothing.
  static final Duration QUIET = Duration.ofMillis(500);

  /// Java cannot tell a file from a pipe, so the launcher does.
  private static final boolean PRINTS_TO_FILE = Boolean.getBoolean("eddy.stdout.file");

  private final Cursor cursor;
  private final Progress progress;
  private final double rows;
  private final long showFrom;
  private boolean showing;

  /// @param rows those that the execution has to go through
  WatchedCursor(Cursor cursor, long rows, Terminal terminal, Duration quiet) {
    showFrom = System.nanoTime() + quiet.toNanos();
    this.cursor = cursor;
    this.rows = (double) Math.max(rows, 1);
    progress = new Progress(terminal, "Querying");
    showing = terminal.errColumns() > 0;
    Thread driver = Thread.currentThread();
    cursor.onReady(() -> LockSupport.unpark(driver));
  }

  /// As [Cursor#next].
  boolean next() {
    if (!showing) {
      return cursor.next();
    }
    Poll poll;
    do {
      draw();
      poll = cursor.poll();
      if (poll == Poll.WAITING) {
        LockSupport.park();
      }
    } while (poll == Poll.WAITING || poll == Poll.AGAIN);
    // Rows that reach the screen, if only through a pipe, would run into the bar.
    if (poll == Poll.DONE || !PRINTS_TO_FILE) {
      close();
    }
    return poll == Poll.BATCH;
  }

  private void draw() {
    if (System.nanoTime() - showFrom >= 0) {
      CursorStats stats = cursor.stats();
      progress.accept(Math.min(1, (double) (stats.rowsScanned() + stats.rowsPruned()) / rows));
    }
  }

  /// Wipes the bar.
  @Override
  public void close() {
    if (showing) {
      showing = false;
      progress.close();
    }
  }
}
