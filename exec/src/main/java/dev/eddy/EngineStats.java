package dev.eddy;

import dev.eddy.exec.observe.Count;
import dev.eddy.exec.observe.Meter;

/// What an engine has done since it was built. It is a live view that allocates nothing, for any
/// thread.
///
/// An execution's time, rows, hits and misses are counted when it ends. Each figure is read on its
/// own, so two of them may be a few executions apart.
public final class EngineStats {
  private final Meter meter;

  EngineStats(Meter meter) {
    this.meter = meter;
  }

  /// Executions that ran to their end.
  public long executionsFinished() {
    return meter.get(Count.FINISHED);
  }

  /// Executions that their owner left early, by a new execution, a reset or a close.
  public long executionsAbandoned() {
    return meter.get(Count.ABANDONED);
  }

  public long executionsCancelled() {
    return meter.get(Count.CANCELLED);
  }

  public long executionsTimedOut() {
    return meter.get(Count.TIMED_OUT);
  }

  public long executionsFailed() {
    return meter.get(Count.FAILED);
  }

  /// The time from start to end, summed over all executions. It includes their callers' time
  /// between batches.
  public long executionNanos() {
    return meter.get(Count.EXECUTION_NANOS);
  }

  public long rowsReturned() {
    return meter.get(Count.ROWS_RETURNED);
  }

  /// The sum of [CursorStats#cacheHits].
  public long cacheHits() {
    return meter.get(Count.CACHE_HITS);
  }

  /// The sum of [CursorStats#cacheMisses].
  public long cacheMisses() {
    return meter.get(Count.CACHE_MISSES);
  }

  /// Requests made to sources, those for opening and loading tables included.
  public long reads() {
    return meter.get(Count.READS);
  }

  public long bytesRead() {
    return meter.get(Count.BYTES_READ);
  }

  /// Segments, dictionaries and zone statistics that were dropped to make room.
  public long evictions() {
    return meter.get(Count.EVICTIONS);
  }

  public long bytesEvicted() {
    return meter.get(Count.BYTES_EVICTED);
  }

  /// The bytes of segments in the cache.
  public long cachedBytes() {
    return meter.caches().segments().byteSize();
  }

  @Override
  public String toString() {
    return ("%d executions finished, %d abandoned, %d cancelled, %d timed out, %d failed; %d rows"
            + " returned; %d hits, %d misses, %d evictions, %d bytes cached; %d reads of %d bytes")
        .formatted(
            executionsFinished(),
            executionsAbandoned(),
            executionsCancelled(),
            executionsTimedOut(),
            executionsFailed(),
            rowsReturned(),
            cacheHits(),
            cacheMisses(),
            evictions(),
            cachedBytes(),
            reads(),
            bytesRead());
  }
}
