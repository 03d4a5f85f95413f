package dev.eddy.memory;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.SlabHeap.Growth;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Carves aligned buffers from native slabs whose total size stays under one limit. Buffers are
/// taken through a [MemoryAccount]. Thread-safe.
///
/// The [Ledger] decides whether an account may have more, the [SlabHeap] where a buffer lies, and
/// [Reclamation] what gives way when there is no room. This object's monitor guards the first two.
/// An allocation or a release takes it once. Slabs are zeroed and freed without it.
public final class BufferPool implements AutoCloseable {
  public static final int ALIGNMENT = 64;

  /// Something that gives buffers back when asked.
  public interface Reclaimer {
    /// Drops about `bytes` bytes, and returns false if it held nothing. Called with no pool lock.
    boolean reclaim(long bytes);
  }

  /// Where slabs come from. Tests stall it or make it fail.
  interface SlabSource {
    MemorySegment allocate(Arena arena, long bytes);
  }

  final Ledger ledger;
  private final SlabHeap heap;
  private final Reclamation reclamation;
  private final SlabSource slabSource;
  private long allocations;
  private boolean closed;
  private boolean leftoversExpected;

  /// Whether it has closed with leftovers. The ledger still has them, but their slabs are gone.
  private volatile boolean writtenOff;

  /// The bytes that are charged for buffers whose slabs are still being made.
  private long growingBytes;

  /// How many slabs are being made or drained, whose room other threads will soon be able to use.
  private int hiddenSlabs;

  @SuppressWarnings("UnnecessaryLambda") // A method reference would be garbage at each wait.
  private final BooleanSupplier noSlabIsHidden = () -> hiddenSlabs == 0;

  /// The bytes of the buffers that are on loan.
  private volatile long lentBytes;

  /// One batch's loans are mostly of one buffer.
  private @Nullable Buffer lastLent;

  public BufferPool(long limit) {
    this(limit, (arena, bytes) -> arena.allocate(bytes, ALIGNMENT));
  }

  BufferPool(long limit, SlabSource slabSource) {
    if (limit <= 0) {
      throw new IllegalArgumentException("the memory limit must be positive, not " + limit);
    }
    this.slabSource = slabSource;
    ledger = new Ledger(limit);
    heap = new SlabHeap(this, limit);
    reclamation = new Reclamation(this, ledger, heap);
  }

  /// Rounds up to a multiple of [#ALIGNMENT].
  public static long align(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /// A new account, which needs no closing.
  ///
  /// @param name what messages call its owner
  public MemoryAccount account(Purpose purpose, String name) {
    return new MemoryAccount(this, purpose, name, null);
  }

  /// Adds a cache that gives way when the pool is full. Earlier ones are asked first.
  public void addCache(MemoryCache cache) {
    reclamation.add(cache);
  }

  /// Adds a holder of idle memory. It is asked before any cache entry is evicted, before a request
  /// fails, and when cursors together pass their share. A full pool asks at each request, so it
  /// must answer quickly when it has nothing.
  public void addIdleReclaimer(Reclaimer reclaimer) {
    reclamation.add(reclaimer);
  }

  /// Sets what is run, once, before a request's last try under the limit. It is not run for a
  /// request that passes a share, or that is larger than the whole limit.
  public void setLastResort(Runnable lastResort) {
    reclamation.lastResort = lastResort;
  }

  Buffer allocate(MemoryAccount account, long bytes) {
    long size = sizeOf(account, bytes);
    Buffer buffer = placeAtOnce(account, size);
    return buffer != null ? buffer : reclamation.allocate(account, size, bytes);
  }

  void checkRoom(MemoryAccount account, long bytes) {
    reclamation.checkRoom(account, sizeOf(account, bytes), bytes);
  }

  long room(MemoryAccount account, long wanted) {
    synchronized (this) {
      if (ledger.admits(account, wanted)) {
        return wanted;
      }
    }
    return Math.clamp(reclamation.findRoom(account, wanted), 0, wanted);
  }

  void checkHeadroom(MemoryAccount account) {
    long room = reclamation.findRoom(account, 0);
    if (room < 0) {
      throw Shortages.overHeadroom(account, -room);
    }
  }

  private long sizeOf(MemoryAccount account, long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("negative buffer size " + bytes);
    }
    if (bytes > Math.min(limit(), Long.MAX_VALUE / 4)) {
      throw Shortages.overLimit(account, bytes);
    }
    return align(Math.max(bytes, 1));
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  private synchronized @Nullable Buffer placeAtOnce(MemoryAccount account, long size) {
    checkOpen();
    return ledger.admits(account, size)
        ? handOut(heap.find(heap.zoneFor(account.purpose(), size), size), account, size)
        : null;
  }

  private @Nullable Buffer handOut(@Nullable Buffer free, MemoryAccount account, long size) {
    if (free == null) {
      return null;
    }
    ledger.charge(account, size);
    allocations++;
    return heap.carve(free, account, size);
  }

  /// Places a buffer in its own zone, in a new slab if need be. Returns null if there is no room,
  /// or if other threads have just taken the account's share.
  ///
  /// @param large whether it must leave slabs for others, as in [Ledger#isLarge]
  @Nullable Buffer placeOrGrow(MemoryAccount account, long size, boolean large) {
    Zone zone = heap.zoneFor(account.purpose(), size);
    Growth growth;
    synchronized (this) {
      checkOpen();
      if (!ledger.isWithinShare(account, size)) {
        return null;
      }
      Buffer free = heap.find(zone, size);
      if (free != null) {
        return handOut(free, account, size);
      }
      if ((large && !mayPinAnotherSlab(size)) || (growth = heap.startGrowth(zone, size)) == null) {
        return null;
      }
      // Charged now, so that two requests that grow at once cannot both have the last of a share.
      ledger.charge(account, size);
      growingBytes += size;
      if (growth.reserved() > size) {
        hideSlab();
      }
    }
    return grow(growth, zone, account, size);
  }

  private Buffer grow(Growth growth, Zone zone, MemoryAccount account, long size) {
    Arena arena = null;
    MemorySegment memory = null;
    Buffer buffer = null;
    try {
      Slab.freeAll(growth.dropped());
      arena = Arena.ofShared();
      memory = slabSource.allocate(arena, growth.capacity());
    } catch (OutOfMemoryError e) {
      throw new LimitReachedException(
          "out of memory: the system refused " + growth.capacity() + " bytes", e);
    } finally {
      synchronized (this) {
        heap.endGrowth(growth);
        ledger.charge(account, -size);
        growingBytes -= size;
        if (arena != null && memory != null && !closed) {
          buffer = handOut(heap.add(zone, arena, memory), account, size);
        }
        if (growth.reserved() > size) {
          showSlab();
        }
      }
      if (buffer == null && arena != null) {
        arena.close();
      }
    }
    if (buffer == null) {
      throw new IllegalStateException("the engine is closed");
    }
    return buffer;
  }

  /// As [#placeOrGrow], but in any zone's free block.
  synchronized @Nullable Buffer placeAnywhere(MemoryAccount account, long size, boolean large) {
    checkOpen();
    Zone zone = heap.zoneFor(account.purpose(), size);
    return ledger.isWithinShare(account, size)
        ? handOut(heap.findAnywhere(zone, size, large && !mayPinAnotherSlab(size)), account, size)
        : null;
  }

  /// Places a cache entry that is being moved, in a slab that is in use already.
  synchronized @Nullable Buffer placeInHole(MemoryAccount account, long size) {
    checkOpen();
    return handOut(heap.findHole(Zone.SEGMENTS, size), account, size);
  }

  synchronized boolean mayPinAnotherSlab(long size) {
    return heap.mayPinAnotherSlab(size, ledger.headroom / 2);
  }

  synchronized void hideSlab() {
    hiddenSlabs++;
  }

  synchronized void showSlab() {
    if (--hiddenSlabs == 0) {
      notifyAll();
    }
  }

  /// Waits for other threads to finish the slabs that they are making or draining, and returns
  /// false if there were none. Only a request that would otherwise fail waits. A slab made for one
  /// large buffer will have no room for others, so nobody waits for that.
  synchronized boolean awaitHiddenSlabs() {
    boolean any = hiddenSlabs > 0;
    Monitors.awaitUninterruptibly(this, noSlabIsHidden);
    return any;
  }

  synchronized Buffer split(Buffer buffer, long bytes) {
    Buffer rest = heap.splitOff(buffer, bytes);
    rest.handOut(buffer.account());
    return rest;
  }

  synchronized void free(Buffer buffer) {
    ledger.charge(buffer.account(), -buffer.capacity);
    heap.free(buffer);
  }

  public long limit() {
    return ledger.limit;
  }

  /// Bytes in buffers that have not been released.
  public synchronized long usedBytes() {
    return writtenOff ? lentBytes : ledger.usedBytes();
  }

  /// As above, for the accounts of one purpose. Takes no lock.
  public long usedBytes(Purpose purpose) {
    return writtenOff ? 0 : ledger.bytes(purpose);
  }

  /// Who holds the most memory, largest first. Accounts of one name count as one.
  public List<MemoryHolder> largestHolders(int count) {
    List<MemoryHolder> holders;
    synchronized (this) {
      holders = writtenOff ? List.of() : ledger.holders();
    }
    return MemoryHolder.largest(holders, count);
  }

  /// How many buffers have ever been handed out.
  public synchronized long allocations() {
    return allocations;
  }

  /// Bytes taken from the system.
  public synchronized long reservedBytes() {
    return heap.reservedBytes();
  }

  /// Lends the buffer that holds `span`, which the caller is entitled to read. Returns null if that
  /// buffer allows no loans, or the bytes are not the pool's.
  public synchronized @Nullable Loan lend(Span span) {
    long address = span.segment().address() + span.offset();
    Buffer buffer = lastLent != null && lastLent.holds(address) ? lastLent : heap.bufferAt(address);
    return buffer != null && buffer.lendable && buffer.holds(address + span.length() - 1)
        ? lend(buffer, address - buffer.slab().address(), span.length())
        : null;
  }

  /// Lends the first `bytes` of a buffer that the caller holds.
  public Loan lend(Buffer buffer, long bytes) {
    return lend(buffer, buffer.offset, bytes);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held; only readers go without.
  private synchronized Loan lend(Buffer buffer, long offset, long bytes) {
    checkOpen();
    Loan loan = new Loan(this, buffer, buffer.slab().asSlice(offset, bytes));
    if (buffer.loans++ == 0) {
      buffer.retain();
      lentBytes += buffer.capacity;
    }
    lastLent = buffer;
    return loan;
  }

  void endLoan(Buffer buffer) {
    Slab dropped = null;
    synchronized (this) {
      if (--buffer.loans == 0) {
        lastLent = null;
        lentBytes -= buffer.capacity;
        buffer.release();
        dropped = closed ? heap.dropSlabsWithoutLoans() : null;
      }
    }
    Slab.freeAll(dropped);
  }

  public boolean hasLoans() {
    return lentBytes > 0;
  }

  /// Says that some buffers are left to [#close] on purpose, since a thread may be reading them.
  /// Their owners' spans then stay as they are, so that such a read throws, and never strays.
  public synchronized void expectLeftovers() {
    leftoversExpected = true;
  }

  /// Frees every slab, each as soon as none of it is on loan; later access to any other buffer
  /// throws. With assertions on, a leak fails here.
  @Override
  public void close() {
    Slab dropped;
    long leaked;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      writtenOff = leftoversExpected;
      dropped = heap.dropSlabsWithoutLoans();
      leaked = writtenOff ? 0 : ledger.usedBytes() - growingBytes - lentBytes;
    }
    Slab.freeAll(dropped);
    if (BufferPool.class.desiredAssertionStatus() && leaked != 0) {
      throw new AssertionError(leaked + " bytes of buffers were never released");
    }
  }
}
