package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.table.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The snapshots that one cursor has references to, and which version its row numbers belong to.
/// For the thread that is inside the cursor's guard.
final class CursorVersions {
  private static final long STALE = -1;

  private final List<QuerySource> sources;

  /// For each table, that of the execution under way.
  private final @Nullable Snapshot[] running;

  /// For each table, that which the user has asked to keep.
  private final @Nullable Snapshot[] held;

  // The rows that those had when they were taken. A live table's snapshots grow.
  private final long[] runningRows;
  private final long[] heldRows;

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

  CursorVersions(List<QuerySource> sources) {
    this.sources = sources;
    running = new Snapshot[sources.size()];
    held = new Snapshot[sources.size()];
    runningRows = new long[sources.size()];
    heldRows = new long[sources.size()];
  }

  /// Acquires a table's snapshot for a new execution. Row numbers are those of the first table.
  Snapshot begin(int table) {
    Snapshot kept = held[table];
    Snapshot snapshot =
        kept != null && kept.tryRetain() ? kept : sources.get(table).snapshots.acquire();
    running[table] = snapshot;
    runningRows[table] = snapshot == kept ? heldRows[table] : snapshot.rowCount();
    if (table == 0) {
      showing = snapshot.parts().serial();
      tableName = snapshot.parts().name();
    }
    return snapshot;
  }

  long runningRows(int table) {
    return runningRows[table];
  }

  long heldRows(int table) {
    return heldRows[table];
  }

  /// That of the first table, during an execution.
  Snapshot first() {
    return requireNonNull(running[0]);
  }

  /// The name of the table that the latest execution ran on.
  String tableName() {
    return tableName;
  }

  void end() {
    for (int table = 0; table < running.length; table++) {
      leave(running[table]);
      running[table] = null;
    }
  }

  /// The version that is held, borrowed; or null if none is.
  @Nullable Snapshot held(int table) {
    return held[table];
  }

  /// Takes over a reference, and has later executions run on that snapshot; or on the current one,
  /// given null.
  void hold(int table, @Nullable Snapshot snapshot) {
    hold(table, snapshot, snapshot == null ? 0 : snapshot.rowCount());
  }

  void hold(int table, @Nullable Snapshot snapshot, long rows) {
    leave(held[table]);
    held[table] = snapshot;
    heldRows[table] = rows;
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
    RowNumberOrigins origins = sources.size() == 1 ? sources.getFirst().origins : null;
    if (origins != null && showing != RowNumberOrigins.UNKNOWN) {
      origin = showing;
      originThread = Thread.currentThread().threadId();
      origins.shown(showing);
    }
  }

  /// For a cursor that passes to another user, who has seen none of its row numbers.
  void forgetRowNumbers() {
    origin = RowNumberOrigins.UNKNOWN;
  }

  /// Notes that the execution just begun only gives back the row numbers that it was given.
  void echoRowNumbers() {
    showing = RowNumberOrigins.UNKNOWN;
  }

  /// Throws if the row numbers given to the execution just begun may be of another version.
  void checkGivenRows() {
    if (mayBeStale(first().parts().serial())) {
      throw stale();
    }
  }

  /// Notes which version the rows that have just been chosen belong to.
  void rowsChosen() {
    Snapshot kept = held[0];
    long version = (kept != null ? kept : sources.getFirst().snapshots.peek()).parts().serial();
    chosen = mayBeStale(version) ? STALE : version;
  }

  /// Throws unless the chosen rows belong to the version of the execution just begun.
  void checkChosenRows() {
    if (chosen != first().parts().serial()) {
      throw stale();
    }
  }

  private boolean mayBeStale(long version) {
    QuerySource source = sources.getFirst();
    RowNumberOrigins origins = source.origins;
    return held[0] == null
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
