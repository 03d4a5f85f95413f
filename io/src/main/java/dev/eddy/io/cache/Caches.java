package dev.eddy.io.cache;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;

/// One engine's pool, and the two caches that give way when it is full. Thread-safe.
///
/// @param segments bytes as they lie in files
/// @param residents decoded dictionaries and zone tables, which are kept even with no segment cache
public record Caches(BufferPool pool, EntryCache segments, EntryCache residents) {
  /// Residents may fill this fraction of the memory limit.
  private static final int RESIDENT_SHARE = 4;

  public static Caches create(BufferPool pool, long segmentBytes) {
    Caches caches =
        new Caches(
            pool, new EntryCache(segmentBytes), new EntryCache(pool.limit() / RESIDENT_SHARE));
    pool.addReclaimer(caches.segments);
    pool.addReclaimer(caches.residents);
    return caches;
  }

  /// For what lasts as long as a table.
  public MemoryAccount tables() {
    return pool.account(MemoryAccount.Purpose.TABLES, "tables");
  }

  public void setListener(CacheListener listener) {
    segments.listener = listener;
    residents.listener = listener;
  }

  CacheListener listener() {
    return segments.listener;
  }
}
