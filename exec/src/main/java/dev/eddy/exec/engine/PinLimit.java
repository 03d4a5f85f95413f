package dev.eddy.exec.engine;

import dev.eddy.memory.MemoryAccount;

/// Stops one call of `Table.pin` before it takes the memory that is kept for other executions.
final class PinLimit {
  /// A check looks at every cache entry, so there are only this many in the whole memory limit.
  private static final int CHECKS = 64;

  private final MemoryAccount memory;
  private long uncheckedBytes;

  PinLimit(MemoryAccount memory) {
    this.memory = memory;
  }

  /// Notes bytes that have just been pinned.
  void add(long bytes) {
    uncheckedBytes += bytes;
    if (uncheckedBytes > memory.pool().limit() / CHECKS) {
      check();
    }
  }

  /// @throws LimitReachedException if too much is pinned
  void check() {
    if (uncheckedBytes > 0) {
      uncheckedBytes = 0;
      memory.checkHeadroom();
    }
  }
}
