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

  // Threads share slots. Of those that have lost theirs, these hold for each slot the greatest id:
  // with its version, among those shown the newest; and alone, among those shown any earlier one.
  // Ids only grow, so a later thread is never mistaken for one of them. Guarded by this.
  private final long[] displaced = new long[SLOTS];
  private final long[] displacedEarlier = new long[SLOTS];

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
      replaceEntry(entry(version));
    }
    if (latest != version) {
      latest = version;
    }
  }

  private synchronized void replaceEntry(long entry) {
    int slot = slot();
    long old = byThread.getAndSet(slot, entry);
    if (old == 0 || old >>> 32 == entry >>> 32) {
      return;
    }
    long known = displaced[slot];
    if ((int) old == (int) known) {
      displaced[slot] = Math.max(old, known);
    } else {
      boolean isNewer = (int) old - (int) known > 0;
      displaced[slot] = isNewer ? old : known;
      displacedEarlier[slot] = Math.max(displacedEarlier[slot], (isNewer ? known : old) >>> 32);
    }
  }

  /// Whether this thread may have been shown another version, and have lost its slot since.
  private synchronized boolean mayHaveBeenDisplaced(long version) {
    long thread = entry(version) >>> 32;
    long known = displaced[slot()];
    return thread <= displacedEarlier[slot()]
        || (thread <= known >>> 32 && (int) known != (int) version);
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
    return cursorOrigin == UNKNOWN
        && latest != UNKNOWN
        && (latest != version || mayHaveBeenDisplaced(version));
  }
}
