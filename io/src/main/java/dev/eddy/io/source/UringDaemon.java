package dev.eddy.io.source;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Keeps the reads that wait for the disk in flight, on one thread that starts with the first.
///
/// While reads are in flight, the thread sleeps in the ring until one completes. So that new work
/// wakes it too, one of those reads is of an eventfd: the doorbell.
///
/// Linux counts a sleep in the ring as waiting for IO. So an idle thread leaves the ring empty, and
/// sleeps in a plain read of the doorbell.
final class UringDaemon {
  private static final int ENTRIES = 256;
  private static final int DOORBELL_TAG = ENTRIES - 1;
  private static final int EFD_CLOEXEC = 0x80000;
  private static final long BACK_OFF_NANOS = 1_000_000;

  private final Kernel kernel;
  private final Ring ring;
  private final int doorbell;

  /// The 1 that is written to the doorbell, and then the room that it is read into.
  private final MemorySegment doorbellWords = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 2);

  // Guarded by this.
  private final ReadQueue arrivals = new ReadQueue();
  private @Nullable ReaderThread thread;
  private boolean stopping;

  // The thread's own.
  private final ReadQueue waiting = new ReadQueue();
  private final @Nullable PendingRead[] inFlight = new PendingRead[DOORBELL_TAG];
  private final int[] freeTags = new int[DOORBELL_TAG];
  private int freeTagCount;
  private final ProbeBuffer probe = new ProbeBuffer();

  UringDaemon(Kernel kernel) throws IOException {
    this.kernel = kernel;
    ring = Ring.open(kernel, ENTRIES);
    try {
      doorbell = (int) Ring.check("eventfd", Syscall.EVENTFD2.call(0, EFD_CLOEXEC, 0, 0, 0, 0));
    } catch (IOException e) {
      ring.close();
      throw e;
    }
    doorbellWords.set(ValueLayout.JAVA_LONG, 0, 1);
    for (; freeTagCount < freeTags.length; freeTagCount++) {
      freeTags[freeTagCount] = freeTagCount;
    }
  }

  /// Takes over `first` and the reads linked behind it.
  synchronized void enqueue(PendingRead first) {
    if (thread == null) {
      ReaderThread started =
          new ReaderThread("eddy-io-uring") {
            @Override
            public void run() {
              serve();
            }
          };
      started.start();
      thread = started;
    }
    // Under the lock, or the reads might finish and the doorbell be closed before it is rung.
    if (arrivals.isEmpty()) {
      ringDoorbell();
    }
    arrivals.add(first);
  }

  synchronized boolean isCurrentThread() {
    return thread == Thread.currentThread();
  }

  /// Ends the thread and frees the ring. No read may be left.
  void stop() {
    ReaderThread running;
    synchronized (this) {
      stopping = true;
      running = thread;
      ringDoorbell();
    }
    if (running != null) {
      running.awaitEnd();
    }
    ring.close();
    Syscall.close(doorbell);
  }

  private void ringDoorbell() {
    Syscall.WRITE.call(doorbell, doorbellWords.address(), Long.BYTES, 0, 0, 0);
  }

  /// Returns only with the doorbell's read complete, so that the kernel holds no address of ours.
  private void serve() {
    long word = doorbellWords.address() + Long.BYTES;
    while (collectArrivals()) {
      if (isIdle()) {
        Syscall.READ.attempt(doorbell, word, Long.BYTES, 0, 0, 0);
      } else {
        ring.queueRead(doorbell, 0, word, Long.BYTES, 0, DOORBELL_TAG);
        readUntilRung();
      }
    }
  }

  private void readUntilRung() {
    boolean rung = false;
    while (!rung) {
      if (isIdle()) {
        // This takes the doorbell's read out of the ring.
        ringDoorbell();
      }
      queueWaiting();
      if (!ring.submit(1)) {
        LockSupport.parkNanos(BACK_OFF_NANOS);
      }
      while (ring.nextCompletion()) {
        if (ring.tag() == DOORBELL_TAG) {
          rung = true;
        } else {
          settle(ring.tag(), kernel.attemptResult(ring.result()));
        }
      }
    }
  }

  private boolean isIdle() {
    return freeTagCount == freeTags.length && waiting.isEmpty();
  }

  /// Returns false when it is time to end.
  private synchronized boolean collectArrivals() {
    PendingRead first = arrivals.drain();
    if (first != null) {
      waiting.add(first);
    }
    return !stopping;
  }

  private void queueWaiting() {
    while (freeTagCount > 0 && !waiting.isEmpty()) {
      PendingRead read = Objects.requireNonNull(waiting.poll());
      int tag = freeTags[--freeTagCount];
      inFlight[tag] = read;
      ((UringSource) read.file()).queue(ring, read, 0, tag);
    }
  }

  private void settle(int tag, int result) {
    PendingRead read = Objects.requireNonNull(inFlight[tag]);
    inFlight[tag] = null;
    freeTags[freeTagCount++] = tag;
    UringSource file = (UringSource) read.file();
    if (result == 0) {
      file.failTruncated(read);
    } else if (result < 0 && !Errno.isTransient(-result)) {
      file.fail(read, Errno.describe(-result), null);
    } else if (result == read.remaining() && !file.tryCheckVersion(probe)) {
      file.fail(read, "cannot tell whether the file has changed", null);
    } else if (file.advance(read, Math.max(result, 0))) {
      waiting.add(read);
    }
  }
}
