package dev.eddy.io.cache;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Off-heap content that is loaded on demand, and freed when the last reference to it goes.
///
/// The object itself lasts as long as its file, and is loaded again when next wanted. References
/// are held by executions, by a read in flight, and by an [EntryCache]. Thread-safe.
public abstract class CacheEntry {
  /// Enough to tell what lookups keep returning to from what two scans happened to share.
  static final int MOST_HITS = 15;

  private static final AtomicInteger SERIALS = new AtomicInteger();

  private final AtomicInteger references = new AtomicInteger();
  private final int serial = SERIALS.getAndIncrement();
  final CacheOwner owner;

  /// Hits, up to [#MOST_HITS], less the times that eviction has passed it over. It is counted
  /// without any lock; losing a write only makes eviction a little less wise.
  int hits;

  // Guarded by the cache.
  @Nullable CacheEntry older;
  @Nullable CacheEntry younger;
  @Nullable CacheEntry previousOfOwner;
  @Nullable CacheEntry nextOfOwner;
  long cachedBytes;

  /// Written under the cache's lock: set after the cache has taken its reference, and cleared
  /// before the cache releases it.
  volatile EntryCache.@Nullable Queue queue;

  /// How many bytes the cache had ever admitted when it last evicted this.
  long evictedAt = Long.MIN_VALUE;

  CacheEntry(CacheOwner owner) {
    this.owner = owner;
  }

  /// A number for hashing, distinct from those of the entries made just before and after.
  public final int serial() {
    return serial;
  }

  /// Takes a reference if the content is loaded or loading. Takes no lock.
  public final boolean tryRetain() {
    return tryRetain(true);
  }

  /// @param isReuse whether this suggests that the entry will be wanted again
  final boolean tryRetain(boolean isReuse) {
    for (int count = references.get(); count > 0; count = references.get()) {
      if (references.compareAndSet(count, count + 1)) {
        // Writing it again would take its cache line from every other core that reads the entry.
        if (isReuse && hits < MOST_HITS) {
          hits++;
        }
        return true;
      }
    }
    return false;
  }

  /// Whether the content is loaded or loading. That may change at once.
  public final boolean isHeld() {
    return references.get() > 0;
  }

  /// Whether something other than a cache holds it. That may change at once.
  public final boolean isInUse() {
    return references.get() > (queue == null ? 0 : 1);
  }

  final boolean isHeldMoreThanOnce() {
    return references.get() > 1;
  }

  /// If only the cache holds it, makes [#tryRetain] fail until [#endExclusive], and returns true.
  /// The caller holds this entry's monitor throughout, so whoever wants the entry waits for that.
  final boolean tryExclusive() {
    if (!references.compareAndSet(1, 0)) {
      return false;
    }
    // The one reference may have been an execution's, which may even have had it admitted since.
    if (queue != null && references.get() == 0) {
      return true;
    }
    endExclusive();
    return false;
  }

  final void endExclusive() {
    references.incrementAndGet();
  }

  /// Takes a further reference, for a caller that has one.
  final void retain() {
    references.incrementAndGet();
  }

  /// Takes the first reference. The caller holds this entry's monitor, and [#tryRetain] has just
  /// failed.
  final void revive() {
    hits = 0;
    references.set(1);
  }

  public final void release() {
    for (int count = references.get(); count > 1; count = references.get()) {
      if (references.compareAndSet(count, count - 1)) {
        return;
      }
    }
    synchronized (this) {
      if (references.decrementAndGet() == 0) {
        free();
      }
    }
  }

  /// The pooled bytes that the loaded content holds.
  public abstract long byteSize();

  /// Gives up the content. Called with this entry's monitor held.
  abstract void free();
}
