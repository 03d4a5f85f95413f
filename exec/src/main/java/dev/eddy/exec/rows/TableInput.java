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
  private long begin;
  private long end;

  /// Borrows a snapshot and a set of rows, until [#clear].
  ///
  /// @param end may lie past the end of the table
  /// @param chosen the only rows that are wanted, or null for all
  public void set(Snapshot snapshot, long begin, long end, @Nullable RowSet chosen) {
    this.snapshot = snapshot;
    this.begin = begin;
    this.end = Math.min(end, snapshot.parts().rowCount());
    scope.set(snapshot.deleted(), chosen);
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
    RowSet deleted = requireNonNull(snapshot).deleted();
    return deleted != null && deleted.contains(row);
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
