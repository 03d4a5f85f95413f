package dev.eddy.exec.rows;

import static java.util.Objects.requireNonNull;

import dev.eddy.table.PartList;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.pin.Pinned;
import dev.eddy.table.rows.RowSet;
import dev.eddy.table.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;

/// What one execution reads of a table. The cursor sets it before the execution starts, and the
/// execution's threads only read it.
public final class TableInput {
  private final RowScope scope = new RowScope();
  private @Nullable Snapshot snapshot;
  private long rowCount;
  private long begin;
  private long end;

  /// Borrows a snapshot and a set of rows, until [#clear].
  ///
  /// @param rowCount the rows of the snapshot that the execution sees
  /// @param end may lie past the end of the table
  /// @param chosen the only rows that are wanted, or null for all
  public void set(Snapshot snapshot, long rowCount, long begin, long end, @Nullable RowSet chosen) {
    this.snapshot = snapshot;
    this.begin = begin;
    this.end = Math.min(end, rowCount);
    this.rowCount = rowCount;
    Snapshot.Growth growth = snapshot.growth();
    scope
        .set(snapshot.deleted(), chosen)
        .setEndings(growth == null ? null : growth.endings(), rowCount);
  }

  public void clear() {
    snapshot = null;
    scope.set(null, null);
  }

  public PartList parts() {
    return requireNonNull(snapshot).parts();
  }

  /// See [Snapshot#indexes].
  public TableIndex[] indexes() {
    return requireNonNull(snapshot).indexes();
  }

  /// See [Storage#acquirePinned].
  public @Nullable Pinned acquirePinned() {
    return requireNonNull(snapshot).storage().acquirePinned();
  }

  public boolean isDeleted(long row) {
    return scope.isDeleted(row);
  }

  /// Null unless the table is live.
  public Snapshot.@Nullable Growth growth() {
    return requireNonNull(snapshot).growth();
  }

  /// The first row of a live table that is in its tail, if it has pinned the rows before; or else a
  /// number above every row's.
  public long endOfPinnedRows() {
    Pinned pinned = requireNonNull(snapshot).storage().peekPinned();
    return growth() == null || pinned.rowFormat() == null
        ? Long.MAX_VALUE
        : parts().start(pinned.rowCopies().length);
  }

  public long rowCount() {
    return rowCount;
  }

  public RowScope scope() {
    return scope;
  }

  public long begin() {
    return begin;
  }

  public long end() {
    return end;
  }
}
