package dev.eddy.memory;

import dev.eddy.error.LimitReachedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Carves aligned buffers from a few native slabs whose total size stays under one limit.
///
/// Free blocks merge with their neighbours and wait in lists by size. The objects that describe
/// blocks are recycled, so a warm pool makes no garbage. Thread-safe.
public final class BufferPool implements AutoCloseable {
  public static final int ALIGNMENT = 64;

  // A slab is zeroed when made, so small ones keep both start-up and the pause for growth short.
  private static final long SMALLEST_SLAB = 1L << 20;
  private static final long LARGEST_SLAB = 32L << 20;
  private static final int SPARES_PER_REFILL = 256;

  /// A cache that gives buffers back when the pool is full.
  public interface Reclaimer {
    /// Drops about `bytes` bytes, and returns false if it held nothing. Called with no pool lock.
    boolean reclaim(long bytes);
  }

  /// `first` stays the block at offset 0, since a merge keeps the earlier of two blocks.
  private record Slab(Arena arena, Buffer first) {}

  private final long limit;
  private final List<Slab> slabs = new ArrayList<>();
  private final @Nullable Buffer[] freeLists = new Buffer[Long.SIZE];
  private volatile Reclaimer[] reclaimers = {};
  private volatile Reclaimer lastResort = _ -> false;
  private @Nullable Buffer spares;
  private long reservedBytes;
  private long usedBytes;
  private long allocations;
  private boolean closed;

  /// The bytes of the buffers that are on loan.
  private volatile long lentBytes;

  /// One batch's loans are mostly of one buffer.
  private @Nullable Buffer lastLent;

  public BufferPool(long limit) {
    if (limit <= 0) {
      throw new IllegalArgumentException("the memory limit must be positive, not " + limit);
    }
    this.limit = limit;
  }

  /// A new account, which needs no closing.
  ///
  /// @param name what messages call its owner
  public MemoryAccount account(MemoryAccount.Purpose purpose, String name) {
    return new MemoryAccount(this, purpose, name);
  }

  /// Adds a cache to empty before an allocation fails. Earlier ones are asked first.
  public synchronized void addReclaimer(Reclaimer reclaimer) {
    Reclaimer[] grown = Arrays.copyOf(reclaimers, reclaimers.length + 1);
    grown[grown.length - 1] = reclaimer;
    reclaimers = grown;
  }

  /// Adds a holder of idle memory, which is asked before any cache.
  public synchronized void addIdleReclaimer(Reclaimer reclaimer) {
    Reclaimer[] grown = new Reclaimer[reclaimers.length + 1];
    System.arraycopy(reclaimers, 0, grown, 1, reclaimers.length);
    grown[0] = reclaimer;
    reclaimers = grown;
  }

  /// Sets what is asked, once, just before a request fails for the limit.
  public void setLastResort(Reclaimer reclaimer) {
    lastResort = reclaimer;
  }

  /// Returns a buffer of at least `bytes` bytes, not zeroed, which the caller must release.
  ///
  /// @throws LimitReachedException if it does not fit even after the caches have been emptied
  public Buffer allocate(long bytes) {
    Buffer buffer = tryAllocate(bytes);
    while (buffer == null) {
      boolean reclaimed = bytes <= limit && reclaim(bytes);
      buffer = tryAllocate(bytes);
      if (buffer == null && !reclaimed && lastResort.reclaim(bytes)) {
        buffer = tryAllocate(bytes);
      }
      if (buffer == null && !reclaimed) {
        throw new LimitReachedException(
            "out of memory: %d more bytes are needed, with %d in use and a limit of %d. Raise the memory limit."
                .formatted(bytes, usedBytes(), limit));
      }
    }
    return buffer;
  }

  private boolean reclaim(long bytes) {
    for (Reclaimer reclaimer : reclaimers) {
      if (reclaimer.reclaim(bytes)) {
        return true;
      }
    }
    return false;
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  private synchronized @Nullable Buffer tryAllocate(long bytes) {
    checkOpen();
    if (bytes < 0) {
      throw new IllegalArgumentException("negative buffer size " + bytes);
    }
    if (bytes > Math.min(limit, Long.MAX_VALUE / 2)) {
      return null;
    }
    long size = align(Math.max(bytes, 1));
    Buffer block = findFree(size);
    if (block == null && (block = addSlab(size)) == null) {
      return null;
    }
    unlist(block);
    if (padding(block) > 0) {
      Buffer front = block;
      block = splitOff(front, padding(front));
      list(front);
    }
    if (block.capacity > size) {
      list(splitOff(block, size));
    }
    usedBytes += size;
    allocations++;
    block.handOut();
    return block;
  }

  /// Rounds up to a multiple of [#ALIGNMENT].
  public static long align(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /// The bytes before a block's first aligned one. Only [Buffer#split] leaves any.
  private static long padding(Buffer block) {
    return -block.offset & (ALIGNMENT - 1);
  }

  private static boolean fits(Buffer block, long size) {
    return block.capacity - padding(block) >= size;
  }

  private @Nullable Buffer findFree(long size) {
    int own = sizeClass(size);
    Buffer candidate = freeLists[own];
    if (candidate != null && fits(candidate, size)) {
      return candidate;
    }
    // Sizes are aligned, so a block of a larger class has room for its padding too.
    for (int larger = own + 1; larger < freeLists.length; larger++) {
      if (freeLists[larger] != null) {
        return freeLists[larger];
      }
    }
    while (candidate != null && !fits(candidate, size)) {
      candidate = candidate.nextFree;
    }
    return candidate;
  }

  private @Nullable Buffer addSlab(long size) {
    if (limit - reservedBytes < size) {
      dropEmptySlabs();
    }
    long room = (limit - reservedBytes) & -ALIGNMENT;
    if (room < size) {
      return null;
    }
    long usual = Math.clamp(reservedBytes, SMALLEST_SLAB, LARGEST_SLAB);
    long capacity = Math.min(room, Math.max(size, usual));
    Arena arena = Arena.ofShared();
    Buffer block = spare();
    try {
      block.slab = arena.allocate(capacity, ALIGNMENT);
    } catch (OutOfMemoryError e) {
      arena.close();
      throw new LimitReachedException(
          "out of memory: the system refused " + capacity + " bytes", e);
    }
    block.offset = 0;
    block.capacity = capacity;
    slabs.add(new Slab(arena, block));
    reservedBytes += capacity;
    list(block);
    return block;
  }

  private void dropEmptySlabs() {
    for (int i = slabs.size() - 1; i >= 0; i--) {
      Buffer first = slabs.get(i).first();
      if (first.free && first.after == null) {
        slabs.remove(i).arena().close();
        unlist(first);
        reservedBytes -= first.capacity;
        recycle(first);
      }
    }
  }

  synchronized Buffer split(Buffer buffer, long bytes) {
    Buffer rest = splitOff(buffer, bytes);
    rest.handOut();
    return rest;
  }

  private Buffer splitOff(Buffer block, long size) {
    Buffer rest = spare();
    rest.free = false;
    rest.slab = block.slab;
    rest.offset = block.offset + size;
    rest.capacity = block.capacity - size;
    rest.before = block;
    rest.after = block.after;
    if (block.after != null) {
      block.after.before = rest;
    }
    block.after = rest;
    block.capacity = size;
    return rest;
  }

  synchronized void free(Buffer buffer) {
    usedBytes -= buffer.capacity;
    Buffer after = buffer.after;
    if (after != null && after.free) {
      unlist(after);
      merge(buffer, after);
    }
    Buffer before = buffer.before;
    if (before != null && before.free) {
      unlist(before);
      merge(before, buffer);
      list(before);
    } else {
      list(buffer);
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

  private void list(Buffer block) {
    int sizeClass = sizeClass(block.capacity);
    Buffer head = freeLists[sizeClass];
    block.free = true;
    block.previousFree = null;
    block.nextFree = head;
    if (head != null) {
      head.previousFree = block;
    }
    freeLists[sizeClass] = block;
  }

  private void unlist(Buffer block) {
    block.free = false;
    if (block.previousFree == null) {
      freeLists[sizeClass(block.capacity)] = block.nextFree;
    } else {
      block.previousFree.nextFree = block.nextFree;
    }
    if (block.nextFree != null) {
      block.nextFree.previousFree = block.previousFree;
    }
  }

  private static int sizeClass(long size) {
    return 63 - Long.numberOfLeadingZeros(size);
  }

  // Spares come in bulk, so that reads finishing in a new order do not cause a stray allocation.
  private Buffer spare() {
    Buffer spare = spares;
    if (spare == null) {
      for (int i = 1; i < SPARES_PER_REFILL; i++) {
        recycle(new Buffer(this));
      }
      return new Buffer(this);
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

  public long limit() {
    return limit;
  }

  /// Bytes in buffers that have not been released.
  public synchronized long usedBytes() {
    return usedBytes;
  }

  /// How many buffers have ever been handed out.
  public synchronized long allocations() {
    return allocations;
  }

  /// Bytes taken from the system.
  public synchronized long reservedBytes() {
    return reservedBytes;
  }

  /// Lends the buffer that holds `span`, which the caller is entitled to read. Returns null if that
  /// buffer allows no loans, or the bytes are not the pool's.
  public synchronized @Nullable Loan lend(Span span) {
    long address = span.segment().address() + span.offset();
    Buffer buffer = lastLent != null && holds(lastLent, address) ? lastLent : find(address);
    return buffer != null && buffer.lendable && holds(buffer, address + span.length() - 1)
        ? lend(buffer, address - buffer.slab.address(), span.length())
        : null;
  }

  /// Lends the first `bytes` of a buffer that the caller holds.
  public Loan lend(Buffer buffer, long bytes) {
    return lend(buffer, buffer.offset, bytes);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held; only readers go without.
  private synchronized Loan lend(Buffer buffer, long offset, long bytes) {
    checkOpen();
    Loan loan = new Loan(this, buffer, buffer.slab.asSlice(offset, bytes));
    if (buffer.loans++ == 0) {
      buffer.retain();
      lentBytes += buffer.capacity;
    }
    lastLent = buffer;
    return loan;
  }

  private static boolean holds(Buffer buffer, long address) {
    long at = address - buffer.slab.address() - buffer.offset;
    return at >= 0 && at < buffer.capacity;
  }

  private @Nullable Buffer find(long address) {
    for (Slab slab : slabs) {
      MemorySegment memory = slab.first().slab;
      if (address >= memory.address() && address - memory.address() < memory.byteSize()) {
        Buffer block = slab.first();
        while (block != null && !holds(block, address)) {
          block = block.after;
        }
        return block == null || block.free ? null : block;
      }
    }
    return null;
  }

  synchronized void endLoan(Buffer buffer) {
    if (--buffer.loans == 0) {
      lastLent = null;
      lentBytes -= buffer.capacity;
      buffer.release();
      if (closed) {
        dropSlabsWithoutLoans();
      }
    }
  }

  public boolean hasLoans() {
    return lentBytes > 0;
  }

  private void dropSlabsWithoutLoans() {
    for (int i = slabs.size() - 1; i >= 0; i--) {
      Buffer block = slabs.get(i).first();
      long size = block.slab.byteSize();
      while (block != null && block.loans == 0) {
        block = block.after;
      }
      if (block == null) {
        slabs.remove(i).arena().close();
        reservedBytes -= size;
      }
    }
  }

  /// Frees every slab, each as soon as none of it is on loan; later access to any other buffer
  /// throws. With assertions on, a leak fails here.
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    dropSlabsWithoutLoans();
    if (BufferPool.class.desiredAssertionStatus() && usedBytes != lentBytes) {
      throw new AssertionError((usedBytes - lentBytes) + " bytes of buffers were never released");
    }
  }
}
