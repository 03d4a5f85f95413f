package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import org.jspecify.annotations.Nullable;

/// A file that borrows one of an engine's [Descriptors] whenever it has none and is read.
final class ReopeningSource implements LocalSource {
  private final FileStamp file;
  private final Descriptors descriptors;
  private final FileVersion version = new FileVersion();

  // Guarded by this.
  private final ReadQueue waiting = new ReadQueue();
  private @Nullable FileSource open;
  private boolean opening;
  private boolean used;
  private boolean closed;

  ReopeningSource(FileStamp file, Descriptors descriptors) {
    this.file = file;
    this.descriptors = descriptors;
  }

  @Override
  public String name() {
    return file.path().toString();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public void read(ReadRequest request) {
    EddyIoException refusal;
    synchronized (this) {
      refusal = ReadErrors.refusal(this, closed, request);
      if (refusal == null && request.length() > 0) {
        if (open == null) {
          waiting.add((PendingRead) request);
        } else {
          used = true;
          open.read(request);
        }
        return;
      }
    }
    if (refusal == null) {
      request.complete();
    } else {
      request.fail(refusal);
    }
  }

  @Override
  public void flush() {
    FileSource source;
    boolean mustOpen;
    synchronized (this) {
      source = open;
      mustOpen = !waiting.isEmpty() && !opening;
      opening |= mustOpen;
    }
    if (source != null) {
      source.flush();
    } else if (mustOpen) {
      try {
        descriptors.post(this::reopen);
      } catch (OutOfMemoryError e) {
        failWaiting(e);
      }
    }
  }

  private void reopen() {
    FileSource source;
    try {
      source = descriptors.open(this, file, version);
    } catch (RuntimeException | Error e) {
      failWaiting(e);
      return;
    }
    boolean late;
    synchronized (this) {
      open = source;
      opening = false;
      late = closed;
      for (PendingRead read = waiting.poll(); read != null; read = waiting.poll()) {
        source.read(read);
      }
    }
    source.flush();
    if (late) {
      descriptors.forget(this);
    }
  }

  private void failWaiting(Throwable cause) {
    PendingRead first;
    synchronized (this) {
      opening = false;
      first = waiting.drain();
    }
    for (PendingRead read = first, next; read != null; read = next) {
      next = read.next;
      read.next = null;
      read.fail(cause);
    }
  }

  /// Whether it has been read since it was opened or last asked.
  synchronized boolean takeSecondChance() {
    boolean wasUsed = used;
    used = false;
    return wasUsed;
  }

  /// Waits for the reads under way, and closes the descriptor. Later reads open the file again.
  void giveUpDescriptor() {
    FileSource source;
    synchronized (this) {
      source = open;
      open = null;
    }
    if (source != null) {
      source.closeAndWait();
    }
  }

  /// Never waits. Reads that have no descriptor yet fail.
  @Override
  public void close() {
    FileSource source;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      source = open;
    }
    if (source == null) {
      failWaiting(new IllegalStateException("it is closed"));
    } else {
      source.close();
      descriptors.post(() -> descriptors.forget(this));
    }
  }
}
