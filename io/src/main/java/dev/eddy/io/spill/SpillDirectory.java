package dev.eddy.io.spill;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.eddy.io.source.ReaderThread;
import dev.eddy.io.source.SlabViews;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Lends [SpillFile]s, and does their IO on threads that start with the first. These are not the
/// reader threads, so a lookup never waits behind a spill. Thread-safe.
///
/// Opening a file makes garbage, so an emptied one is kept for a moment for the next execution.
public final class SpillDirectory implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int MAX_IDLE_FILES = 8;
  private static final long IDLE_MILLIS = 2000;

  final Path path;
  final SlabViews views = new SlabViews(THREADS);

  // Guarded by this, as are the files' queues.
  private final List<Worker> workers = new ArrayList<>();
  private final ArrayDeque<SpillFile> ready = new ArrayDeque<>();
  private final ArrayDeque<SpillFile> idle = new ArrayDeque<>();
  final List<SpillFile> lent = new ArrayList<>();
  private boolean closed;

  public SpillDirectory(Path path) {
    this.path = path;
  }

  /// An empty file, which the caller must close. It does no IO yet.
  ///
  /// @param pageBytes the usual most of a write, and the unit in which space is reused
  /// @param listener runs on another thread once what the caller waits for is done
  public synchronized SpillFile open(int pageBytes, Runnable listener) {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
    while (workers.size() < THREADS) {
      Worker worker = new Worker(workers.size());
      worker.start();
      workers.add(worker);
    }
    SpillFile file = idle.isEmpty() ? new SpillFile(this) : idle.removeLast();
    file.lend(pageBytes, listener);
    lent.add(file);
    return file;
  }

  /// Makes a file that no one else can read. On Unix it loses its name at once, and on Windows when
  /// the process lets go of it, so even a kill leaves nothing behind.
  FileChannel create() throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path);
    }
    FileAttribute<?>[] ownerOnly =
        path.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    String name = "eddy-%016x.spill".formatted(ThreadLocalRandom.current().nextLong());
    return FileChannel.open(
        path.resolve(name), Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE), ownerOnly);
  }

  /// Gives a file a turn. The caller holds the lock.
  ///
  /// @param wakes false for a worker that is about to look for work itself
  void schedule(SpillFile file, boolean wakes) {
    ready.add(file);
    if (wakes) {
      notify();
    }
  }

  /// Offers an empty file for another execution, and returns whether it was taken.
  synchronized boolean keep(SpillFile file) {
    file.idleSince = System.nanoTime();
    return !closed && idle.size() < MAX_IDLE_FILES && idle.add(file);
  }

  /// Waits for a file that has work, or that has been idle too long. With null, it is time to end.
  private synchronized @Nullable SpillFile take() {
    while (ready.isEmpty()) {
      SpillFile oldest = idle.peek();
      long waited = oldest == null ? 0 : (System.nanoTime() - oldest.idleSince) / 1_000_000;
      if (closed || waited >= IDLE_MILLIS) {
        return idle.poll();
      }
      try {
        wait(oldest == null ? 0 : IDLE_MILLIS - waited);
      } catch (InterruptedException e) {
        // Only a debugger can do this.
      }
    }
    return ready.poll();
  }

  /// Ends the threads, and waits for them to delete the files. No one uses any of those any more.
  @Override
  public void close() {
    List<Worker> started;
    synchronized (this) {
      closed = true;
      List.copyOf(lent).forEach(SpillFile::close);
      started = List.copyOf(workers);
      notifyAll();
    }
    for (Worker worker : started) {
      if (worker != Thread.currentThread()) {
        worker.awaitEnd();
      }
    }
  }

  private final class Worker extends ReaderThread {
    private final int index;

    Worker(int index) {
      super("eddy-spill-" + index);
      this.index = index;
    }

    @Override
    public void run() {
      for (SpillFile file = take(); file != null; file = take()) {
        file.takeTurn(index);
      }
    }
  }
}
