package dev.eddy.memory;

import dev.eddy.memory.BufferPool.Reclaimer;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Makes room for a request that a [BufferPool] could not grant at once. Thread-safe. It calls
/// reclaimers and caches with no lock held, and takes the pool's lock only for short steps.
///
/// Memory gives way in this order: idle cursors' scratch, cold entries, hot entries. Large state
/// stops at the protected size of the hot entries.
final class Reclamation {
  /// Evicting a few old entries usually leaves a hole for a new one. If not, a slab is drained.
  private static final int EVICTIONS_BEFORE_DRAINING = 4;

  /// An ordinary buffer can go in another zone instead, so it does not search every slab.
  private static final int MOST_SLABS_TRIED = 8;

  /// For accounts that give their memory back in several pieces.
  private static final int SPARE_IDLE_ASKS = 16;

  // How long a table waits for other state to go, and how often it looks.
  private static final long TABLE_WAIT_NANOS = 2_000_000_000;
  private static final long TABLE_POLL_NANOS = 1_000_000;

  private final BufferPool pool;
  private final Ledger ledger;
  private final SlabHeap heap;
  private final AtomicLong searches = new AtomicLong();
  private volatile MemoryCache[] caches = {};
  private volatile Reclaimer[] idleReclaimers = {};
  volatile Runnable lastResort = () -> {};

  Reclamation(BufferPool pool, Ledger ledger, SlabHeap heap) {
    this.pool = pool;
    this.ledger = ledger;
    this.heap = heap;
  }

  synchronized void add(MemoryCache cache) {
    caches = appended(caches, cache);
  }

  synchronized void add(Reclaimer idle) {
    idleReclaimers = appended(idleReclaimers, idle);
  }

  private static <T> T[] appended(T[] array, T last) {
    T[] grown = Arrays.copyOf(array, array.length + 1);
    grown[array.length] = last;
    return grown;
  }

  /// Returns a buffer of `size` bytes, or throws.
  ///
  /// @param bytes the size before it was aligned, for messages
  Buffer allocate(MemoryAccount account, long size, long bytes) {
    if (account.purpose() == Purpose.CURSORS) {
      keepCursorsWithinShare(account, size);
    }
    Buffer buffer = makeRoom(account, size, bytes);
    if (buffer == null) {
      lastResort.run();
      buffer = makeRoom(account, size, bytes);
    }
    if (buffer == null) {
      throw Shortages.overLimit(account, bytes);
    }
    return buffer;
  }

  private void keepCursorsWithinShare(MemoryAccount account, long size) {
    synchronized (pool) {
      if (ledger.admits(account, size)) {
        return;
      }
    }
    int asks = idleAsks();
    for (long excess = ledger.cursorExcess(size); excess > 0; excess = ledger.cursorExcess(size)) {
      if (asks-- == 0 || !reclaimIdle(excess)) {
        break;
      }
    }
    synchronized (pool) {
      ledger.idleCursorsAsked(size);
    }
  }

  private @Nullable Buffer makeRoom(MemoryAccount account, long size, long bytes) {
    Zone zone = heap.zoneFor(account.purpose(), size);
    int evictions = 0;
    int asks = idleAsks();
    while (true) {
      boolean large = requireShare(account, size, bytes);
      Buffer buffer = pool.placeOrGrow(account, size, large);
      if (buffer != null) {
        return buffer;
      }
      if (asks-- > 0 && reclaimIdle(size)) {
        continue;
      }
      boolean mayPin = !large || pool.mayPinAnotherSlab(size);
      boolean hopeful = (mayPin || zone != Zone.OVERSIZED) && couldFit(size);
      if (hopeful
          && ((zone == Zone.SEGMENTS && evictions++ < EVICTIONS_BEFORE_DRAINING && evictCold(size))
              || (mayPin && drainSlab(zone, false)))) {
        continue;
      }
      // The hot entries have nowhere to move. Working buffers in the holes among them would come to
      // pin every slab, so one slab's entries go instead.
      if (hopeful && zone == Zone.WORKING && !large && drainSlab(zone, true)) {
        continue;
      }
      if ((buffer = pool.placeAnywhere(account, size, large)) != null) {
        return buffer;
      }

      if (!(hopeful && (evictCold(size) || evictHot(size, large))) && !pool.awaitHiddenSlabs()) {
        // Another thread may have just made the room that this one found no way to make.
        buffer = pool.placeOrGrow(account, size, large);
        buffer = buffer != null ? buffer : pool.placeAnywhere(account, size, large);
        if (buffer != null || isWithinShare(account, size)) {
          return buffer;
        }
      }
    }
  }

  /// Fails unless an account could take `size` more bytes in pages.
  void checkRoom(MemoryAccount account, long size, long bytes) {
    if (account.purpose().isState()) {
      requireShare(account, size, bytes);
      return;
    }
    for (int asks = idleAsks(); !cachesCouldFree(size); asks--) {
      if (asks == 0 || !reclaimIdle(size)) {
        throw Shortages.overLimit(account, bytes);
      }
    }
  }

  /// Fails if a request passes its account's share, and otherwise returns whether it is large.
  private boolean requireShare(MemoryAccount account, long size, long bytes) {
    if (!account.purpose().isState()) {
      return false;
    }
    synchronized (pool) {
      if (ledger.admits(account, size)) {
        return ledger.isLarge(account, size);
      }
    }
    long room = findRoom(account, size);
    if (size > room) {
      throw Shortages.overShare(account, bytes, room);
    }
    synchronized (pool) {
      return ledger.isLarge(account, size);
    }
  }

  /// A state account's room by a fresh survey, once what can give way for `size` bytes has.
  long findRoom(MemoryAccount account, long size) {
    int asks = idleAsks();
    while (true) {
      long room = survey(account, size);
      if (size <= room) {
        return room;
      }
      // A survey is slow, so take all that is missing before the next one.
      long goal = ledger.bytes(Purpose.CURSORS) - (size - room);
      boolean reclaimed = false;
      while (asks-- > 0 && reclaimIdle(size - room)) {
        reclaimed = true;
        if (ledger.bytes(Purpose.CURSORS) <= goal) {
          break;
        }
      }
      if (!reclaimed && !(account.purpose() == Purpose.TABLES && awaitRoom(account, size))) {
        return room;
      }
    }
  }

  /// Has a table wait for operators and writers to give up the room that it needs, and returns
  /// whether they have. They may take no more of it meanwhile, so a sort that keeps growing fails,
  /// and not the index beside it. Tables take memory only in calls that may block.
  private boolean awaitRoom(MemoryAccount account, long size) {
    long passing;
    synchronized (pool) {
      ledger.claim(size);
      passing = ledger.passingBytes();
    }
    try {
      long deadline = System.nanoTime() + TABLE_WAIT_NANOS;
      for (long room = survey(account, size); size > room; room = survey(account, size)) {
        if (size - room > passing
            || System.nanoTime() - deadline >= 0
            || Thread.currentThread().isInterrupted()) {
          return false;
        }
        LockSupport.parkNanos(TABLE_POLL_NANOS);
      }
      return true;
    } finally {
      synchronized (pool) {
        ledger.claim(-size);
      }
    }
  }

  private boolean isWithinShare(MemoryAccount account, long size) {
    synchronized (pool) {
      return ledger.isWithinShare(account, size);
    }
  }

  /// Tells the ledger what the caches hold, and returns the account's room.
  private long survey(MemoryAccount account, long size) {
    long before = ledger.nonStateBytes();
    long cold = 0;
    long hot = 0;
    for (MemoryCache cache : caches) {
      // Cold first: an entry that turns hot meanwhile is then counted twice, rather than as pinned.
      cold += cache.idleBytes(false, Long.MAX_VALUE);
      hot += cache.idleBytes(true, Long.MAX_VALUE);
    }
    synchronized (pool) {
      ledger.surveyed(Math.min(before, ledger.nonStateBytes()), cold, hot, size);
      return ledger.room(account, size);
    }
  }

  /// How often one request may ask for idle memory: often enough to empty every account, one at a
  /// time. Cursors keep going idle, so a request that waited for the last of them might never end.
  private int idleAsks() {
    synchronized (pool) {
      return ledger.holderCount() + SPARE_IDLE_ASKS;
    }
  }

  private boolean reclaimIdle(long bytes) {
    for (Reclaimer reclaimer : idleReclaimers) {
      if (reclaimer.reclaim(bytes)) {
        return true;
      }
    }
    return false;
  }

  /// Whether evicting could help. If not, the request fails with the caches as they were.
  private boolean couldFit(long size) {
    synchronized (pool) {
      if (!heap.couldFit(size)) {
        return false;
      }
    }
    return cachesCouldFree(size);
  }

  private boolean cachesCouldFree(long size) {
    long missing = missing(size);
    long found = 0;
    for (MemoryCache cache : caches) {
      found += found < missing ? cache.idleBytes(false, missing - found) : 0;
      found += found < missing ? cache.idleBytes(true, missing - found) : 0;
    }
    // Other threads may have evicted some of the entries before they were counted.
    return found >= missing || found >= missing(size);
  }

  private long missing(long size) {
    return size - (ledger.limit - pool.usedBytes());
  }

  private boolean evictCold(long bytes) {
    return evict(bytes, false);
  }

  private boolean evictHot(long size, boolean large) {
    long allowed = size;
    if (large) {
      // The cold entries have gone, so what the caches hold is hot.
      allowed = -ledger.protectedSize;
      for (MemoryCache cache : caches) {
        allowed += cache.byteSize();
      }
    }
    return allowed > 0 && evict(Math.min(size, allowed), true);
  }

  private boolean evict(long bytes, boolean hotToo) {
    for (MemoryCache cache : caches) {
      if (cache.evict(bytes, hotToo)) {
        return true;
      }
    }
    return false;
  }

  /// Empties one slab of cache entries, so that it can join another zone or make way for a larger
  /// slab. Evicting by age would empty most of the cache before it emptied any slab.
  private boolean drainSlab(Zone zone, boolean evictsHot) {
    long search = searches.incrementAndGet();
    for (int tried = 0; tried < MOST_SLABS_TRIED || zone == Zone.OVERSIZED; tried++) {
      Slab slab;
      synchronized (pool) {
        slab = heap.nextToDrain(search);
        if (slab == null) {
          return false;
        }
        if (!slab.holdsOnlyIdleEntries()) {
          continue;
        }
        heap.startDraining(slab);
        pool.hideSlab();
      }
      try {
        if (drain(slab, evictsHot)) {
          return true;
        }
      } finally {
        synchronized (pool) {
          heap.endDraining(slab);
          pool.showSlab();
        }
      }
    }
    return false;
  }

  /// Evicts a slab's cold entries and moves or evicts its hot ones. Returns false if one must stay.
  private boolean drain(Slab slab, boolean evictsHot) {
    Buffer last = null;
    MemoryCache.Entry lastEntry = null;
    while (true) {
      Buffer buffer;
      MemoryCache.Entry entry;
      MemoryAccount account;
      long size;
      synchronized (pool) {
        buffer = slab.zone == Zone.DRAINING ? slab.firstUsed() : null;
        if (buffer == null) {
          return true;
        }
        entry = buffer.entry;
        if (entry == null || !buffer.isIdleEntry() || (buffer == last && entry == lastEntry)) {
          return false;
        }
        account = buffer.account();
        size = BufferPool.align(buffer.capacity);
      }
      if (entry.isHot() && !evictsHot) {
        move(entry, buffer, account, size);
      } else {
        entry.evict();
      }
      last = buffer;
      lastEntry = entry;
    }
  }

  private void move(MemoryCache.Entry entry, Buffer source, MemoryAccount account, long size) {
    Buffer target = pool.placeInHole(account, size);
    while (target == null && evictCold(size)) {
      target = pool.placeInHole(account, size);
    }
    if (target != null && !entry.move(source, target)) {
      target.release();
    }
  }
}
