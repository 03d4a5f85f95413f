package dev.eddy.table.snapshot;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.rows.RowSet;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One version of a table: its parts, its deleted rows and its indexes. Thread-safe.
///
/// The table holds one reference, and each execution holds another from its start to its end. The
/// last reference to go frees it.
public final class Snapshot {
  private static final long GRACE_NANOS = 20_000_000;
  private static final long GRACE_POLL_NANOS = 50_000;

  /// What a snapshot of a live table has besides.
  ///
  /// @param endings null unless the table has a key. The parts' closer releases it
  /// @param order that of the rows within each file
  /// @param time the column that tends to grow from one part to the next, or null
  public record Growth(@Nullable Endings endings, List<Sorted> order, @Nullable ColumnPath time) {}

  public record Sorted(ColumnPath column, boolean descending) {}

  private final Storage storage;
  private final @Nullable RowSet deleted;
  private final Runnable afterFreeing;

  /// Null unless it is of a live table. Set before the snapshot is shared.
  private @Nullable Growth growth;

  /// For a live table, the rows that have been committed.
  private volatile long rowCount;

  private final AtomicInteger references = new AtomicInteger(1);

  /// Each stays until the snapshot is freed, since an execution may be using it. Written under this
  /// monitor.
  private volatile TableIndex[] indexes = {};

  /// Takes ownership of `parts`. The caller holds the first reference.
  public Snapshot(PartList parts, Runnable afterFreeing) {
    this(new Storage(parts), null, afterFreeing);
    indexes = TableIndex.storedIn(parts).toArray(TableIndex[]::new);
  }

  private Snapshot(Storage storage, @Nullable RowSet deleted, Runnable afterFreeing) {
    this.storage = storage;
    this.deleted = deleted;
    this.afterFreeing = afterFreeing;
    rowCount = storage.parts().rowCount();
  }

  /// One with no index yet. It takes ownership of `parts` and `deleted`.
  public static Snapshot of(PartList parts, @Nullable RowSet deleted, Runnable afterFreeing) {
    return new Snapshot(new Storage(parts), deleted, afterFreeing);
  }

  /// One that grows: its last part may have room for more than the first `rowCount` rows.
  public static Snapshot live(PartList parts, Growth growth, long rowCount, Runnable afterFreeing) {
    Snapshot snapshot = of(parts, null, afterFreeing);
    snapshot.growth = growth;
    snapshot.rowCount = rowCount;
    return snapshot;
  }

  public @Nullable Growth growth() {
    return growth;
  }

  /// The rows that there are now. An execution reads this once, and then sees a fixed table.
  public long rowCount() {
    return rowCount;
  }

  /// Publishes a commit, whose rows and endings have all been written.
  public void growTo(long rows) {
    rowCount = rows;
  }

  /// Whether the caller's reference is the only one.
  public boolean isUnshared() {
    return references.get() == 1;
  }

  public PartList parts() {
    return storage.parts();
  }

  public Storage storage() {
    return storage;
  }

  /// Null if there are none.
  public @Nullable RowSet deleted() {
    return deleted;
  }

  /// The same rows less `more`, sharing the storage and the indexes so far. The caller holds a
  /// reference to this, and gets the first one to the result.
  public Snapshot without(RowSet more, MemoryAccount memory, Runnable afterFreeing) {
    RowSet all = new RowSet(memory);
    try {
      all.setUnion(more, deleted == null ? more : deleted);
    } catch (RuntimeException e) {
      all.release();
      throw e;
    }
    Snapshot derived = new Snapshot(storage.retain(), all, afterFreeing);
    for (TableIndex index : indexes) {
      index.retain();
      derived.addIndex(index);
    }
    return derived;
  }

  /// Takes over a reference to `index`. The caller holds one to this.
  public synchronized void addIndex(TableIndex index) {
    TableIndex[] more = Arrays.copyOf(indexes, indexes.length + 1);
    more[more.length - 1] = index;
    indexes = more;
  }

  /// All its indexes, the latest last. The caller must not change the array.
  public TableIndex[] indexes() {
    return indexes;
  }

  /// The latest index on some columns, or null if there is none.
  ///
  /// @param distinct whether it must be [TableIndex#isDistinct]
  public @Nullable TableIndex index(KeyColumns columns, boolean distinct) {
    TableIndex[] all = indexes;
    for (int i = all.length - 1; i >= 0; i--) {
      if (all[i].columns().equals(columns) && (all[i].isDistinct() || !distinct)) {
        return all[i];
      }
    }
    return null;
  }

  /// Takes a reference, unless the last has gone.
  public boolean tryRetain() {
    return tryAdd(1, 0);
  }

  /// Gives up a reference, unless it is the last. That one may block, and needs [#release].
  public boolean tryRelease() {
    return tryAdd(-1, 1);
  }

  private boolean tryAdd(int change, int floor) {
    for (int count = references.get(); count > floor; count = references.get()) {
      if (references.compareAndSet(count, count + change)) {
        return true;
      }
    }
    return false;
  }

  /// Gives the executions on this snapshot a moment to end, so that the work of freeing it falls to
  /// the caller, who holds a reference, and not to a short request.
  public void awaitShortExecutions() {
    long deadline = System.nanoTime() + GRACE_NANOS;
    while (references.get() > 1 && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(GRACE_POLL_NANOS);
    }
  }

  /// Gives up a reference. The last one closes the parts, and waits for their reads in flight.
  public void release() {
    if (references.decrementAndGet() == 0) {
      for (TableIndex index : indexes) {
        index.release();
      }
      if (deleted != null) {
        deleted.release();
      }
      storage.release(afterFreeing);
    }
  }
}
