package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.memory.Monitors;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads any number of files through a bounded number of descriptors. Thread-safe.
///
/// Opening a file can block, so one thread, started on demand, does it for everyone, while the
/// reads wait in a queue. To make room it closes a descriptor that has not been used lately.
public final class Descriptors {
  private static final Pattern SOFT_LIMIT = Pattern.compile("Max open files +([0-9]{1,9}) ");

  private final FileReaders readers;

  /// Shrinks if the process runs out of descriptors. Only the opener touches it.
  private int limit;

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

  /// Waits for the tasks posted so far, and for those that they post: a task that closes a source
  /// posts another, which frees its descriptor.
  public synchronized void drain() {
    awaitPosted();
    awaitPosted();
  }

  private synchronized void awaitPosted() {
    long wanted = tasksPosted;
    Monitors.awaitUninterruptibly(this, () -> tasksDone >= wanted || ownsCurrentThread());
  }

  /// How many times a file has been opened.
  public synchronized long opens() {
    return opens;
  }

  /// Opens the file of `source`, which then counts as holding a descriptor. For the opener only.
  FileSource open(ReopeningSource source, FileStamp file, FileVersion version) {
    FileSource opened = openWithinLimit(file, version);
    synchronized (this) {
      opens++;
    }
    if (opened == null) {
      throw file.changed();
    }
    holders.add(source);
    return opened;
  }

  private @Nullable FileSource openWithinLimit(FileStamp file, FileVersion version) {
    for (int room = limit; ; room = Math.max(1, holders.size() / 2)) {
      closeUntilFewerThan(room);
      try {
        FileSource opened = readers.openIfSame(file, version);
        // The open succeeded once descriptors were closed, so the process has no more than these to
        // spare.
        limit = room;
        return opened;
      } catch (EddyIoException e) {
        if (holders.isEmpty() || !mayLackDescriptors(e.getCause())) {
          throw e;
        }
      }
    }
  }

  /// The JDK has no exception class for "too many open files", and its message is localized. Other
  /// failures do have classes.
  private static boolean mayLackDescriptors(@Nullable Throwable cause) {
    return cause != null && cause.getClass() == FileSystemException.class;
  }

  private void closeUntilFewerThan(int count) {
    while (holders.size() >= count) {
      ReopeningSource oldest = holders.removeFirst();
      if (oldest.takeSecondChance()) {
        holders.add(oldest);
      } else {
        oldest.giveUpDescriptor();
      }
    }
  }

  /// Half of what Linux lets this process open. Finding that limit by running into it would fail
  /// whatever else the process was opening just then.
  private static int shareOfProcessLimit() {
    try {
      Matcher soft = SOFT_LIMIT.matcher(Files.readString(Path.of("/proc/self/limits")));
      return soft.find() ? Math.max(1, Integer.parseInt(soft.group(1)) / 2) : Integer.MAX_VALUE;
    } catch (IOException e) {
      return Integer.MAX_VALUE;
    }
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
      limit = Math.min(limit, shareOfProcessLimit());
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
