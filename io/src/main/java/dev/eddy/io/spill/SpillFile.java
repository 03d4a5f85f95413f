package dev.eddy.io.spill;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.source.FileReaders;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.Monitors;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/// A temporary file that one execution borrows from a [SpillDirectory]. Its public methods are for
/// one thread at a time, and only [#awaitEnd] blocks.
///
/// Reads and writes happen on the directory's threads, one at a time and in the order asked. So a
/// read sees every earlier write, and a *ticket* need only be a count. The file holds its own
/// reference to each buffer until that transfer has ended.
public final class SpillFile {
  private static final long NO_TICKET = Long.MAX_VALUE;

  // Waking a thread takes as long as a small transfer, so those start a few at a time.
  private static final int BATCH_TRANSFERS = 4;
  private static final int LARGE_TRANSFER_BYTES = 128 << 10;

  private static final class Transfer {
    @Nullable Buffer buffer;
    long position;
    int length;
    boolean writes;
  }

  private final SpillDirectory directory;
  private final Extents extents = new Extents();

  // Guarded by the directory.
  private final ArrayDeque<Transfer> queue = new ArrayDeque<>();
  private final ArrayDeque<Transfer> spares = new ArrayDeque<>();
  private long submitted;
  private long awaited = NO_TICKET;
  private boolean scheduled;
  private boolean closing;
  long idleSince;

  /// Null unless the file is lent.
  private @Nullable Runnable listener;

  private volatile boolean endIsAwaited;

  // Written under the directory's lock.
  private volatile long completed;
  private volatile @Nullable Throwable failure;
  private boolean failedWriting;

  /// For the thread whose turn it is.
  private @Nullable FileChannel channel;

  SpillFile(SpillDirectory directory) {
    this.directory = directory;
  }

  void lend(int pageBytes, Runnable listener) {
    this.listener = listener;
    extents.reset(pageBytes);
  }

  /// Starts to write the first bytes of a buffer, which must stay as they are, and returns where.
  public long write(Buffer buffer, int length) {
    long position = extents.allocate(length);
    submit(buffer, position, length, true);
    return position;
  }

  /// Starts to read what a write left, and returns the ticket.
  public long read(long position, int length, Buffer buffer) {
    return submit(buffer, position, length, false);
  }

  /// Lets a later write take the place of an earlier one.
  public void free(long position, int length) {
    extents.free(position, length);
  }

  private long submit(Buffer buffer, long position, int length, boolean writes) {
    synchronized (directory) {
      Transfer transfer = spares.isEmpty() ? new Transfer() : spares.removeLast();
      buffer.retain();
      transfer.buffer = buffer;
      transfer.position = position;
      transfer.length = length;
      transfer.writes = writes;
      queue.add(transfer);
      if (queue.size() >= BATCH_TRANSFERS || length >= LARGE_TRANSFER_BYTES) {
        schedule();
      }
      return ++submitted;
    }
  }

  /// Starts any transfers that wait for others to join them. Waiting for one does so too.
  public void flush() {
    synchronized (directory) {
      if (!queue.isEmpty()) {
        schedule();
      }
    }
  }

  private void schedule() {
    if (!scheduled) {
      scheduled = true;
      directory.schedule(this, true);
    }
  }

  /// Whether a transfer and all before it have ended. If not, the listener runs when they have.
  ///
  /// @throws EddyIoException if any transfer has failed
  public boolean isDone(long ticket) {
    return isDone(ticket, ticket);
  }

  /// As [#isDone], for whether at most `most` transfers are left. The listener waits for half.
  public boolean hasBacklogOfAtMost(int most) {
    return isDone(submitted - most, submitted - most / 2);
  }

  private boolean isDone(long ticket, long wakeAt) {
    boolean done = completed >= ticket;
    if (!done) {
      synchronized (directory) {
        done = completed >= ticket;
        if (!done) {
          awaited = Math.min(awaited, wakeAt);
          flush();
        }
      }
    }
    Throwable cause = failure;
    if (cause != null) {
      throw explain(cause);
    }
    return done;
  }

  private EddyIoException explain(Throwable cause) {
    String words =
        failedWriting
            ? "cannot write a spill file in %s: %s. Make room there, or spill to another directory"
            : "cannot read a spill file in %s: %s";
    return new EddyIoException(
        words.formatted(directory.path, FileReaders.reasonFor(cause)), cause);
  }

  /// Drops the transfers that have not begun, and gives the file back to be emptied. Returns the
  /// ticket of one that may still be under way.
  public long close() {
    synchronized (directory) {
      directory.lent.remove(this);
      submitted -= queue.size();
      while (!queue.isEmpty()) {
        retire(queue.removeLast());
      }
      awaited = NO_TICKET;
      listener = null;
      closing = true;
      schedule();
      return submitted;
    }
  }

  /// Waits until the transfer that [#close] left has given up its buffer. Its caller may call this
  /// even if the file has been lent again.
  public void awaitEnd(long ticket) {
    if (completed < ticket) {
      synchronized (this) {
        endIsAwaited = true;
        Monitors.awaitUninterruptibly(this, () -> completed >= ticket);
        endIsAwaited = false;
      }
    }
  }

  private void retire(Transfer transfer) {
    requireNonNull(transfer.buffer).release();
    transfer.buffer = null;
    spares.add(transfer);
  }

  /// Does the next transfer; or else empties the file if it has just been closed, and deletes it if
  /// it was idle.
  void takeTurn(int thread) {
    Transfer next;
    boolean wasLent;
    synchronized (directory) {
      next = queue.poll();
      wasLent = closing;
      if (next == null) {
        scheduled = false;
        closing = false;
      }
    }
    if (next != null) {
      finish(next, attempt(next, thread));
    } else if (!(wasLent && empty() && directory.keep(this))) {
      delete();
    }
  }

  private @Nullable Throwable attempt(Transfer transfer, int thread) {
    try {
      if (failure == null) {
        transfer(transfer, thread);
      }
      return null;
    } catch (IOException | RuntimeException | Error e) {
      return e;
    }
  }

  private void transfer(Transfer transfer, int thread) throws IOException {
    if (channel == null) {
      channel = directory.create();
    }
    Buffer buffer = requireNonNull(transfer.buffer);
    for (int done = 0, bytes; done < transfer.length; done += bytes) {
      ByteBuffer view =
          directory.views.view(
              thread, buffer.slab(), buffer.offset() + done, transfer.length - done);
      long position = transfer.position + done;
      bytes = transfer.writes ? channel.write(view, position) : channel.read(view, position);
      if (bytes < 0) {
        throw new EOFException("it has been cut short");
      }
    }
  }

  private void finish(Transfer transfer, @Nullable Throwable cause) {
    Runnable woken = null;
    synchronized (directory) {
      if (cause != null) {
        failedWriting = transfer.writes;
        failure = cause;
      }
      retire(transfer);
      long count = completed + 1;
      completed = count;
      if (count >= awaited) {
        awaited = NO_TICKET;
        woken = listener;
      }
      scheduled = closing || !queue.isEmpty();
      if (scheduled) {
        // The listener may be the user's code, which another thread need not wait for.
        directory.schedule(this, woken != null);
      }
    }
    if (endIsAwaited) {
      synchronized (this) {
        notifyAll();
      }
    }
    if (woken != null) {
      woken.run();
    }
  }

  /// Returns whether the file can be used again.
  private boolean empty() {
    try {
      return failure == null && channel != null && channel.truncate(0) != null;
    } catch (IOException e) {
      return false;
    }
  }

  private void delete() {
    try (FileChannel _ = channel) {
      channel = null;
    } catch (IOException e) {
      // No one wants its bytes.
    }
  }
}
