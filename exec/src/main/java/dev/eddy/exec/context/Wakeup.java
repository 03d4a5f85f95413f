package dev.eddy.exec.context;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Tells an execution's owner that it is worth taking another step. No signal is lost between a
/// step that had to wait and the wait itself. Any thread may signal; the rest is for the owner.
public final class Wakeup {
  private static final int IDLE = 0;
  private static final int SIGNALLED = 1;
  private static final int ARMED = 2;

  private final AtomicInteger state = new AtomicInteger();
  private volatile @Nullable Thread sleeper;
  private volatile @Nullable Runnable callback;

  public void setCallback(@Nullable Runnable callback) {
    this.callback = callback;
  }

  /// Forgets earlier signals. Call it before each step, which then sees what they were about.
  public void clear() {
    state.compareAndSet(SIGNALLED, IDLE);
  }

  public void signal() {
    boolean armed = state.getAndSet(SIGNALLED) == ARMED;
    LockSupport.unpark(sleeper);
    Runnable listener = callback;
    if (armed && listener != null) {
      try {
        listener.run();
      } catch (RuntimeException | Error e) {
        // This may be a reader thread, with other executions' reads still to finish.
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
  }

  /// Has the next signal run the callback; or returns false, if one has come since [#clear].
  public boolean arm() {
    return state.compareAndExchange(IDLE, ARMED) != SIGNALLED;
  }

  public boolean isArmed() {
    return state.get() == ARMED;
  }

  /// Blocks until a signal has come since [#clear], or the thread is interrupted.
  public void await() {
    Thread thread = Thread.currentThread();
    sleeper = thread;
    while (state.get() != SIGNALLED && !thread.isInterrupted()) {
      LockSupport.park(this);
    }
    sleeper = null;
  }

  /// As [#await()], but also returns once [System#nanoTime] reaches `deadlineNanos`.
  public void await(long deadlineNanos) {
    Thread thread = Thread.currentThread();
    sleeper = thread;
    for (long left = deadlineNanos - System.nanoTime();
        left > 0 && state.get() != SIGNALLED && !thread.isInterrupted();
        left = deadlineNanos - System.nanoTime()) {
      LockSupport.parkNanos(this, left);
    }
    sleeper = null;
  }

  /// Forgets earlier signals, and any callback that was promised.
  public void reset() {
    state.set(IDLE);
  }
}
