package dev.eddy.memory;

import dev.eddy.error.LimitReachedException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// One user of a [BufferPool]. Every buffer is taken through an account, and counts against it
/// until the buffer's last release. Thread-safe.
public final class MemoryAccount {
  /// What an account's memory is for. [Ledger] has the rules that follow from it.
  public enum Purpose {
    /// Bytes as they lie in files, and the pages that are expanded from them.
    SEGMENTS,
    /// Decoded dictionaries and zone statistics.
    DICTIONARIES,
    /// Indexes, deleted rows and what else lasts as long as a table.
    TABLES,
    /// A cursor's parameters and scratch memory.
    CURSORS,
    /// What an operator holds across batches, such as groups and sorted rows.
    OPERATORS,
    /// Rows that have not been flushed yet, and the scratch memory that compresses them.
    WRITERS,
    /// Batches that a caller has retained or exported.
    RETAINED_BATCHES;

    /// Whether it grows with the rows and cannot be evicted, and so must stay within a share.
    boolean isState() {
      return this == TABLES || this == OPERATORS || this == WRITERS || this == RETAINED_BATCHES;
    }

    /// Whether a cache may give it back.
    boolean isCacheable() {
      return this == SEGMENTS || this == DICTIONARIES;
    }
  }

  private final BufferPool pool;
  private final Purpose purpose;
  private final String name;

  /// The account that the [Ledger] knows: this one, unless it is a [#newPart].
  final MemoryAccount whole;

  /// Written under the pool's lock, and read without it.
  final AtomicLong bytes = new AtomicLong();

  /// The id of the thread that last took memory through it. Guarded by the pool.
  long lastThread;

  // Guarded by the pool: neighbours among the accounts that hold memory.
  @Nullable MemoryAccount previous;
  @Nullable MemoryAccount next;

  MemoryAccount(BufferPool pool, Purpose purpose, String name, @Nullable MemoryAccount whole) {
    this.pool = pool;
    this.purpose = purpose;
    this.name = name;
    this.whole = whole == null ? this : whole;
  }

  /// An account whose buffers count against this one, and that also counts them by itself.
  public MemoryAccount newPart() {
    return new MemoryAccount(pool, purpose, name, whole);
  }

  public BufferPool pool() {
    return pool;
  }

  public Purpose purpose() {
    return purpose;
  }

  /// What messages call the owner.
  public String name() {
    return name;
  }

  /// The bytes of its buffers that have not been released. Takes no lock.
  public long bytes() {
    return bytes.getOpaque();
  }

  /// Returns a buffer of at least `bytes` bytes, not zeroed, which the caller must release.
  ///
  /// @throws LimitReachedException if it does not fit within the limit, or within this account's
  ///   share
  public Buffer allocate(long bytes) {
    return pool.allocate(this, bytes);
  }

  /// Fails unless this account could now take `bytes` more, in pages. It reserves nothing and
  /// evicts nothing, though it may take idle memory back.
  ///
  /// @throws LimitReachedException if they do not fit
  public void checkRoom(long bytes) {
    pool.checkRoom(this, bytes);
  }

  /// How many of `wanted` more bytes this account of state could now take, as in [#checkRoom]. In a
  /// full pool it looks at every cache entry.
  public long room(long wanted) {
    return pool.room(this, wanted);
  }

  /// For a table that pins cache entries, which no share counts as they are read: fails if they
  /// have taken the memory that is kept for other executions. It looks at every cache entry.
  ///
  /// @throws LimitReachedException if they have
  public void checkHeadroom() {
    pool.checkHeadroom(this);
  }

  /// The most that this writer should hold between flushes, so that every writer has room to flush.
  /// It changes as other writers and operators come and go. Takes no lock.
  public long fairShare() {
    return pool.ledger.fairShare(this);
  }
}
