package dev.eddy.exec.engine;

/// The table that a reference has now, and the queries that follow it. Thread-safe.
public final class SwappableTable {
  private final QuerySource source;

  /// Guarded by this.
  private OpenTable current;

  /// Takes ownership of `first`.
  public SwappableTable(OpenTable first) {
    first.source.checkOpen();
    current = first;
    source = new QuerySource(first.source.engine, first.snapshot, true);
    source.origins = new RowNumberOrigins();
    first.source.origins = source.origins;
    first.followers.add(source);
  }

  public QuerySource source() {
    return source;
  }

  /// A table of the current version, which the caller must close.
  public OpenTable snapshot() {
    source.checkOpen();
    OpenTable table = source.engine.openShared(source.snapshots);
    table.source.origins = source.origins;
    return table;
  }

  /// Takes ownership of `next` and closes the table before it, or throws and changes nothing.
  ///
  /// @param whenCurrent runs once `next` is current, and before the old table is closed
  public synchronized void replace(OpenTable next, Runnable whenCurrent) {
    OpenTable old = current;
    old.source.checkOpen();
    next.source.checkOpen();
    if (next.source.engine != source.engine) {
      throw new IllegalArgumentException("the new table belongs to another engine");
    }
    if (next == old) {
      return;
    }
    source.engine.cursors.sweep();
    source.publish(next.snapshot);
    next.source.origins = source.origins;
    next.followers.add(source);
    old.followers.remove(source);
    current = next;
    whenCurrent.run();
    old.snapshot.awaitShortExecutions();
    old.close();
  }

  public synchronized void close() {
    current.close();
  }
}
