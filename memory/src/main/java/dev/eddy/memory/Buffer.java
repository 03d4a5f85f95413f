package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A reference-counted block of a [BufferPool], 64-byte aligned unless it was [#split] off. Any
/// thread may retain or release it.
///
/// The object is recycled along with its bytes: drop every reference to it after the last release.
public final class Buffer {
  private final BufferPool pool;
  private final AtomicInteger references = new AtomicInteger();

  // Guarded by the pool, and constant while the buffer is in use.
  private @Nullable Slab home;
  private MemorySegment slab = MemorySegment.NULL;
  private @Nullable MemoryAccount account;
  long offset;
  long capacity;

  /// Set by its holder without a lock. The pool only takes it as a hint, which the entry checks.
  MemoryCache.@Nullable Entry entry;

  // See Loan. Only the pool changes the count.
  boolean lendable;
  volatile int loans;

  // Guarded by the pool: neighbours in the slab, and in a free list.
  boolean free;
  @Nullable Buffer before;
  @Nullable Buffer after;
  @Nullable Buffer previousFree;
  @Nullable Buffer nextFree;

  Buffer(BufferPool pool) {
    this.pool = pool;
  }

  public MemorySegment slab() {
    return slab;
  }

  public long offset() {
    return offset;
  }

  public long capacity() {
    return capacity;
  }

  /// Points `span` at part of this buffer, for reading and writing.
  public Span view(Span span, long at, long length) {
    Objects.checkFromIndexSize(at, length, capacity);
    return span.wrap(slab, offset + at, length).markWritable();
  }

  /// Keeps the first `bytes` bytes, and returns the rest as a buffer of its own, which the caller
  /// must release. Both count against the same account. Nothing moves. The caller holds the only
  /// reference.
  public Buffer split(long bytes) {
    if (bytes <= 0 || bytes >= capacity || references.get() != 1) {
      throw new IllegalArgumentException(
          "cannot split a buffer of %d bytes and %d references at %d"
              .formatted(capacity, references.get(), bytes));
    }
    return pool.split(this, bytes);
  }

  /// Lets others take a [Loan] of it. The caller promises that no byte that it has shown to anyone
  /// is overwritten while one is out.
  public Buffer allowLoans() {
    lendable = true;
    return this;
  }

  /// Says which cache entry holds it, so that the pool can have it evicted or moved.
  public void setEntry(MemoryCache.Entry entry) {
    this.entry = entry;
  }

  /// Whether more than one reference to it is out.
  public boolean isShared() {
    return references.get() > 1;
  }

  public void retain() {
    if (references.getAndIncrement() <= 0) {
      references.decrementAndGet();
      throw new IllegalStateException("retained a buffer that was already freed");
    }
  }

  public void release() {
    int left = references.decrementAndGet();
    if (left == 0) {
      pool.free(this);
    } else if (left < 0) {
      references.incrementAndGet();
      throw new IllegalStateException("released a buffer that was already freed");
    }
  }

  Slab home() {
    return Objects.requireNonNull(home);
  }

  /// The account that it counts against, while it is in use.
  MemoryAccount account() {
    return Objects.requireNonNull(account);
  }

  /// The bytes before its first aligned one. Only [#split] leaves any.
  long padding() {
    return -offset & (BufferPool.ALIGNMENT - 1);
  }

  boolean holds(long address) {
    long at = address - slab.address() - offset;
    return at >= 0 && at < capacity;
  }

  /// Whether evicting its entry would free it.
  boolean isIdleEntry() {
    MemoryCache.Entry holder = entry;
    return holder != null && loans == 0 && !holder.isInUse();
  }

  void place(Slab home, long offset, long capacity) {
    this.home = home;
    this.slab = home.memory;
    this.offset = offset;
    this.capacity = capacity;
    free = false;
  }

  void handOut(MemoryAccount account) {
    this.account = account;
    lendable = false;
    references.set(1);
  }

  void takeBack() {
    account = null;
    entry = null;
  }

  /// Whether a [Loan] of this buffer is open.
  public boolean isOnLoan() {
    return loans != 0;
  }
}
