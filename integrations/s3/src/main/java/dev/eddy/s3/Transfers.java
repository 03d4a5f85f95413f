package dev.eddy.s3;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// The parts of one upload or download that are in flight. One thread at a time.
final class Transfers implements AutoCloseable {
  private final ExecutorService threads = Executors.newThreadPerTaskExecutor(Requests::newThread);
  private final Queue<Future<?>> running = new ArrayDeque<>();
  private final int atOnce;

  Transfers(int atOnce) {
    this.atOnce = atOnce;
  }

  /// Waits for room first, and throws the failure of any part that it waited for.
  void start(Runnable part) {
    awaitAllBut(atOnce - 1);
    running.add(threads.submit(part));
  }

  void awaitAll() {
    awaitAllBut(0);
  }

  private void awaitAllBut(int count) {
    try {
      while (running.size() > count) {
        running.remove().get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException("interrupted during a transfer to or from S3", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new EddyIoException(
          String.valueOf(requireNonNull(e.getCause()).getMessage()), e.getCause());
    }
  }

  /// Stops the parts that are left, and waits for that.
  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }
}
