package dev.eddy.memory;

import dev.eddy.memory.MemoryAccount.Purpose;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Decides where in a pool's slabs each buffer lies. It never calls the system, so every method is
/// quick. Guarded by the pool.
///
/// Free blocks merge with their neighbours, and wait in the lists of their slab's [Zone]. The
/// objects that describe blocks are recycled, so a warm heap makes no garbage.
final class SlabHeap {
  private static final long MIB = 1 << 20;
  private static final int SPARES_PER_REFILL = 256;

  /// Below this limit there are too few slabs to keep zones apart.
  private static final long SMALLEST_ZONED_LIMIT = 16 * MIB;

  /// Scratch blocks and pages are at least this large. What is smaller may be kept for long.
  private static final long SMALLEST_WORKING_BUFFER = 64 * 1024;

  /// The zones that a buffer may be put in when its own has no room, least harmful first.
  private static final Zone[] FALLBACKS = {
    Zone.WORKING, Zone.LASTING, Zone.DICTIONARIES, Zone.SEGMENTS, Zone.EMPTY, Zone.OVERSIZED
  };

  private final BufferPool pool;
  private final long limit;
  private final boolean zoned;

  // A slab is zeroed when made, so small ones keep both start-up and the pause for growth short.
  private final long smallestSlab;
  private final long largestSlab;

  private final List<Slab> slabs = new ArrayList<>();
  private final FreeLists[] freeLists = new FreeLists[Zone.values().length];
  private final long[] zoneBytes = new long[Zone.values().length];
  private @Nullable Buffer spares;

  /// The bytes of the slabs, with those that threads are now making or freeing.
  private long reservedBytes;

  private long emptySlabBytes;

  /// The bytes of the slabs that have a buffer which no cache can give back.
  private long fixedSlabBytes;

  /// Where [#couldFit] last succeeded, and so starts next time.
  private int fitHint;

  SlabHeap(BufferPool pool, long limit) {
    this.pool = pool;
    this.limit = limit;
    zoned = limit >= SMALLEST_ZONED_LIMIT;
    smallestSlab = zoned ? Math.min(limit / 64, MIB) & -BufferPool.ALIGNMENT : MIB;
    largestSlab = zoned ? Math.min(limit / 16, 8 * MIB) & -BufferPool.ALIGNMENT : 4 * MIB;
    Arrays.setAll(freeLists, _ -> new FreeLists());
  }

  /// Takes no lock.
  Zone zoneFor(Purpose purpose, long size) {
    if (size > largestSlab) {
      return Zone.OVERSIZED;
    }
    if (!zoned) {
      return Zone.SEGMENTS;
    }
    return switch (purpose) {
      case SEGMENTS -> Zone.SEGMENTS;
      case DICTIONARIES -> Zone.DICTIONARIES;
      case TABLES -> Zone.LASTING;
      default -> size < SMALLEST_WORKING_BUFFER ? Zone.LASTING : Zone.WORKING;
    };
  }

  /// A free block in a slab that is in use, and in which a buffer of this zone does no harm.
  @Nullable Buffer findHole(Zone zone, long size) {
    Buffer block = lists(zone).find(size);
    // Segments can be moved out again, so they may fill the gaps between pages.
    return block == null && zone == Zone.SEGMENTS ? lists(Zone.WORKING).find(size) : block;
  }

  /// As [#findHole], or else an empty slab, which then joins the zone.
  @Nullable Buffer find(Zone zone, long size) {
    Buffer block = findHole(zone, size);
    if (block == null && zone != Zone.OVERSIZED && (block = lists(Zone.EMPTY).find(size)) != null) {
      moveTo(zone, block.home());
    }
    return block;
  }

  /// A free block in any zone. A slab of segments that takes another buffer joins that buffer's
  /// zone, so that the next ones go there too and leave the other slabs clean.
  ///
  /// @param fixedSlabsOnly whether to leave alone the zones that caches can give back
  @Nullable Buffer findAnywhere(Zone zone, long size, boolean fixedSlabsOnly) {
    for (Zone other : FALLBACKS) {
      Buffer block = lists(other).find(size);
      if (block != null && (!fixedSlabsOnly || block.home().fixedBytes > 0)) {
        if (other == Zone.EMPTY || other == Zone.SEGMENTS) {
          moveTo(zone == Zone.OVERSIZED ? Zone.WORKING : zone, block.home());
        }
        return block;
      }
    }
    return null;
  }

  /// Whether a buffer of this size could pin one more slab and leave `spare` bytes of slabs
  /// unpinned. The gaps between pages are of little use to others, so free bytes are no measure.
  boolean mayPinAnotherSlab(long size, long spare) {
    return !zoned || fixedSlabBytes + size <= limit - spare;
  }

  /// Hands out the start of a free block.
  Buffer carve(Buffer free, MemoryAccount account, long size) {
    Slab slab = free.home();
    FreeLists lists = lists(slab.zone);
    Buffer block = free;
    lists.remove(block);
    if (block.padding() > 0) {
      block = splitOff(free, free.padding());
      lists.add(free);
    }
    if (block.capacity > size) {
      lists.add(splitOff(block, size));
    }
    count(slab, account, size);
    block.handOut(account);
    return block;
  }

  private void count(Slab slab, MemoryAccount account, long change) {
    if (slab.usedBytes == 0 || slab.usedBytes == -change) {
      emptySlabBytes -= Long.signum(change) * slab.capacity();
    }
    slab.usedBytes += change;
    if (!account.purpose().isCacheable()) {
      if (slab.fixedBytes == 0 || slab.fixedBytes == -change) {
        fixedSlabBytes += Long.signum(change) * slab.capacity();
      }
      slab.fixedBytes += change;
    }
  }

  /// Shortens a block that is in no list to `size` bytes, and returns the rest.
  Buffer splitOff(Buffer block, long size) {
    Buffer rest = spare();
    rest.place(block.home(), block.offset + size, block.capacity - size);
    rest.before = block;
    rest.after = block.after;
    if (block.after != null) {
      block.after.before = rest;
    }
    block.after = rest;
    block.capacity = size;
    return rest;
  }

  void free(Buffer buffer) {
    Slab slab = buffer.home();
    FreeLists lists = lists(slab.zone);
    count(slab, buffer.account(), -buffer.capacity);
    buffer.takeBack();
    Buffer after = buffer.after;
    if (after != null && after.free) {
      lists.remove(after);
      merge(buffer, after);
    }
    Buffer before = buffer.before;
    if (before != null && before.free) {
      lists.remove(before);
      merge(before, buffer);
      lists.add(before);
    } else {
      lists.add(buffer);
    }
    if (slab.usedBytes == 0) {
      moveTo(slab.oversized ? Zone.OVERSIZED : Zone.EMPTY, slab);
    }
  }

  private void merge(Buffer left, Buffer right) {
    left.capacity += right.capacity;
    left.after = right.after;
    if (right.after != null) {
      right.after.before = left;
    }
    recycle(right);
  }

  private void moveTo(Zone zone, Slab slab) {
    if (zone == slab.zone) {
      return;
    }
    for (Buffer block = slab.first; block != null; block = block.after) {
      if (block.free) {
        lists(slab.zone).remove(block);
        lists(zone).add(block);
      }
    }
    zoneBytes[slab.zone.ordinal()] -= slab.capacity();
    zoneBytes[zone.ordinal()] += slab.capacity();
    slab.zone = zone;
  }

  private FreeLists lists(Zone zone) {
    return freeLists[zone.ordinal()];
  }

  // Spares come in bulk, so that reads finishing in a new order do not cause a stray allocation.
  private Buffer spare() {
    Buffer spare = spares;
    if (spare == null) {
      for (int i = 1; i < SPARES_PER_REFILL; i++) {
        recycle(new Buffer(pool));
      }
      return new Buffer(pool);
    }
    spares = spare.nextFree;
    return spare;
  }

  private void recycle(Buffer block) {
    block.before = null;
    block.after = null;
    block.nextFree = spares;
    spares = block;
  }

  /// A slab that one thread is about to make, outside the pool's lock.
  ///
  /// @param dropped the empty slabs that it must free first
  /// @param reserved what counts against the limit until it has finished
  record Growth(long capacity, @Nullable Slab dropped, long reserved) {}

  /// Reserves room for a slab that holds `size` bytes. Returns null if there is none, even without
  /// the empty slabs.
  @Nullable Growth startGrowth(Zone zone, long size) {
    long room = limit - reservedBytes;
    if (room + emptySlabBytes < size) {
      return null;
    }
    Slab dropped = null;
    long droppedBytes = 0;
    for (int i = slabs.size() - 1; room + droppedBytes < size; i--) {
      Slab slab = slabs.get(i);
      if (slab.usedBytes == 0) {
        lists(slab.zone).remove(slab.first);
        recycle(slab.first);
        zoneBytes[slab.zone.ordinal()] -= slab.capacity();
        emptySlabBytes -= slab.capacity();
        droppedBytes += slab.capacity();
        slab.nextDropped = dropped;
        dropped = slabs.remove(i);
      }
    }
    long usual = Math.clamp(zoneBytes[zone.ordinal()], smallestSlab, largestSlab);
    // A multiple of the size leaves no gap after a run of equal pages.
    long wanted = Math.max(size, size < SMALLEST_WORKING_BUFFER ? usual : usual / size * size);
    long capacity = Math.min(zoned ? wanted : Math.max(size, usual), room + droppedBytes);
    capacity &= -BufferPool.ALIGNMENT;
    long reserved = Math.max(capacity, droppedBytes);
    reservedBytes += reserved - droppedBytes;
    return new Growth(capacity, dropped, reserved);
  }

  /// Ends a growth, whether or not its slab is then added.
  void endGrowth(Growth growth) {
    reservedBytes -= growth.reserved();
  }

  /// Adds a slab to a zone, and returns its one free block.
  Buffer add(Zone zone, Arena arena, MemorySegment memory) {
    Slab slab = new Slab(arena, memory, spare(), zone == Zone.OVERSIZED);
    slab.first.place(slab, 0, slab.capacity());
    slabs.add(slab);
    lists(slab.zone).add(slab.first);
    zoneBytes[slab.zone.ordinal()] += slab.capacity();
    reservedBytes += slab.capacity();
    emptySlabBytes += slab.capacity();
    moveTo(zone, slab);
    return slab.first;
  }

  /// Whether evicting idle entries could make room for a buffer, in one slab or in place of
  /// several.
  boolean couldFit(long size) {
    for (int i = 0; i < slabs.size(); i++) {
      int index = (fitHint + i) % slabs.size();
      if (slabs.get(index).couldFit(size)) {
        fitHint = index;
        return true;
      }
    }
    long room = limit - reservedBytes;
    for (int i = 0; i < slabs.size() && room < size; i++) {
      Slab slab = slabs.get(i);
      room += slab.couldFit(slab.capacity()) ? slab.capacity() : 0;
    }
    return room >= size;
  }

  /// The least used slab that caches alone use, and that this search has not tried yet.
  @Nullable Slab nextToDrain(long search) {
    Slab best = null;
    for (int i = 0; i < slabs.size(); i++) {
      Slab slab = slabs.get(i);
      if (slab.usedBytes > 0
          && slab.fixedBytes == 0
          && slab.triedBy != search
          && slab.zone != Zone.DRAINING
          && slab.zone != Zone.DICTIONARIES
          && (best == null || slab.usedBytes < best.usedBytes)) {
        best = slab;
      }
    }
    if (best != null) {
      best.triedBy = search;
    }
    return best;
  }

  void startDraining(Slab slab) {
    moveTo(Zone.DRAINING, slab);
  }

  /// Puts a slab back in use, unless it was emptied, which ends its draining by itself.
  void endDraining(Slab slab) {
    if (slab.zone == Zone.DRAINING) {
      moveTo(slab.oversized ? Zone.OVERSIZED : Zone.SEGMENTS, slab);
    }
  }

  /// The buffer in use that holds the byte at this address, if any.
  @Nullable Buffer bufferAt(long address) {
    for (Slab slab : slabs) {
      long at = address - slab.memory.address();
      if (at >= 0 && at < slab.capacity()) {
        Buffer block = slab.first;
        while (block != null && !block.holds(address)) {
          block = block.after;
        }
        return block == null || block.free ? null : block;
      }
    }
    return null;
  }

  /// For a closed pool: forgets every slab that has no loan, and returns them for [Slab#freeAll].
  @Nullable Slab dropSlabsWithoutLoans() {
    Slab dropped = null;
    for (int i = slabs.size() - 1; i >= 0; i--) {
      Slab slab = slabs.get(i);
      if (!slab.hasLoans()) {
        reservedBytes -= slab.capacity();
        slab.nextDropped = dropped;
        dropped = slabs.remove(i);
      }
    }
    return dropped;
  }

  long reservedBytes() {
    return reservedBytes;
  }
}
