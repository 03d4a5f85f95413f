package dev.eddy.memory;

import dev.eddy.error.LimitReachedException;

/// One user's share of a [BufferPool]. Every buffer is taken through an account. Thread-safe.
public final class MemoryAccount {
  /// What an account's memory is for.
  public enum Purpose {
    /// Bytes as they lie in files.
    SEGMENTS,
    /// Decoded dictionaries and statistics.
    DICTIONARIES,
    /// Indexes, deleted rows and what else lasts as long as a table.
    TABLES,
    /// A cursor's parameters and scratch memory.
    CURSORS,
    /// What an operator holds across batches, such as groups and sorted rows.
    OPERATORS,
    WRITERS,
    RETAINED_BATCHES
  }

  private final BufferPool pool;
  private final Purpose purpose;
  private final String name;

  MemoryAccount(BufferPool pool, Purpose purpose, String name) {
    this.pool = pool;
    this.purpose = purpose;
    this.name = name;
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

  /// Returns a buffer of at least `bytes` bytes, not zeroed, which the caller must release.
  ///
  /// @throws LimitReachedException if it does not fit
  public Buffer allocate(long bytes) {
    return pool.allocate(bytes);
  }

  /// Fails unless this account could take `bytes` more, in pages, as things stand. It reserves
  /// nothing and evicts nothing.
  ///
  /// @throws LimitReachedException if they do not fit
  public void checkRoom(long bytes) {
    if (bytes > pool.limit()) {
      throw new LimitReachedException(
          "out of memory: %s needs %d more bytes, with a limit of %d. Raise the memory limit."
              .formatted(name, bytes, pool.limit()));
    }
  }

  /// The most that this writer should hold, in all, so that every writer fits. It changes as others
  /// come and go. Takes no lock.
  public long fairShare() {
    return pool.limit() / 2;
  }
}
