package dev.eddy.io.cache;

/// A cache entry that is never loaded again: once its last reference goes, its user makes another.
/// It is born with one reference.
public abstract class Disposable extends CacheEntry {
  private final EntryCache cache;

  @SuppressWarnings("this-escape") // Reviving only sets the count.
  protected Disposable(EntryCache cache) {
    super(new CacheOwner());
    this.cache = cache;
    revive();
  }

  /// The bytes that it counts for. Called with the cache's lock held.
  protected abstract long weight();

  /// Called once, on any thread, with locks held. Must not block.
  protected abstract void dispose();

  /// Has the cache keep it, at its present weight. The caller holds a reference, and no lock.
  ///
  /// @param first whether this is its first use, which earns it no place among those used again
  protected final void keep(boolean first) {
    if (first) {
      hits = 0;
    }
    cache.admit(this, EntryCache.Claim.PROBATION);
  }

  /// As [#tryRetain], but does not count as a use.
  public final boolean tryRetainQuietly() {
    return tryRetain(false);
  }

  /// Takes it out of the cache for good.
  protected final void evict() {
    cache.close(owner);
  }

  @Override
  public final long byteSize() {
    return weight();
  }

  @Override
  final void free() {
    dispose();
  }
}
