package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.BufferPool;
import org.jspecify.annotations.Nullable;

/// Keeps entries loaded after their users have gone, up to a number of bytes. Thread-safe.
///
/// A new entry waits in a probation queue, and moves to the protected one only if it is used again.
/// A hit only sets a flag on the entry, and never comes here.
///
/// An execution is a scan once it has used more than [#scanBytes] of segments. Its further hits
/// protect nothing, and once it has read that much, what it reads is kept only if there is room. So
/// a scan cannot evict what other queries keep returning to, however often it runs; and scans of
/// more than fits keep hitting the part that does, rather than each pushing out what the next
/// needs.
public final class EntryCache implements BufferPool.Reclaimer {
  /// The protected queue may fill all but this fraction of the cache.
  private static final int PROBATION_SHARE = 5;

  private static final int SCAN_SHARE = 4;

  /// How much an entry's user may disturb the cache.
  enum Claim {
    /// A scan that has read much: the entry is kept only if there is room.
    SPARE_ROOM,
    /// A scan that has mostly hit so far.
    PROBATION,
    /// A small execution: an entry that was evicted not long ago counts as used again.
    REUSE
  }

  /// Entries in the order that they were added.
  static final class Queue {
    @Nullable CacheEntry oldest;
    @Nullable CacheEntry youngest;
    long bytes;
    int count;

    void add(CacheEntry entry) {
      entry.queue = this;
      entry.older = youngest;
      entry.younger = null;
      entry.owner.link(entry);
      if (youngest == null) {
        oldest = entry;
      } else {
        youngest.younger = entry;
      }
      youngest = entry;
      bytes += entry.cachedBytes;
      count++;
    }

    CacheEntry poll() {
      return remove(requireNonNull(oldest));
    }

    CacheEntry remove(CacheEntry entry) {
      if (entry.older == null) {
        oldest = entry.younger;
      } else {
        entry.older.younger = entry.younger;
      }
      if (entry.younger == null) {
        youngest = entry.older;
      } else {
        entry.younger.older = entry.older;
      }
      entry.owner.unlink(entry);
      entry.queue = null;
      entry.older = null;
      entry.younger = null;
      bytes -= entry.cachedBytes;
      count--;
      return entry;
    }
  }

  private final long limit;
  private final Queue probation = new Queue();
  private final Queue protectedQueue = new Queue();
  private long admittedBytes;

  /// The limit; or, once the pool has run short first, the most that has been held since.
  private long roomFound;

  volatile CacheListener listener = CacheListener.NONE;

  public EntryCache(long limit) {
    this.limit = limit;
    roomFound = limit;
  }

  long limit() {
    return limit;
  }

  /// Whether so many more bytes would fit without pushing anything out.
  synchronized boolean hasRoomFor(long bytes) {
    return bytes <= roomFound - byteSize();
  }

  long scanBytes() {
    return limit / SCAN_SHARE;
  }

  /// Keeps an entry that is newly loaded or has grown, if it fits. The caller holds a reference.
  synchronized void admit(CacheEntry entry, Claim claim) {
    long size = Math.max(entry.byteSize(), BufferPool.ALIGNMENT);
    Queue queue = entry.queue;
    if (queue != null) {
      queue.bytes += size - entry.cachedBytes;
      entry.cachedBytes = size;
      evictDownTo(limit, false);
    } else if (size <= (claim == Claim.SPARE_ROOM ? limit - byteSize() : limit)
        && !entry.owner.closed) {
      // Without this, a new working set that overflows probation could never displace an old one.
      entry.hit |= claim == Claim.REUSE && entry.evictedAt >= admittedBytes - limit;
      admittedBytes += size;
      evictDownTo(limit - size, false);
      entry.retain();
      entry.cachedBytes = size;
      probation.add(entry);
      roomFound = Math.max(roomFound, byteSize());
    }
  }

  private void evictDownTo(long bytes, boolean forQuery) {
    long held = byteSize();
    int evicted = 0;
    // Hits keep arriving, so second chances are rationed for this to end.
    int chances = 2 * (probation.count + protectedQueue.count);
    while (byteSize() > bytes) {
      boolean fromProtected =
          probation.count == 0 || protectedQueue.bytes > limit - limit / PROBATION_SHARE;
      CacheEntry entry = (fromProtected ? protectedQueue : probation).poll();
      if (entry.hit && chances-- > 0) {
        entry.hit = false;
        protectedQueue.add(entry);
      } else {
        entry.evictedAt = admittedBytes;
        entry.release();
        evicted++;
      }
    }
    if (evicted > 0) {
      listener.evicted(this, evicted, held - byteSize(), forQuery);
    }
  }

  @Override
  public synchronized boolean reclaim(long bytes) {
    long held = byteSize();
    evictDownTo(Math.max(held - Math.max(bytes, 1), 0), true);
    roomFound = byteSize();
    return held > 0;
  }

  /// Drops the entries of a file, and admits no more of them.
  public synchronized void close(CacheOwner owner) {
    owner.closed = true;
    for (CacheEntry entry = owner.first; entry != null; entry = owner.first) {
      requireNonNull(entry.queue).remove(entry).release();
    }
  }

  public synchronized long byteSize() {
    return probation.bytes + protectedQueue.bytes;
  }
}
