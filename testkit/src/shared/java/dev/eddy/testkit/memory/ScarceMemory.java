package dev.eddy.testkit.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import java.util.ArrayDeque;
import java.util.Deque;

/// A full pool that gains room a little at a time, so that work fails at one allocation after
/// another.
public final class ScarceMemory implements AutoCloseable {
  private static final int BALLAST_BYTES = 128;

  private final BufferPool pool;
  private final MemoryAccount memory;
  private final Deque<Buffer> ballast = new ArrayDeque<>();

  public ScarceMemory(long limit) {
    pool = new BufferPool(limit);
    memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
    try {
      while (true) {
        ballast.add(memory.allocate(BALLAST_BYTES));
      }
    } catch (LimitReachedException _) {
      // The pool is full.
    }
  }

  public MemoryAccount memory() {
    return memory;
  }

  /// Runs `work` with more and more room until it succeeds, and checks after each attempt that
  /// `release` gives everything back. Returns the number of failures.
  public int retry(Runnable work, Runnable release) {
    for (int failures = 0, freed = 0; ; failures++) {
      long before = pool.usedBytes();
      try {
        work.run();
        return failures;
      } catch (LimitReachedException e) {
        if (ballast.isEmpty()) {
          throw e;
        }
      } finally {
        release.run();
        assertThat(pool.usedBytes()).as("bytes in use after a release").isEqualTo(before);
      }
      for (int end = freed + 1 + freed / 32; freed < end && !ballast.isEmpty(); freed++) {
        ballast.removeLast().release();
      }
    }
  }

  @Override
  public void close() {
    ballast.forEach(Buffer::release);
    pool.close();
  }
}
