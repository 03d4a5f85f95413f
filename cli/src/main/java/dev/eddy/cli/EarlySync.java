package dev.eddy.cli;

import dev.eddy.io.write.sink.FileSink;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/// Has the disk take a file's bytes while later ones are made, so that little is left for the sync
/// at its commit. Borrows the sink. One thread at a time.
final class EarlySync {
  private static final long STEP_BYTES = 16 << 20;

  private final FileSink sink;
  private CompletableFuture<Void> latest = CompletableFuture.completedFuture(null);
  private long unsyncedBytes;

  EarlySync(FileSink sink) {
    this.sink = sink;
  }

  void wrote(long bytes) throws IOException {
    unsyncedBytes += bytes;
    if (unsyncedBytes >= STEP_BYTES && latest.isDone()) {
      await();
      unsyncedBytes = 0;
      latest =
          CompletableFuture.runAsync(
              this::sync, task -> Thread.ofPlatform().name("eddy-sync").daemon().start(task));
    }
  }

  private void sync() {
    try {
      sink.sync();
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /// Must come before the commit, since the system reports a failed write to one sync only.
  void await() throws IOException {
    try {
      latest.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }
}
