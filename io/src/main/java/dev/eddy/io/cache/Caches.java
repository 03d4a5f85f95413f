package dev.eddy.io.cache;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;

/// One engine's pool, the two caches that give way when it is full, and the accounts that all its
/// files share. Thread-safe.
public final class Caches {
  /// Residents may fill this fraction of the memory limit.
  private static final int RESIDENT_SHARE = 4;

  private final BufferPool pool;
  private final EntryCache segments;
  private final EntryCache residents;
  private final MemoryAccount segmentMemory;
  private final MemoryAccount residentMemory;
  private final MemoryAccount statistics;

  /// The pool asks these caches for memory only if [#create] made them.
  public Caches(BufferPool pool, EntryCache segments, EntryCache residents) {
    this.pool = pool;
    this.segments = segments;
    this.residents = residents;
    segmentMemory = pool.account(Purpose.SEGMENTS, "segments");
    residentMemory = pool.account(Purpose.DICTIONARIES, "dictionaries and zone statistics");
    statistics = pool.account(Purpose.TABLES, "file statistics");
  }

  public static Caches create(BufferPool pool, long segmentBytes) {
    Caches caches =
        new Caches(
            pool, new EntryCache(segmentBytes), new EntryCache(pool.limit() / RESIDENT_SHARE));
    pool.addCache(caches.segments);
    pool.addCache(caches.residents);
    return caches;
  }

  public BufferPool pool() {
    return pool;
  }

  /// Bytes as they lie in files.
  public EntryCache segments() {
    return segments;
  }

  /// Decoded dictionaries and zone tables, which are kept even with no segment cache.
  public EntryCache residents() {
    return residents;
  }

  MemoryAccount segmentMemory() {
    return segmentMemory;
  }

  MemoryAccount residentMemory() {
    return residentMemory;
  }

  /// The account for the bounds of each file's columns.
  public MemoryAccount statistics() {
    return statistics;
  }

  public void setListener(CacheListener listener) {
    segments.listener = listener;
    residents.listener = listener;
  }

  CacheListener listener() {
    return segments.listener;
  }
}
