package dev.eddy.io.source;

import dev.eddy.io.ByteSource;
import dev.eddy.memory.Monitors;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import org.jspecify.annotations.Nullable;

/// Reads any number of files through a bounded number of descriptors. Thread-safe.
///
/// Opening a file can block, so one thread, started on demand, does it for everyone, while the
/// reads wait in a queue. To make room it closes a descriptor that has not been used lately.
public final class Descriptors {
  private final FileReaders readers;
  private final int limit;

  /// The sources that hold a descriptor, longest first. Only the opener touches it.
  private final LinkedHashSet<ReopeningSource> holders = new LinkedHashSet<>();

  // Guarded by this.
  private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
  private @Nullable Opener opener;
  private long tasksPosted;
  private long tasksDone;
  private long opens;
  private boolean stopping;

  Descriptors(FileReaders readers, int limit) {
    this.readers = readers;
    this.limit = limit;
  }

  /// A source that takes a descriptor when it is read. A read fails if the file is no longer there.
  public ByteSource source(FileStamp file) {
    return new ReopeningSource(file, this);
  }

  /// Runs a task that may block, after those posted before. Does nothing once the readers have
  /// closed.
  public synchronized void post(Runnable task) {
    if (stopping) {
      return;
    }
    if (opener == null) {
      Opener thread = new Opener();
      thread.start();
      opener = thread;
    }
    tasks.add(task);
    tasksPosted++;
    notifyAll();
  }

  /// Waits for the tasks posted so far.
  public synchronized void drain() {
    long wanted = tasksPosted;
    Monitors.awaitUninterruptibly(this, () -> tasksDone >= wanted || ownsCurrentThread());
  }

  /// How many times a file has been opened.
  public synchronized long opens() {
    return opens;
  }

  /// Opens the file of `source`, which then counts as holding a descriptor. For the opener only.
  FileSource open(ReopeningSource source, FileStamp file) {
    while (holders.size() >= limit) {
      ReopeningSource oldest = holders.removeFirst();
      if (oldest.takeSecondChance()) {
        holders.add(oldest);
      } else {
        oldest.giveUpDescriptor();
      }
    }
    FileSource opened = readers.openFile(file.path());
    synchronized (this) {
      opens++;
    }
    try {
      // Checked afterwards: what was at the path both before and after is what was opened.
      if (opened.size() != file.size() || !file.isSameFile(FileStamp.of(file.path()))) {
        throw file.changed();
      }
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
    holders.add(source);
    return opened;
  }

  /// Frees the place of a source that has closed. For the opener only.
  void forget(ReopeningSource source) {
    source.giveUpDescriptor();
    holders.remove(source);
  }

  synchronized boolean ownsCurrentThread() {
    return opener == Thread.currentThread();
  }

  /// Runs the tasks that are left, and ends the thread.
  void stop() {
    Opener started;
    synchronized (this) {
      stopping = true;
      started = opener;
      notifyAll();
    }
    if (started != null) {
      started.awaitEnd();
    }
  }

  private synchronized @Nullable Runnable take() {
    Monitors.awaitUninterruptibly(this, () -> stopping || !tasks.isEmpty());
    return tasks.poll();
  }

  private synchronized void finishTask() {
    tasksDone++;
    notifyAll();
  }

  private final class Opener extends ReaderThread {
    Opener() {
      super("eddy-opener");
    }

    @Override
    public void run() {
      for (Runnable task = take(); task != null; task = take()) {
        try {
          task.run();
        } catch (RuntimeException | Error e) {
          ReadErrors.reportUncaught(e);
        }
        finishTask();
      }
    }
  }
}
