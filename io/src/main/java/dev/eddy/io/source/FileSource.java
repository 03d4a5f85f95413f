package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import org.jspecify.annotations.Nullable;

/// An open file. Holds reads back until [#flush], and keeps its descriptor until the last of them
/// has finished, so that no read can meet another file under the same number.
///
/// A writer may overwrite the file in place. It moves the modification time before it changes a
/// byte, so bytes are of the version that was opened if the file is unchanged after they arrive.
/// Whoever makes a read therefore tells [#version] of any change, before the last [#advance].
abstract class FileSource implements LocalSource {
  /// How many attempts in a row may bring no byte before a read fails.
  private static final int MAX_STALLS = 1000;

  private final OpenFiles openFiles;
  private final String name;
  private final long size;
  final FileVersion version;

  // Guarded by this.
  private final ReadQueue held = new ReadQueue();
  private int unfinished;
  private boolean closed;

  FileSource(OpenFiles openFiles, String name, long size, FileVersion version) {
    this.openFiles = openFiles;
    this.name = name;
    this.size = size;
    this.version = version;
  }

  /// Starts `first` and the reads linked behind it. Each must end in [#finish].
  abstract void start(PendingRead first);

  /// How many of the last bytes are compared to tell its version.
  final int tailLength() {
    return (int) Math.min(size, ProbeBuffer.BYTES);
  }

  /// Called once, when the source is closed and no read is left.
  abstract void closeDescriptor();

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final long size() {
    return size;
  }

  @Override
  public final void read(ReadRequest request) {
    PendingRead read = (PendingRead) request;
    EddyIoException refusal;
    synchronized (this) {
      refusal = ReadErrors.refusal(this, closed, read);
      if (refusal == null && read.length() > 0) {
        read.file = this;
        held.add(read);
        unfinished++;
        return;
      }
    }
    if (refusal == null) {
      read.complete();
    } else {
      read.fail(refusal);
    }
  }

  @Override
  public final void flush() {
    PendingRead first;
    synchronized (this) {
      first = held.drain();
    }
    if (first != null) {
      start(first);
    }
  }

  /// Never waits. Reads already accepted run to their end.
  @Override
  public final void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      unfinished++;
    }
    flush();
    release();
  }

  /// Closes it, and waits until its reads have ended and its descriptor is gone.
  final void closeAndWait() {
    close();
    openFiles.awaitRemoval(this);
  }

  /// Counts the bytes that one attempt brought. Returns true if the read needs another attempt, and
  /// otherwise finishes it.
  final boolean advance(PendingRead read, int bytes) {
    read.filled += bytes;
    read.stalls = bytes == 0 ? read.stalls + 1 : 0;
    if (read.remaining() == 0 && version.hasChanged()) {
      fail(
          read,
          "the file has changed since it was opened. " + ReadErrors.REPLACE_BY_RENAMING,
          null);
    } else if (read.remaining() == 0) {
      finish(read, null);
    } else if (read.stalls == MAX_STALLS) {
      fail(read, "no byte arrived in " + MAX_STALLS + " attempts", null);
    } else {
      return true;
    }
    return false;
  }

  final void fail(PendingRead read, String reason, @Nullable Throwable cause) {
    finish(read, ReadErrors.failed(this, read, reason, cause));
  }

  final void failTruncated(PendingRead read) {
    finish(read, ReadErrors.truncated(this, read, null));
  }

  /// Fails `first` and the reads linked behind it, for want of a thread to run them.
  final void failUnstarted(PendingRead first, Throwable cause) {
    for (PendingRead read = first, next; read != null; read = next) {
      next = read.next;
      read.next = null;
      fail(read, "cannot start a reader thread: " + ReadErrors.describe(cause), cause);
    }
  }

  /// Gives an unlinked read back to its owner, who may reuse it at once.
  private void finish(PendingRead read, @Nullable Throwable failure) {
    read.file = null;
    try {
      if (failure == null) {
        read.complete();
      } else {
        read.fail(failure);
      }
    } catch (Throwable thrown) {
      // An exception from one read's callback must not stop the other reads from finishing.
      ReadErrors.reportUncaught(thrown);
    } finally {
      release();
    }
  }

  private void release() {
    synchronized (this) {
      if (--unfinished > 0 || !closed) {
        return;
      }
    }
    closeDescriptor();
    openFiles.remove(this);
  }
}
