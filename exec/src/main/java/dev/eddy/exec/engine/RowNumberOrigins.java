package dev.eddy.exec.engine;

import java.util.concurrent.atomic.AtomicLongArray;

/// Remembers which version of a swappable table the row numbers that users hold came from, so that
/// they are not applied to another. A version is a [PartList#serial]. Thread-safe.
///
/// A number carries no version. So this goes by who was last shown any: the cursor that now takes
/// some, its thread, and failing those anyone.
final class RowNumberOrigins {
  static final long UNKNOWN = 0;

  private static final int SLOTS = 256;

  /// A slot holds a thread's id above the low bits of a version. A `ThreadLocal` would allocate for
  /// each new virtual thread.
  private final AtomicLongArray byThread = new AtomicLongArray(SLOTS);

  private volatile long latest = UNKNOWN;

  private static long entry(long version) {
    return Thread.currentThread().threadId() << 32 | (version & 0xFFFF_FFFFL);
  }

  private static int slot() {
    return (int) (Thread.currentThread().threadId() % SLOTS);
  }

  /// Notes that this thread has been shown row numbers of a version.
  void shown(long version) {
    // Most calls change nothing, and a write would take the cache line from other readers.
    if (byThread.get(slot()) != entry(version)) {
      byThread.set(slot(), entry(version));
    }
    if (latest != version) {
      latest = version;
    }
  }

  /// Whether the row numbers that this thread gives a cursor may be of another version.
  ///
  /// @param cursorOrigin the version that this cursor last showed row numbers of
  /// @param shownHere whether it showed them to this thread, whose later numbers then replace them
  boolean mayDifferFrom(long version, long cursorOrigin, boolean shownHere) {
    long own = byThread.get(slot());
    boolean threadIsKnown = own >>> 32 == entry(version) >>> 32;
    if (cursorOrigin != UNKNOWN && cursorOrigin != version && !(shownHere && threadIsKnown)) {
      return true;
    }
    if (threadIsKnown) {
      return own != entry(version);
    }
    return cursorOrigin == UNKNOWN && latest != UNKNOWN && latest != version;
  }
}
