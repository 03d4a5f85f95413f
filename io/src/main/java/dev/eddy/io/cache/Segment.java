package dev.eddy.io.cache;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryCache;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One range of a file, and its bytes while anyone holds a reference. However many threads want it
/// at once, it is read once. A read that fails is the failure of those who held the segment then:
/// the next to acquire it starts another.
public final class Segment extends CacheEntry implements MemoryCache.Entry {
  /// Someone who wants to hear when a segment's read ends. It waits for one segment at a time.
  public abstract static class Waiter {
    // Guarded by the segment.
    private @Nullable Waiter next;
    private int read;

    protected Waiter() {}

    /// Called on any thread, with no lock of the segment's held. Must not block.
    protected abstract void wake();
  }

  /// Each place that a partial read reads from costs about as much as reading this many more bytes.
  private static final int BYTES_PER_PLACE = 32 * 1024;

  private static final int BYTES_PER_READ = 8 * 1024;

  final SegmentStore store;
  private final long position;
  private final int length;

  /// Where its checksums start in their table; negative if it has none.
  private final int firstChecksum;

  private final Span bytes = new Span();
  private final Expansions expansions;
  private @Nullable Buffer buffer;
  private @Nullable Waiter waiters;

  // Written under the monitor. They differ while a read is in flight, and may wrap.
  private volatile int readsStarted;
  private volatile int readsEnded;

  /// Stays until a later read succeeds, so that a holder never sees bytes that are on their way.
  private volatile @Nullable Throwable failure;

  /// Memory that is read in place has passed its checksums, and is not checked again.
  private boolean trusted;

  /// What partial reads have cost, in bytes, since it was last read whole. Losing a write does no
  /// harm.
  private long partialReadCost;

  /// The next segment of the same batch or read, which alone touches this.
  @Nullable Segment nextInRead;

  /// Set by whoever starts its read.
  EntryCache.Claim claim = EntryCache.Claim.REUSE;

  Segment(SegmentStore store, long position, int length, int firstChecksum) {
    super(store.owner);
    this.firstChecksum = firstChecksum;
    this.store = store;
    this.position = position;
    this.length = length;
    expansions = new Expansions(store.caches.segmentMemory(), this::keepInCache);
  }

  public long position() {
    return position;
  }

  public int length() {
    return length;
  }

  /// The number of blocks that each read of it checks.
  public long checksumCount() {
    return firstChecksum < 0 ? 0 : store.checksums().blockCount(length);
  }

  /// Whether some of it had better be read than all, for values in about this many places.
  ///
  /// It is read whole while the cache has room. After that, it displaces another only once partial
  /// reads have cost twice what that does.
  public boolean suitsPartialRead(int places) {
    return (long) places * BYTES_PER_PLACE < length
        && !isHeld()
        && store.readsParts
        && !store.caches.segments().hasRoomFor(length)
        && (partialReadCost < 2L * length || length > store.caches.segments().limit());
  }

  void chargePartialRead(int bytesRead) {
    partialReadCost += bytesRead + BYTES_PER_READ;
  }

  /// The size of the blocks that can be checked alone, as a power of two.
  int checkedBlockBits() {
    return firstChecksum < 0 ? 0 : store.checksums().blockBits();
  }

  /// Checks whole blocks of a copy of its bytes, if it has checksums.
  void check(Span copy, long from, int count) {
    if (firstChecksum >= 0) {
      store.checksums().check(firstChecksum, copy, from, from + count, position);
    }
  }

  /// Takes a reference, and returns the number of the read to wait for. If the bytes are neither
  /// here nor on their way, that read is left in `reads` for the caller to submit.
  public int acquire(ReadBatch reads) {
    boolean isReuse = reads.use(this);
    boolean shared = tryRetain(isReuse);
    if (shared && failure == null) {
      return readsStarted;
    }
    int read;
    synchronized (this) {
      shared = shared || tryRetain(isReuse);
      if (shared && (failure == null || readsStarted != readsEnded)) {
        return readsStarted;
      }
      read = readsStarted + 1;
      readsStarted = read;
      if (!shared) {
        revive();
      }
      retain();
    }
    partialReadCost = 0;
    reads.add(this, isReuse);
    return read;
  }

  /// Whether a read has ended, well or badly. The caller holds a reference, as below.
  public boolean hasEnded(int read) {
    return readsEnded - read >= 0;
  }

  /// Has `waiter` woken when a read ends; or returns false, if it has ended.
  public synchronized boolean await(int read, Waiter waiter) {
    if (hasEnded(read)) {
      return false;
    }
    waiter.read = read;
    waiter.next = waiters;
    waiters = waiter;
    return true;
  }

  /// Forgets `waiter`, if it has not been woken.
  public synchronized void stopWaiting(Waiter waiter) {
    if (waiters == waiter) {
      waiters = waiter.next;
      return;
    }
    for (Waiter before = waiters; before != null; before = before.next) {
      if (before.next == waiter) {
        before.next = waiter.next;
        return;
      }
    }
  }

  /// The bytes of a finished read, for as long as the caller holds its reference.
  ///
  /// @throws EddyException if the read failed
  public Span bytes() {
    Throwable cause = failure;
    if (cause != null) {
      throw store.failure(this, cause);
    }
    return bytes;
  }

  /// What has been expanded from [#bytes]. It counts against the cache, and is freed with them.
  public Expansions expansions() {
    return expansions;
  }

  /// Called with each buffer that the segment has come to hold.
  private void keepInCache(Buffer added) {
    added.setEntry(this);
    store.caches.segments().admit(this, claim);
  }

  /// Ends the read, and drops its reference. The segment takes a reference to `holder`, if any.
  void succeed(@Nullable Buffer holder, MemorySegment memory, long offset) {
    bytes.wrap(memory, offset, length);
    if (firstChecksum >= 0 && !trusted) {
      try {
        check(bytes, 0, length);
      } catch (RuntimeException e) {
        // Damage, or a caller's arena that has been closed. Either way the waiters must hear.
        fail(e);
        return;
      }
      trusted = holder == null;
    }
    buffer = holder;
    if (holder != null) {
      holder.allowLoans().retain();
      keepInCache(holder);
    }
    failure = null;
    finish();
  }

  void fail(Throwable cause) {
    failure = cause;
    finish();
  }

  private void finish() {
    int read;
    synchronized (this) {
      read = readsStarted;
      readsEnded = read;
    }
    Waiter waiter = takeWaiter(read);
    // Released before the last waiter wakes, so that what it then releases is freed at once.
    for (Waiter next = takeWaiter(read); next != null; next = takeWaiter(read)) {
      requireNonNull(waiter).wake();
      waiter = next;
    }
    release();
    if (waiter != null) {
      waiter.wake();
    }
  }

  /// After a failure, some may already be waiting for the next read.
  private synchronized @Nullable Waiter takeWaiter(int read) {
    Waiter waiter = waiters;
    while (waiter != null && waiter.read != read) {
      waiter = waiter.next;
    }
    if (waiter != null) {
      stopWaiting(waiter);
    }
    return waiter;
  }

  @Override
  public boolean isHot() {
    return store.caches.segments().isHot(this);
  }

  @Override
  public void evict() {
    store.caches.segments().evict(this);
  }

  @Override
  public synchronized boolean move(Buffer source, Buffer target) {
    if (!tryExclusive()) {
      return false;
    }
    try {
      if (buffer != source || source.isShared() || target.capacity() < length) {
        return false;
      }
      MemorySegment.copy(bytes.segment(), bytes.offset(), target.slab(), target.offset(), length);
      bytes.wrap(target.slab(), target.offset(), length);
      buffer = target.allowLoans();
      target.setEntry(this);
      source.release();
      return true;
    } finally {
      endExclusive();
    }
  }

  @Override
  public long byteSize() {
    return (buffer == null ? 0 : buffer.capacity()) + expansions.byteSize();
  }

  @Override
  void free() {
    failure = null;
    expansions.clear();
    if (buffer != null) {
      buffer.release();
      buffer = null;
    }
  }
}
