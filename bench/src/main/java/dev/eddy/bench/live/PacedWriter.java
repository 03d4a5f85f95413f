package dev.eddy.bench.live;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/// Commits 100 rows each millisecond, on a thread of its own, until it is closed.
final class PacedWriter implements AutoCloseable {
  static final int ROWS = 100;

  private final FutureTask<Void> task;
  private volatile boolean stopped;

  PacedWriter(Runnable commit) {
    task = new FutureTask<>(() -> run(commit), null);
    Thread.ofPlatform().name("writer").start(task);
  }

  private void run(Runnable commit) {
    for (long due = System.nanoTime(); !stopped; due += 1_000_000) {
      LockSupport.parkNanos(due - System.nanoTime());
      commit.run();
    }
  }

  /// Throws if a commit did.
  @Override
  public void close() {
    stopped = true;
    try {
      task.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
