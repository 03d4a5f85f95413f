package dev.eddy.io.cache;

import org.jspecify.annotations.Nullable;

/// Hears of one engine's reads and evictions. It is called on any thread, and must not block.
public interface CacheListener {
  CacheListener NONE = new CacheListener() {};

  /// Times one read after another. One thread at a time, though a read may end on another.
  interface ReadTimer {
    void started();

    void ended(String source, long position, int bytes, boolean failed);
  }

  /// A timer that the caller keeps for many reads; or null, while nobody wants them timed.
  default @Nullable ReadTimer newReadTimer() {
    return null;
  }

  default void readStarted(int bytes) {}

  /// Called with the cache's monitor held.
  ///
  /// @param forQuery whether a query needed the memory, rather than a newer entry the room
  default void evicted(EntryCache cache, int entries, long bytes, boolean forQuery) {}
}
