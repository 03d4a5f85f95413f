package dev.eddy.memory;

/// A cache whose entries give way when a [BufferPool] is full. The pool calls it on any thread, and
/// with no pool lock.
///
/// An entry is *hot* if it has been used again since it was loaded, and *cold* if not. It is *idle*
/// if only the cache holds it. Evicting an entry that is not idle frees nothing.
public interface MemoryCache {
  /// The bytes of all entries.
  long byteSize();

  /// The bytes of the idle entries that are hot, or cold. It visits entries until it has counted
  /// `enough` bytes.
  long idleBytes(boolean hot, long enough);

  /// Evicts entries until about `bytes` bytes are free, and returns false if there was none.
  ///
  /// @param hotToo whether hot entries may go once the cold ones have
  boolean evict(long bytes, boolean hotToo);

  /// The entry that a buffer belongs to. Through it the pool can empty one particular slab.
  interface Entry {
    /// Whether something other than the cache holds it. Called under the pool's lock, so it must
    /// take no lock itself. The answer may be out of date at once.
    boolean isInUse();

    boolean isHot();

    /// Drops it from its cache, if it is there.
    void evict();

    /// Copies its content to `target`, takes over the caller's reference to that, and releases
    /// `source`. Returns false and does nothing if it cannot move, or no longer holds `source`.
    boolean move(Buffer source, Buffer target);
  }
}
