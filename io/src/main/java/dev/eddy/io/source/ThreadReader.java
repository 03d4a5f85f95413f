package dev.eddy.io.source;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads files with positional reads on a few threads, which start with the first read. Callers
/// never touch a shared channel, so interrupting them closes none. Thread-safe.
final class ThreadReader {
  /// A thread goes on with one file's reads for this long, and then checks the file once for them
  /// all. The check costs as much as two reads from the page cache.
  private static final long BATCH_NANOS = 100_000;

  private final OpenFiles openFiles;
  private final Kernel kernel;
  private final int threadCount;
  private final SlabViews views;

  // Guarded by this.
  private final List<Worker> workers = new ArrayList<>();
  private final ReadQueue queue = new ReadQueue();
  private boolean stopping;

  ThreadReader(OpenFiles openFiles, Kernel kernel, int threadCount) {
    this.openFiles = openFiles;
    this.kernel = kernel;
    this.threadCount = threadCount;
    this.views = new SlabViews(threadCount);
  }

  FileSource open(FileStamp stamp, FileVersion version) throws IOException {
    // Asking for the size is interruptible. Nobody else has the channel yet, so just try again.
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return adopt(stamp, version, FileChannel.open(stamp.path()));
        } catch (ClosedByInterruptException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /// Takes ownership of the channel, even on failure.
  private FileSource adopt(FileStamp stamp, FileVersion version, FileChannel channel)
      throws IOException {
    try {
      return new ChannelSource(stamp, version, channel, channel.size());
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  synchronized boolean ownsCurrentThread() {
    return workers.contains(Thread.currentThread());
  }

  /// Ends the threads. No file may be open.
  void stop() {
    List<Worker> started;
    synchronized (this) {
      stopping = true;
      started = List.copyOf(workers);
      notifyAll();
    }
    for (Worker worker : started) {
      worker.awaitEnd();
    }
  }

  private synchronized void enqueue(PendingRead first) {
    // All at once: a thread started later would make garbage in the midst of a warm scan.
    while (workers.size() < threadCount) {
      Worker worker = new Worker(workers.size());
      worker.start();
      workers.add(worker);
    }
    queue.add(first);
    notify();
  }

  /// Waits for a read, or returns null when it is time to end.
  private synchronized @Nullable PendingRead take() {
    while (queue.isEmpty() && !stopping) {
      try {
        wait();
      } catch (InterruptedException e) {
        // Only a debugger can do this, and it is no reason to abandon the queue.
      }
    }
    PendingRead read = queue.poll();
    if (!queue.isEmpty()) {
      notify();
    }
    return read;
  }

  /// The next read if it is of this file, without waiting.
  private synchronized @Nullable PendingRead takeOf(FileSource file) {
    PendingRead next = queue.peek();
    return next != null && next.file == file ? queue.poll() : null;
  }

  private final class Worker extends ReaderThread {
    private final int index;
    private final ProbeBuffer probe = new ProbeBuffer();
    private final ReadQueue filled = new ReadQueue();

    Worker(int index) {
      super("eddy-reader-" + index);
      this.index = index;
    }

    @Override
    public void run() {
      for (PendingRead read = take(); read != null; read = take()) {
        readBatch(read);
      }
    }

    private void readBatch(PendingRead first) {
      ChannelSource file = (ChannelSource) first.file();
      long start = System.nanoTime();
      PendingRead read = first;
      while (read != null) {
        if (file.fill(read, index)) {
          filled.add(read);
        }
        read = System.nanoTime() - start < BATCH_NANOS ? takeOf(file) : null;
      }
      if (!filled.isEmpty()) {
        file.finishAll(filled, probe);
      }
    }
  }

  private final class ChannelSource extends FileSource {
    private final FileChannel channel;
    private final ModificationWatch time;

    ChannelSource(FileStamp stamp, FileVersion version, FileChannel channel, long size) {
      super(openFiles, stamp.path().toString(), size, version);
      time = new ModificationWatch(stamp);
      this.channel = channel;
    }

    @Override
    void start(PendingRead first) {
      try {
        enqueue(first);
      } catch (OutOfMemoryError e) {
        failUnstarted(first, e);
      }
    }

    /// Returns true if all the bytes are there, and the read only awaits [#finishAll]. Otherwise it
    /// has failed.
    boolean fill(PendingRead read, int reader) {
      int bytes;
      do {
        try {
          ByteBuffer view =
              views.view(reader, read.slab(), read.slabOffset() + read.filled, read.remaining());
          bytes = kernel.read(channel, view, read.position() + read.filled);
        } catch (IOException | RuntimeException | Error e) {
          fail(read, ReadErrors.describe(e), e);
          return false;
        }
        if (bytes < 0) {
          failTruncated(read);
          return false;
        }
        if (bytes == read.remaining()) {
          return true;
        }
      } while (advance(read, bytes));
      return false;
    }

    void finishAll(ReadQueue filled, ProbeBuffer probe) {
      Throwable failure = null;
      try {
        checkVersion(probe);
      } catch (IOException | RuntimeException | Error e) {
        failure = e;
      }
      for (PendingRead read = filled.poll(); read != null; read = filled.poll()) {
        if (failure == null) {
          advance(read, read.remaining());
        } else {
          fail(read, ReadErrors.describe(failure), failure);
        }
      }
    }

    private void checkVersion(ProbeBuffer probe) throws IOException {
      ByteBuffer tail = probe.view(tailLength());
      while (tail.hasRemaining() && channel.read(tail, size() - tail.remaining()) >= 0) {
        // A read may be short.
      }
      if (tail.hasRemaining() || time.hasMoved()) {
        version.noteChange();
      } else {
        version.noteTail(probe.checksum(tailLength()));
      }
    }

    @Override
    void closeDescriptor() {
      try {
        channel.close();
      } catch (IOException e) {
        // Nothing was written, so nothing is lost.
      }
    }
  }
}
