package dev.eddy.table.live;

import dev.eddy.io.store.Store;
import dev.eddy.io.store.Transfer;
import dev.eddy.memory.Span;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Appends records to a run of log files. One thread at a time appends, while any may [#sync].
///
/// A file is never written again after a write to it has failed. Once a sync has failed, no one
/// knows what the disk holds, so every later call fails too.
public final class LogWriter implements Closeable {
  private record LogFile(long number, Store.Output output) {}

  private final Store store;
  private final long table;
  private final LongSupplier numbers;
  private final Transfer transfer = new Transfer();

  /// Held during a sync, and taken before this object's monitor.
  private final Object syncing = new Object();

  // Guarded by this. The files that have records to sync; the last may be `current`.
  private final ArrayDeque<LogFile> files = new ArrayDeque<>();
  private Store.@Nullable Output current;
  private int salt;
  private boolean hasNewName;

  private volatile long sequence;
  private volatile long synced;
  private volatile @Nullable IOException syncFailure;

  /// @param numbers gives each new file its number
  /// @param sequence that of the record before its first, which is on the disk
  public LogWriter(Store store, long table, LongSupplier numbers, long sequence) {
    this.store = store;
    this.table = table;
    this.numbers = numbers;
    this.sequence = sequence;
    synced = sequence;
  }

  /// That of the last record.
  public long sequence() {
    return sequence;
  }

  /// That of the last record that is known to be on the disk.
  public long synced() {
    return synced;
  }

  /// Closes the finished files before this number without syncing them, since their rows are safe
  /// elsewhere.
  public void forget(long number) throws IOException {
    synchronized (syncing) {
      synchronized (this) {
        while (!files.isEmpty()
            && files.getFirst().number() < number
            && files.getFirst().output() != current) {
          files.removeFirst().output().close();
        }
      }
    }
  }

  public boolean isSynced() {
    return synced == sequence;
  }

  public @Nullable IOException syncFailure() {
    return syncFailure;
  }

  /// Hands a record that [CommitRecord#finish] gave to the system.
  ///
  /// @param continues false for a log that no manifest names yet. Its records then say nothing of
  ///   what is synced, since recovery may find them beside an older log
  public synchronized void append(Span record, long position, boolean continues)
      throws IOException {
    checkSound();
    if (current == null) {
      long number = numbers.getAsLong();
      current = store.create(LiveFiles.log(number));
      files.add(new LogFile(number, current));
      salt = CommitRecord.salt(table, number);
      hasNewName = true;
    }
    Store.Output file = current;
    CommitRecord.stamp(record, sequence + 1, continues ? synced : 0, position, salt);
    current = null;
    transfer.write(record, record.length(), file);
    current = file;
    sequence = sequence + 1;
  }

  /// Has the next record start a new file.
  public synchronized void roll() {
    current = null;
  }

  private void checkSound() throws IOException {
    IOException failure = syncFailure;
    if (failure != null) {
      throw new IOException(
          "a sync of its log has failed (%s), so it takes no more commits until it is opened again"
              .formatted(failure.getMessage()),
          failure);
    }
  }

  /// Waits until every record so far is on the disk.
  public void sync() throws IOException {
    synchronized (syncing) {
      checkSound();
      long target;
      int count;
      boolean newName;
      synchronized (this) {
        target = sequence;
        count = files.size();
        newName = hasNewName;
        hasNewName = false;
      }
      try {
        for (; count > 0; count--) {
          syncOldest();
        }
        if (newName) {
          store.syncFolder();
        }
      } catch (IOException e) {
        syncFailure = e;
        throw e;
      }
      synced = target;
    }
  }

  /// Also closes the file, if it was finished before the sync began.
  private void syncOldest() throws IOException {
    Store.Output file;
    boolean finished;
    synchronized (this) {
      file = files.getFirst().output();
      finished = file != current;
    }
    file.sync();
    if (finished) {
      synchronized (this) {
        files.removeFirst();
      }
      file.close();
    }
  }

  /// It does not sync.
  @Override
  public void close() throws IOException {
    synchronized (syncing) {
      synchronized (this) {
        current = null;
        while (!files.isEmpty()) {
          files.removeFirst().output().close();
        }
      }
    }
  }
}
