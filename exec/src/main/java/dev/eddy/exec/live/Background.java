package dev.eddy.exec.live;

import dev.eddy.error.CancelledException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Takes the steps of a table's [Maintenance], on a thread of its own or on an executor, and keeps
/// their failures for the writer. Thread-safe.
final class Background {
  private static final long TICK_MILLIS = 200;

  /// A task gives an executor's thread back after about this long.
  private static final long TASK_NANOS = 20_000_000;

  private final Maintenance work;
  private final @Nullable Executor executor;
  private final @Nullable Thread thread;
  private final AtomicBoolean submitted = new AtomicBoolean();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final CompletableFuture<Boolean> loopEnded = new CompletableFuture<>();
  private volatile boolean stopped;

  Background(Maintenance work, LiveSettings settings) {
    this.work = work;
    executor = settings.ticks() ? settings.executor() : null;
    thread =
        settings.ticks() && executor == null
            ? Thread.ofPlatform()
                .daemon()
                .name("eddy-live")
                .inheritInheritableThreadLocals(false)
                .unstarted(this::loop)
            : null;
  }

  void start() {
    if (thread != null) {
      thread.start();
    } else if (executor != null) {
      tick();
    }
  }

  private void loop() {
    while (!stopped) {
      // No one else may end this thread.
      Thread.interrupted();
      if (!tryStep()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      }
    }
    loopEnded.complete(true);
  }

  private boolean tryStep() {
    try {
      boolean more = work.step();
      if (!more && !work.owesMerge()) {
        // Whatever had failed has since been done.
        failure.set(null);
      }
      return more;
    } catch (RuntimeException | Error e) {
      failure.set(e);
      return false;
    }
  }

  private void tick() {
    if (!stopped) {
      CompletableFuture.delayedExecutor(TICK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::tick);
      wake();
    }
  }

  /// Says that there is work.
  void wake() {
    if (thread != null) {
      LockSupport.unpark(thread);
    } else if (executor != null && !stopped && !submitted.getAndSet(true)) {
      try {
        executor.execute(this::runTask);
      } catch (RuntimeException e) {
        submitted.set(false);
        failure.set(e);
      }
    }
  }

  private void runTask() {
    long start = System.nanoTime();
    boolean more;
    do {
      more = tryStep();
    } while (more && System.nanoTime() - start < TASK_NANOS);
    submitted.set(false);
    if (more) {
      wake();
    }
  }

  /// Lets the work advance a little, for a caller that waits for it and holds no lock. An executor
  /// may be busy, or be running that caller, so then the caller takes a step.
  void awaitStep() {
    if (thread == null) {
      work.step();
    } else {
      LockSupport.unpark(thread);
      LockSupport.parkNanos(200_000);
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException(
          "the thread was interrupted while it waited for a tail to be sealed");
    }
  }

  /// The latest failure that no one has been told of, or null.
  @Nullable Throwable takeFailure() {
    return failure.get() == null ? null : failure.getAndSet(null);
  }

  /// No step starts afterwards on its own thread, which it waits for.
  void stop() {
    stopped = true;
    if (thread != null) {
      LockSupport.unpark(thread);
      loopEnded.join();
    }
  }
}
