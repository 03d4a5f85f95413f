package dev.eddy.io.write.stage;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/// A reentrant lock that is taken for each value and hardly ever contended. It costs one atomic
/// instruction, where a `ReentrantLock` costs two, and a thread that must wait for it polls.
final class CallLock {
  private static final long POLL_NANOS = 50_000;

  /// The id of the thread that holds it, or 0.
  private final AtomicLong owner = new AtomicLong();

  /// A thread that waits goes before the next call.
  private final AtomicInteger waiting = new AtomicInteger();

  /// How many more times its owner has taken it.
  private int depth;

  void lock() {
    if (waiting.get() != 0 || !tryLock()) {
      lockSlowly();
    }
  }

  private void lockSlowly() {
    if (isHeldByCurrentThread()) {
      depth++;
      return;
    }
    boolean interrupted = false;
    waiting.incrementAndGet();
    do {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(POLL_NANOS);
    } while (!tryLock());
    waiting.decrementAndGet();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /// Fails if any thread holds it, this one included.
  boolean tryLock() {
    return owner.compareAndSet(0, Thread.currentThread().threadId());
  }

  boolean isHeldByCurrentThread() {
    return owner.get() == Thread.currentThread().threadId();
  }

  void unlock() {
    if (depth > 0) {
      depth--;
    } else {
      owner.setRelease(0);
    }
  }
}
