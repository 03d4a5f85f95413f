package dev.eddy.s3;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.io.source.MergedRead;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Reads one version of an object by ranges. Thread-safe.
final class S3Source implements ByteSource {
  /// Fetching this much that nobody wants is quicker than another request.
  private static final int MAX_GAP = 128 << 10;

  /// One connection is slow, so a large read is better spread over several.
  private static final int MAX_MERGED_BYTES = 2 << 20;

  private final ObjectVersion object;

  // Guarded by this.
  private List<ReadRequest> held = new ArrayList<>();
  private final Set<Thread> running = new HashSet<>();
  private boolean closed;

  S3Source(ObjectVersion object) {
    this.object = object;
  }

  @Override
  public String name() {
    return object.name();
  }

  @Override
  public long size() {
    return object.size();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void read(ReadRequest request) {
    if (request.length() == 0) {
      request.complete();
      return;
    }
    synchronized (this) {
      if (!closed) {
        held.add(request);
        return;
      }
    }
    request.fail(closedError());
  }

  @Override
  public synchronized void flush() {
    for (MergedRead reads : MergedRead.covering(held, MAX_GAP, MAX_MERGED_BYTES)) {
      Thread thread = Requests.newThread(() -> fetch(reads));
      running.add(thread);
      thread.start();
    }
    held.clear();
  }

  private void fetch(MergedRead reads) {
    Throwable failure = null;
    try {
      object
          .requests()
          .get(
              object,
              reads.begin(),
              reads.end(),
              () -> {
                reads.rewind();
                return reads::put;
              });
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    synchronized (this) {
      running.remove(Thread.currentThread());
      failure = closed && failure != null ? closedError() : failure;
    }
    reads.finish(failure);
  }

  /// Fails the reads that are under way, without waiting for the server.
  @Override
  public void close() {
    List<ReadRequest> unsent;
    synchronized (this) {
      closed = true;
      unsent = held;
      held = new ArrayList<>();
      running.forEach(Thread::interrupt);
    }
    unsent.forEach(request -> request.fail(closedError()));
  }

  private EddyIoException closedError() {
    return new EddyIoException(name() + " is closed");
  }
}
