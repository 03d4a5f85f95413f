package dev.eddy;

import dev.eddy.exec.Worker;

/// What a cursor's current or last execution has done. It is a live view that allocates nothing,
/// for the thread that drives the cursor.
public final class CursorStats {
  final Worker worker;

  CursorStats(Worker worker) {
    this.worker = worker;
  }

  public long rowsReturned() {
    return worker.counters().rowsReturned;
  }

  /// Rows ruled out without being read.
  public long rowsPruned() {
    return worker.counters().rowsPruned;
  }

  /// Zones whose statistics ruled their rows out.
  public long zonesPruned() {
    return worker.counters().zonesPruned;
  }

  /// Requests made to the source. Neighbouring segments share one, and cached ones need none.
  public long reads() {
    return worker.cache().reads().reads();
  }

  public long bytesRead() {
    return worker.cache().reads().bytesRead();
  }

  /// Segments that were in memory, or that another execution was already reading.
  public long cacheHits() {
    return worker.cache().reads().hits();
  }

  /// Segments that had to be read.
  public long cacheMisses() {
    return worker.cache().reads().misses();
  }

  @Override
  public String toString() {
    return "%d rows returned, %d zones (%d rows) pruned, %d reads of %d bytes"
        .formatted(rowsReturned(), zonesPruned(), rowsPruned(), reads(), bytesRead());
  }
}
