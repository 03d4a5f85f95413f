package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryCache;
import org.jspecify.annotations.Nullable;

/// Keeps entries loaded after their users have gone, up to a number of bytes. Thread-safe.
///
/// A new entry waits in a probation queue, and moves to the protected one only if it is used again.
/// A hit only adds to a count on the entry, and never comes here.
///
/// An execution is a scan once it has used more than [#scanBytes] of segments. Its further hits
/// protect nothing, and once it has read that much, what it reads is kept only if there is room. So
/// a scan cannot evict what other queries keep returning to, however often it runs; and scans of
/// more than fits keep hitting the part that does, rather than each pushing out what the next
/// needs.
public final class EntryCache implements MemoryCache {
  /// The protected queue may fill all but this fraction of the cache.
  private static final int PROBATION_SHARE = 5;

  private static final int SCAN_SHARE = 4;

  /// Each pass halves an entry's hits, so one more than it takes to spend [CacheEntry#MOST_HITS].
  private static final int LAPS = 5;

  /// How much an entry's user may disturb the cache.
  enum Claim {
    /// A pass that copies what it reads: the entry is not kept.
    NONE,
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
      evictDownTo(limit);
    } else if (claim != Claim.NONE
        && size <= (claim == Claim.SPARE_ROOM ? limit - byteSize() : limit)
        && !entry.owner.closed) {
      // Without this, a new working set that overflows probation could never displace an old one.
      if (claim == Claim.REUSE && entry.evictedAt >= admittedBytes - limit) {
        entry.hits = Math.max(entry.hits, 1);
      }
      admittedBytes += size;
      evictDownTo(limit - size);
      entry.retain();
      entry.cachedBytes = size;
      probation.add(entry);
      roomFound = Math.max(roomFound, byteSize());
    }
  }

  private void evictDownTo(long bytes) {
    long held = byteSize();
    int evicted = 0;
    // Hits keep arriving, so second chances are rationed for this to end.
    int chances = LAPS * (probation.count + protectedQueue.count);
    while (byteSize() > bytes) {
      boolean fromProtected =
          probation.count == 0 || protectedQueue.bytes > limit - limit / PROBATION_SHARE;
      CacheEntry entry = (fromProtected ? protectedQueue : probation).poll();
      if (entry.hits > 0 && chances-- > 0) {
        entry.hits /= 2;
        protectedQueue.add(entry);
      } else {
        drop(entry);
        evicted++;
      }
    }
    if (evicted > 0) {
      listener.evicted(this, evicted, held - byteSize(), false);
    }
  }

  /// Gives up the cache's reference to an entry that has left its queue.
  private void drop(CacheEntry entry) {
    entry.evictedAt = admittedBytes;
    entry.release();
  }

  /// Takes no lock, so the answer may be out of date.
  boolean isHot(CacheEntry entry) {
    return entry.hits > 0 || entry.queue == protectedQueue;
  }

  @Override
  public synchronized long idleBytes(boolean hot, long enough) {
    long bytes = hot ? idleBytes(protectedQueue, true, enough) : 0;
    return bytes + idleBytes(probation, hot, enough - bytes);
  }

  private long idleBytes(Queue queue, boolean hot, long enough) {
    long bytes = 0;
    for (CacheEntry entry = queue.oldest; entry != null && bytes < enough; entry = entry.younger) {
      bytes += isHot(entry) == hot && !entry.isInUse() ? entry.cachedBytes : 0;
    }
    return bytes;
  }

  @Override
  public synchronized boolean evict(long bytes, boolean hotToo) {
    long held = byteSize();
    long freed = 0;
    int evicted = 0;
    int chances = LAPS * (probation.count + protectedQueue.count);
    while (freed < bytes && (probation.count > 0 || (hotToo && protectedQueue.count > 0))) {
      CacheEntry entry = (probation.count > 0 ? probation : protectedQueue).poll();
      if (entry.hits > 0 && chances-- > 0) {
        entry.hits /= 2;
        protectedQueue.add(entry);
      } else {
        // An entry in use frees nothing yet. It leaves all the same, so as not to be visited again.
        freed += entry.isHeldMoreThanOnce() ? 0 : entry.cachedBytes;
        drop(entry);
        evicted++;
      }
    }
    if (evicted > 0) {
      gaveWay(evicted, held - byteSize());
    }
    return evicted > 0;
  }

  /// Evicts one entry for the pool, if it is here.
  synchronized void evict(CacheEntry entry) {
    Queue queue = entry.queue;
    if (queue != null) {
      drop(queue.remove(entry));
      gaveWay(1, entry.cachedBytes);
    }
  }

  private void gaveWay(int entries, long bytes) {
    roomFound = byteSize();
    listener.evicted(this, entries, bytes, true);
  }

  /// Drops the entries of a file, and admits no more of them.
  public synchronized void close(CacheOwner owner) {
    owner.closed = true;
    for (CacheEntry entry = owner.first; entry != null; entry = owner.first) {
      requireNonNull(entry.queue).remove(entry).release();
    }
  }

  @Override
  public synchronized long byteSize() {
    return probation.bytes + protectedQueue.bytes;
  }
}
