package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The snapshots that one cursor has references to, and which version its row numbers belong to.
/// For the thread that is inside the cursor's guard.
final class CursorVersions {
  private static final long STALE = -1;

  private final QuerySource source;

  /// That of the execution under way.
  private @Nullable Snapshot running;

  /// That which the user has asked to keep.
  private @Nullable Snapshot held;

  /// Those to which this has the last reference. Freeing one may block, so it waits until the
  /// thread has left the guard.
  private final List<Snapshot> leaving = new ArrayList<>(2);

  // Versions: that of the latest execution, unless it was given its row numbers; that of the last
  // row numbers shown; and that of the chosen rows.
  private long showing = RowNumberOrigins.UNKNOWN;
  private long origin = RowNumberOrigins.UNKNOWN;
  private long chosen;

  /// The id of the thread that was shown those row numbers.
  private long originThread;

  private String tableName = "";

  CursorVersions(QuerySource source) {
    this.source = source;
  }

  /// Acquires the snapshot for a new execution.
  Snapshot begin() {
    running = held != null && held.tryRetain() ? held : source.snapshots.acquire();
    showing = running.parts().serial();
    tableName = running.parts().name();
    return running;
  }

  /// The name of the table that the latest execution ran on.
  String tableName() {
    return tableName;
  }

  void end() {
    leave(running);
    running = null;
  }

  /// The version that is held, borrowed; or null if none is.
  @Nullable Snapshot held() {
    return held;
  }

  /// Takes over a reference, and has later executions run on that snapshot; or on the current one,
  /// given null.
  void hold(@Nullable Snapshot snapshot) {
    leave(held);
    held = snapshot;
  }

  private void leave(@Nullable Snapshot snapshot) {
    if (snapshot != null && !snapshot.tryRelease()) {
      leaving.add(snapshot);
    }
  }

  /// Hands over the references that must now be released outside the guard.
  List<Snapshot> takeLeaving() {
    if (leaving.isEmpty()) {
      return List.of();
    }
    List<Snapshot> taken = List.copyOf(leaving);
    leaving.clear();
    return taken;
  }

  /// Notes that the user has seen row numbers of the latest execution.
  void rowNumbersShown() {
    RowNumberOrigins origins = source.origins;
    if (origins != null && showing != RowNumberOrigins.UNKNOWN) {
      origin = showing;
      originThread = Thread.currentThread().threadId();
      origins.shown(showing);
    }
  }

  /// Notes that the execution just begun only gives back the row numbers that it was given.
  void echoRowNumbers() {
    showing = RowNumberOrigins.UNKNOWN;
  }

  /// Throws if the row numbers given to the execution just begun may be of another version.
  void checkGivenRows() {
    if (mayBeStale(requireNonNull(running).parts().serial())) {
      throw stale();
    }
  }

  /// Notes which version the rows that have just been chosen belong to.
  void rowsChosen() {
    long version = (held != null ? held : source.snapshots.peek()).parts().serial();
    chosen = mayBeStale(version) ? STALE : version;
  }

  /// Throws unless the chosen rows belong to the version of the execution just begun.
  void checkChosenRows() {
    if (chosen != requireNonNull(running).parts().serial()) {
      throw stale();
    }
  }

  private boolean mayBeStale(long version) {
    RowNumberOrigins origins = source.origins;
    return held == null
        && source.isSwappable
        && origins != null
        && origins.mayDifferFrom(
            version, origin, originThread == Thread.currentThread().threadId());
  }

  private static BadQueryException stale() {
    return new BadQueryException(
        "the table has been replaced since these row numbers were found, and they may now mean other rows."
            + " Find them again; or call Cursor.holdVersion() first, to find and use them on one version");
  }
}
