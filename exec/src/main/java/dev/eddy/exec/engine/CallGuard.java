package dev.eddy.exec.engine;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Lets one thread at a time touch a cursor. A second user is refused, since taking turns would mix
/// two requests' parameters and rows. *Housekeeping*, such as closing the cursor or reclaiming its
/// memory, may come from any thread, and does take its turn.
final class CallGuard {
  private static final int FREE = 0;
  private static final int IN_CALL = 1;
  private static final int HOUSEKEEPING = 2;
  private static final long WAIT_NANOS = 20_000;

  private final AtomicInteger state = new AtomicInteger();

  /// Written only by the thread inside, which is also the only one that can find itself here.
  private @Nullable Thread inside;

  /// Once two users have overlapped, no later answer can be trusted to be the caller's own.
  private volatile boolean shared;

  /// Whether the cursor is lent by its query, and so answers only to [#borrower].
  private boolean confined;

  /// Null while it is back with its query. A thread finds itself here only if it wrote that.
  private @Nullable Thread borrower;

  /// Refuses the calls of every other thread from now on. An earlier borrower that kept the cursor
  /// could otherwise read or change this one's request.
  void confine() {
    confined = true;
    borrower = Thread.currentThread();
  }

  /// Refuses every call until the next [#confine].
  void endLoan() {
    borrower = null;
  }

  boolean admitsThisThread() {
    return !confined || borrower == Thread.currentThread();
  }

  void checkThread() {
    if (!admitsThisThread()) {
      throw new IllegalStateException(
          "a borrowed cursor belongs to the thread that borrowed it, until that closes it. To pass a"
              + " cursor between threads, make it with Query.cursor()");
    }
  }

  /// Enters for a user's call.
  ///
  /// @throws IllegalStateException if another call is under way, or ever overlapped one
  void enter() {
    checkThread();
    if (shared || !state.compareAndSet(FREE, IN_CALL)) {
      enterSlowly();
    }
    inside = Thread.currentThread();
  }

  private void enterSlowly() {
    if (isInside()) {
      throw new IllegalStateException(
          "a cursor cannot be used from its own callback; schedule the call instead");
    }
    while (!shared) {
      int found = state.compareAndExchange(FREE, IN_CALL);
      if (found == FREE) {
        return;
      }
      if (found == IN_CALL) {
        shared = true;
      } else {
        LockSupport.parkNanos(WAIT_NANOS);
      }
    }
    throw new IllegalStateException(
        "the cursor has been used by two threads at once, and can now only be closed. Give each thread a cursor of its own");
  }

  /// Enters for housekeeping, unless any thread is inside.
  boolean tryEnterForHousekeeping() {
    boolean entered = state.compareAndSet(FREE, HOUSEKEEPING);
    if (entered) {
      inside = Thread.currentThread();
    }
    return entered;
  }

  /// Enters for housekeeping once the thread inside has left. Returns false if that is this one.
  boolean enterForHousekeeping() {
    if (isInside()) {
      return false;
    }
    while (!tryEnterForHousekeeping()) {
      LockSupport.parkNanos(WAIT_NANOS);
    }
    return true;
  }

  /// False if the guard is free, or held only for another thread's housekeeping.
  boolean isInCallOrInside() {
    return state.get() == IN_CALL || isInside();
  }

  private boolean isInside() {
    return inside == Thread.currentThread();
  }

  void exit() {
    inside = null;
    state.setRelease(FREE);
  }
}
