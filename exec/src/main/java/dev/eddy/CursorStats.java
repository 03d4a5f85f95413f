package dev.eddy;

import dev.eddy.exec.context.TaskContext;

/// What a cursor's current or last execution has done. It is a live view that allocates nothing,
/// for the thread that drives the cursor.
public final class CursorStats {
  final TaskContext context;

  CursorStats(TaskContext context) {
    this.context = context;
  }

  public long rowsReturned() {
    return context.counters().rowsReturned;
  }

  /// Rows that the scan has begun to read and filter. Those of other threads count a little later.
  public long rowsScanned() {
    return context.counters().rowsScanned;
  }

  /// Rows ruled out without being read.
  public long rowsPruned() {
    return context.counters().rowsPruned;
  }

  /// Zones whose statistics ruled their rows out.
  public long zonesPruned() {
    return context.counters().zonesPruned;
  }

  /// Requests made to the source. Neighbouring segments share one, and cached ones need none.
  public long reads() {
    return context.reads().reads();
  }

  public long bytesRead() {
    return context.reads().bytesRead();
  }

  /// Segments that were in memory, or that another execution was already reading.
  public long cacheHits() {
    return context.reads().hits();
  }

  /// Segments that had to be read.
  public long cacheMisses() {
    return context.reads().misses();
  }

  /// The bytes that sorts, groups and joins have written to the engine's spill directory.
  public long bytesSpilled() {
    return context.counters().bytesSpilled;
  }

  @Override
  public String toString() {
    return "%d rows returned, %d zones (%d rows) pruned, %d reads of %d bytes"
            .formatted(rowsReturned(), zonesPruned(), rowsPruned(), reads(), bytesRead())
        + (bytesSpilled() == 0 ? "" : ", " + bytesSpilled() + " bytes spilled");
  }
}
