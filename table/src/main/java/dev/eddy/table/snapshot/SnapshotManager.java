package dev.eddy.table.snapshot;

/// Hands each execution the current snapshot of a table. It borrows that snapshot from an owner,
/// who lets go only after publishing another or closing the table. Thread-safe.
public final class SnapshotManager {

  private volatile Snapshot current;

  public SnapshotManager(Snapshot first) {
    current = first;
  }

  /// The current snapshot, without a reference. Only what describes it is safe to use.
  public Snapshot peek() {
    return current;
  }

  /// The current snapshot, which the caller must release. It takes no lock and allocates nothing.
  ///
  /// @throws IllegalStateException if its owner has closed it
  public Snapshot acquire() {
    while (true) {
      Snapshot snapshot = current;
      if (snapshot.tryRetain()) {
        return snapshot;
      }
      if (snapshot == current) {
        throw new IllegalStateException("the table " + snapshot.parts().name() + " is closed");
      }
    }
  }

  /// Has later executions start on `next`. It visits no reader.
  public void publish(Snapshot next) {
    current = next;
  }
}
