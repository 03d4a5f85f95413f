package dev.eddy.exec.parallel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/// The threads that one engine's executions may share their work with: those of the caller's
/// executor, or else its own, which start when first needed. Thread-safe.
///
/// Its own threads wait on a monitor, since the JDK's blocking queues allocate as they hand over.
public final class WorkerPool implements AutoCloseable {
  private static final ThreadLocal<Boolean> HELPING = ThreadLocal.withInitial(() -> false);

  private final int parallelism;
  private final @Nullable Executor executor;

  // Guarded by this.
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final List<Thread> threads = new ArrayList<>();
  private int idle;
  private boolean closed;

  /// @param executor null for threads of the engine's own
  public WorkerPool(int parallelism, @Nullable Executor executor) {
    this.parallelism = parallelism;
    this.executor = executor;
  }

  /// The most threads that work on one execution, its driver included.
  public int parallelism() {
    return parallelism;
  }

  /// Whether this thread is working on an execution that another thread drives.
  public static boolean isHelping() {
    return HELPING.get();
  }

  static void setHelping(boolean helping) {
    HELPING.set(helping);
  }

  /// Returns false if `task` was refused, and so will never run.
  public boolean submit(Runnable task) {
    try {
      if (executor == null) {
        enqueue(task);
      } else {
        executor.execute(task);
      }
      return true;
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      // The second is how the JVM says that it cannot start a thread.
      return false;
    }
  }

  private synchronized void enqueue(Runnable task) {
    if (closed) {
      throw new RejectedExecutionException("the engine is closed");
    }
    if (idle <= tasks.size() && threads.size() < parallelism - 1) {
      threads.add(
          Thread.ofPlatform()
              .name("eddy-worker-" + threads.size())
              .daemon()
              .inheritInheritableThreadLocals(false)
              .start(this::serve));
    }
    tasks.add(task);
    notify();
  }

  private void serve() {
    for (Runnable task = awaitTask(); task != null; task = awaitTask()) {
      task.run();
    }
  }

  private synchronized @Nullable Runnable awaitTask() {
    idle++;
    while (tasks.isEmpty() && !closed) {
      try {
        wait();
      } catch (InterruptedException e) {
        // Only closing the engine ends its threads.
      }
    }
    idle--;
    return tasks.poll();
  }

  /// Ends the engine's own threads, and waits for them. Called once every cursor is closed.
  @Override
  public void close() {
    List<Thread> started;
    synchronized (this) {
      closed = true;
      tasks.clear();
      notifyAll();
      started = List.copyOf(threads);
    }
    boolean interrupted = false;
    for (Thread thread : started) {
      while (thread != Thread.currentThread() && thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
