package dev.eddy.io.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads files through io_uring. Thread-safe.
///
/// The thread that flushes a burst submits it with `RWF_NOWAIT`, in one system call, and so has at
/// once whatever the page cache holds. The rest goes to the [UringDaemon], which waits for the disk
/// and has the last word on errors. A caller thus never leaves a request in the kernel, which would
/// cancel it if the caller's thread ended, and would break into that thread to finish it.
final class UringReader {
  private static final int LANE_ENTRIES = 64;
  private static final int RWF_NOWAIT = 0x8;

  private final OpenFiles openFiles;
  private final Kernel kernel;
  private final UringDaemon daemon;

  // Guarded by this.
  private final List<Lane> lanes = new ArrayList<>();
  private int maxLanes = Math.max(2, Runtime.getRuntime().availableProcessors());

  /// @throws IOException saying why io_uring cannot be used
  UringReader(OpenFiles openFiles, Kernel kernel) throws IOException {
    this.openFiles = openFiles;
    this.kernel = kernel;
    this.daemon = new UringDaemon(kernel);
  }

  @Nullable FileSource open(Path path, FileVersion version) {
    return UringSource.open(openFiles, this, kernel, path, version);
  }

  void start(UringSource file, PendingRead first) {
    Lane lane = acquireLane();
    PendingRead uncached = first;
    if (lane != null) {
      try {
        uncached = lane.readCached(file, first);
      } finally {
        releaseLane(lane);
      }
    }
    if (uncached != null) {
      try {
        daemon.enqueue(uncached);
      } catch (OutOfMemoryError e) {
        file.failUnstarted(uncached, e);
      }
    }
  }

  synchronized boolean ownsCurrentThread() {
    for (Lane lane : lanes) {
      if (lane.holder == Thread.currentThread()) {
        return true;
      }
    }
    return daemon.isCurrentThread();
  }

  /// Ends the daemon and frees the rings. No file may be open, so a thread that still holds a lane
  /// is done with its ring.
  void stop() {
    daemon.stop();
    synchronized (this) {
      for (Lane lane : lanes) {
        lane.ring.close();
      }
      lanes.clear();
    }
  }

  /// Returns null when all are taken. That also bounds the recursion of callbacks that read again.
  private synchronized @Nullable Lane acquireLane() {
    for (int index = 0; index < maxLanes; index++) {
      if (index == lanes.size()) {
        try {
          lanes.add(new Lane(Ring.open(kernel, LANE_ENTRIES)));
        } catch (IOException e) {
          // Out of descriptors or locked memory. The daemon's ring serves instead.
          maxLanes = index;
          return null;
        }
      }
      Lane lane = lanes.get(index);
      if (lane.holder == null) {
        lane.holder = Thread.currentThread();
        return lane;
      }
    }
    return null;
  }

  private synchronized void releaseLane(Lane lane) {
    lane.holder = null;
  }

  /// A ring that callers borrow in turn. There are several, since the kernel copies under a ring's
  /// lock.
  private final class Lane {
    private final Ring ring;
    private final @Nullable PendingRead[] batch = new PendingRead[LANE_ENTRIES];
    private final int[] results = new int[LANE_ENTRIES];
    private final ReadQueue untried = new ReadQueue();
    private final ReadQueue uncached = new ReadQueue();
    private final ProbeBuffer probe = new ProbeBuffer();
    private @Nullable Thread holder;

    Lane(Ring ring) {
      this.ring = ring;
    }

    /// Finishes the reads that need no waiting, and returns the others, linked.
    @Nullable PendingRead readCached(UringSource file, PendingRead first) {
      untried.add(first);
      while (!untried.isEmpty()) {
        int count = 0;
        while (count < LANE_ENTRIES && !untried.isEmpty()) {
          batch[count++] = untried.poll();
        }
        attempt(file, count);
        // One check serves the whole batch. If it cannot be made, the daemon will say why.
        boolean checked = file.tryCheckVersion(probe);
        for (int slot = 0; slot < count; slot++) {
          PendingRead read = Objects.requireNonNull(batch[slot]);
          batch[slot] = null;
          // A result of 0 need not mean the end of the file: some kernels return it for a page that
          // is not cached.
          int bytes = kernel.attemptResult(results[slot]);
          if (bytes <= 0 || !checked || file.advance(read, bytes)) {
            uncached.add(read);
          }
        }
      }
      return uncached.drain();
    }

    private void attempt(UringSource file, int count) {
      int awaited = 0;
      for (int slot = 0; slot < count; slot++) {
        PendingRead read = Objects.requireNonNull(batch[slot]);
        if (file.inTmpfs()) {
          results[slot] = file.readNow(read);
        } else {
          file.queue(ring, read, RWF_NOWAIT, slot);
          awaited++;
        }
      }
      while (awaited > 0) {
        ring.submit(awaited);
        for (; ring.nextCompletion(); awaited--) {
          results[ring.tag()] = ring.result();
        }
      }
    }
  }
}
