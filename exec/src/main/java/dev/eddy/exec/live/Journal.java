package dev.eddy.exec.live;

import dev.eddy.io.store.Store;
import dev.eddy.memory.Span;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LogWriter;
import dev.eddy.table.live.Manifest;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Keeps a live table's folder in step with its memory: the log, the manifest, and the removal of
/// what neither needs. Thread-safe.
///
/// A manifest records which rows of the files have ended, and those may have been ended by commits
/// that are in no file yet. So it is only written once a log on the disk has those commits. If the
/// current log does not, the tail is logged afresh.
final class Journal {
  private final LiveContext table;
  private final LiveSettings settings;
  private final Generations generations;
  private final long id;

  /// Held while the manifest is replaced, and taken before the table's lock.
  private final ReentrantLock saving = new ReentrantLock();

  /// Guarded by `saving`. The files that the manifest on the disk names, and its first log.
  private Set<Long> named = Set.of();

  private long firstLog;

  // Changed under the table's lock.
  private volatile LogWriter log;
  private Manifest.LogStart start;
  private volatile long position;

  /// False until a fresh log has taken the place of the one that was recovered, whose end may be
  /// torn.
  private volatile boolean started;

  /// Whether a manifest is due.
  private volatile boolean stale;

  /// @param sequence that of the last commit that was recovered
  Journal(
      LiveContext table,
      LiveSettings settings,
      Generations generations,
      Manifest found,
      long sequence,
      long position) {
    this.table = table;
    this.settings = settings;
    this.generations = generations;
    this.position = position;
    id = found.id();
    start = found.start();
    log = newLog(sequence);
  }

  private LogWriter newLog(long sequence) {
    return new LogWriter(table.store, id, table.numbers::getAndIncrement, sequence);
  }

  long position() {
    return position;
  }

  boolean isStarted() {
    return started;
  }

  boolean isStale() {
    return stale || !started;
  }

  /// Makes a commit as durable as it is to be. The caller holds the table's lock.
  void append(Span record, long newPosition) throws IOException {
    if (settings.logs()) {
      log.append(record, newPosition, true);
    }
    if (settings.syncs()) {
      log.sync();
    }
    position = newPosition;
  }

  /// Syncs the commits so far, unless they do that themselves.
  void sync() throws IOException {
    if (!settings.syncs() && !log.isSynced()) {
      log.sync();
    }
  }

  /// Has later commits go to a new file, and says where they start. The caller holds the table's
  /// lock.
  Manifest.LogStart cut() {
    log.roll();
    return new Manifest.LogStart(table.numbers.get(), log.sequence(), position);
  }

  /// Notes that the files have changed. The caller holds the table's lock.
  ///
  /// @param sealed the cut that they now reach, or null if that is as before
  void filesChanged(Manifest.@Nullable LogStart sealed) {
    start = sealed == null ? start : sealed;
    stale = true;
  }

  /// Writes a manifest if one is due.
  void save() throws IOException {
    saving.lock();
    try {
      if (isStale()) {
        save(!started || (!settings.logs() && table.key != null));
      }
    } finally {
      saving.unlock();
    }
  }

  private void save(boolean logsTail) throws IOException {
    Checkpoint state;
    Manifest.LogStart from;
    long sequence;
    table.lock.lock();
    try {
      state = new Checkpoint(table, generations, position);
      from = start;
      sequence = log.sequence();
    } finally {
      table.lock.unlock();
    }
    try (state) {
      if (logsTail) {
        // The gap keeps the new records from passing for the old log's next ones.
        from = new Manifest.LogStart(table.numbers.get(), sequence + 1, state.position());
        log.close();
        log = newLog(from.sequence());
        state.logTail(log);
        sequence = log.sequence();
      } else if (table.key != null) {
        log.sync();
      } else {
        sequence = Math.max(from.sequence(), log.synced());
      }
      state.writeManifest(table.store, id, from, sequence);
      named =
          state.generation.files().stream()
              .map(file -> file.entry.number())
              .collect(Collectors.toSet());
    }
    firstLog = from.log();
    log.forget(firstLog);
    if (!started) {
      start = from;
    }
    stale = false;
    started = true;
  }

  /// Deletes the files that no manifest names and no one reads. Returns false if some are still
  /// read.
  boolean cleanUp() throws IOException {
    saving.lock();
    try {
      // After a failure, either of two manifests may be the one on the disk.
      if (isStale()) {
        return false;
      }
      boolean done = true;
      for (String file : table.store.list()) {
        long number = LiveFiles.numberOf(file);
        if (LiveFiles.isLog(file) ? number < firstLog : number >= 0 && !named.contains(number)) {
          if (table.inUse.contains(number)) {
            done = false;
          } else {
            table.store.delete(file);
          }
        }
      }
      return done;
    } finally {
      saving.unlock();
    }
  }

  /// Copies the commits so far to an empty folder.
  void backUp(Store target) throws IOException {
    Checkpoint state;
    table.lock.lock();
    try {
      generations.source.checkOpen();
      state = new Checkpoint(table, generations, position);
    } finally {
      table.lock.unlock();
    }
    try (state) {
      state.backUp(target, id);
    }
  }

  /// Makes every commit durable. No more may come, and the background work has ended.
  void close() throws IOException {
    saving.lock();
    try (Closeable _ = () -> log.close()) {
      if (started && !settings.logs()) {
        save(true);
      } else if (started && log.syncFailure() == null) {
        sync();
        save();
      } else if (started && !settings.syncs()) {
        // Commits that were acknowledged may be lost, and this says so.
        log.sync();
      }
    } finally {
      saving.unlock();
    }
  }
}
