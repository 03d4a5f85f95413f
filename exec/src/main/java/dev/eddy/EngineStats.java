package dev.eddy;

import dev.eddy.exec.observe.Count;
import dev.eddy.exec.observe.Meter;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.List;

/// What an engine has done since it was built, and who holds its memory. It is a live view for any
/// thread, and its getters allocate nothing.
///
/// An execution's time, rows, hits and misses are counted when it ends. Each figure is read on its
/// own, so two of them may be a few executions apart.
public final class EngineStats {
  /// Memory that is held under one name.
  ///
  /// @param name a description for people, such as a query's text. Its wording may change
  /// @param accounts how many memory accounts of that name hold memory. A cursor has one for its
  ///   scratch memory, and one for its sorts and groups
  /// @param bytes what they hold together
  public record Holder(String name, int accounts, long bytes) {}

  private final Meter meter;
  private final BufferPool pool;

  EngineStats(Meter meter) {
    this.meter = meter;
    pool = meter.caches().pool();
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

  /// The most off-heap memory that the engine takes, which the bytes below share.
  public long memoryLimit() {
    return pool.limit();
  }

  /// The bytes of segments in the cache.
  public long cachedBytes() {
    return meter.caches().segments().byteSize();
  }

  /// The bytes of all segments in memory: cached, pinned or being read.
  public long segmentBytes() {
    return pool.usedBytes(Purpose.SEGMENTS);
  }

  /// The bytes of decoded dictionaries and zone statistics.
  public long dictionaryBytes() {
    return pool.usedBytes(Purpose.DICTIONARIES);
  }

  /// The bytes of indexes, deleted rows and files' statistics.
  public long tableBytes() {
    return pool.usedBytes(Purpose.TABLES);
  }

  /// The bytes of cursors' parameters and scratch memory.
  public long cursorBytes() {
    return pool.usedBytes(Purpose.CURSORS);
  }

  /// The bytes of groups, distinct values and sorted rows.
  public long operatorBytes() {
    return pool.usedBytes(Purpose.OPERATORS);
  }

  /// The bytes of open writers.
  public long writerBytes() {
    return pool.usedBytes(Purpose.WRITERS);
  }

  /// The bytes of retained batches, and of the copies made for Arrow.
  public long retainedBytes() {
    return pool.usedBytes(Purpose.RETAINED_BATCHES);
  }

  /// Who holds the most off-heap memory, largest first. Unlike the getters, this allocates.
  ///
  /// @throws IllegalArgumentException if `count` is negative
  public List<Holder> largestHolders(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot list " + count + " holders");
    }
    return pool.largestHolders(count).stream()
        .map(holder -> new Holder(holder.name(), holder.accounts(), holder.bytes()))
        .toList();
  }

  @Override
  public String toString() {
    return ("%d executions finished, %d abandoned, %d cancelled, %d timed out, %d failed; %d rows"
            + " returned; %d hits, %d misses, %d evictions, %d bytes cached; %d reads of %d bytes;"
            + " bytes held: %d by segments, %d by dictionaries, %d by tables, %d by cursors, %d by"
            + " operators, %d by writers, %d by retained batches")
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
            bytesRead(),
            segmentBytes(),
            dictionaryBytes(),
            tableBytes(),
            cursorBytes(),
            operatorBytes(),
            writerBytes(),
            retainedBytes());
  }
}
