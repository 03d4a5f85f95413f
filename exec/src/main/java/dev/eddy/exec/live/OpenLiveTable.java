package dev.eddy.exec.live;

import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.engine.OpenTable;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.io.store.LocalStore;
import dev.eddy.io.store.Store;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LiveSchema;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// A live table that is open for writing. It holds the folder's lock. Thread-safe.
public final class OpenLiveTable implements AutoCloseable {
  public static final long NO_POSITION = -1;

  private final LiveContext table;
  private final WriterGroup writers;
  private final Closeable folderLock;
  private final Generations generations;
  private final Committer committer;
  private final Journal journal;
  private final Epochs epochs;
  private final Maintenance maintenance;
  private final Background background;
  private final Set<OpenAppender> appenders = ConcurrentHashMap.newKeySet();

  /// Set under this monitor.
  private volatile boolean closed;

  private OpenLiveTable(
      Recovery found, LiveSettings settings, WriterGroup writers, Closeable folderLock) {
    this.writers = writers;
    this.folderLock = folderLock;
    table = found.table;
    generations = found.generations;
    committer = found.committer;
    journal =
        new Journal(table, settings, generations, found.manifest, found.sequence, found.position);
    epochs = new Epochs(table, generations, journal, settings.clock());
    epochs.add(found.tailBytes);
    maintenance = new Maintenance(table, settings, writers, generations, journal, epochs);
    background = new Background(maintenance, settings);
  }

  /// Makes the table, or recovers it. The engine closes it, unless the caller does.
  public static OpenLiveTable open(
      Engine engine, WriterGroup writers, Store store, LiveSchema schema, LiveSettings settings) {
    return engine.openWriter(() -> {
      try {
        Closeable lock = store.tryLock(LiveFiles.LOCK);
        if (lock == null) {
          throw new IOException("another writer has it open");
        }
        try {
          return openLocked(engine, writers, store, schema, settings, lock);
        } catch (IOException | RuntimeException | Error e) {
          lock.close();
          throw e;
        }
      } catch (IOException e) {
        throw LiveContext.failure("open", store, e);
      }
    });
  }

  private static OpenLiveTable openLocked(
      Engine engine,
      WriterGroup writers,
      Store store,
      LiveSchema schema,
      LiveSettings settings,
      Closeable lock)
      throws IOException {
    boolean isNew = !store.list().contains(LiveFiles.MANIFEST);
    if (isNew) {
      checkEmpty(store);
    }
    Recovery found =
        isNew
            ? Recovery.ofNew(engine, store, schema.withDefaults(), settings.sealBytes())
            : Recovery.of(
                engine,
                store,
                stored -> schema.reopening(stored, store.name()),
                settings.sealBytes());
    try {
      if (settings.retention() != null && found.table.schema.partitioner() == null) {
        throw new IllegalArgumentException(
            "retain drops whole partitions, and so needs partitionBy");
      }
      if (found.table.schema.newestBy() >= 0 && found.table.key == null) {
        throw new IllegalArgumentException(
            "newestBy chooses among the rows of a key, and so needs key");
      }
      OpenLiveTable opened = new OpenLiveTable(found, settings, writers, lock);
      try {
        opened.journal.save();
      } catch (IOException e) {
        // A table on a full disk can still be read, and each commit tries again.
        if (isNew) {
          throw e;
        }
      }
      engine.liveTables.incrementAndGet();
      opened.background.start();
      return opened;
    } catch (IOException | RuntimeException | Error e) {
      found.close();
      throw e;
    }
  }

  private static void checkEmpty(Store store) throws IOException {
    for (String file : store.list()) {
      if (LiveFiles.numberOf(file) >= 0) {
        throw new IOException(
            "it has "
                + file
                + ", but no "
                + LiveFiles.MANIFEST
                + ". Restore the folder from a backup");
      }
      if (!LiveFiles.isHarmless(file)) {
        throw new IOException(
            "the folder holds " + file + ", and a new live table needs an empty one");
      }
    }
  }

  public Fields columns() {
    return table.schema.columns();
  }

  public QuerySource source() {
    return generations.source;
  }

  public OpenTable snapshot() {
    return generations.freeze();
  }

  public long position() {
    return journal.position();
  }

  public synchronized OpenAppender newAppender() {
    checkOpen();
    OpenAppender appender = new OpenAppender(this, table);
    appenders.add(appender);
    return appender;
  }

  void forget(OpenAppender appender) {
    appenders.remove(appender);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the live table " + table.store.name() + " is closed");
    }
  }

  boolean wouldBlock() {
    return epochs.isFull() && epochs.hasBacklog();
  }

  /// Logs and applies a finished record, or throws and changes no row.
  void commit(Span record, long position) {
    checkBackground();
    try {
      if (!journal.isStarted()) {
        journal.save();
      }
      while (!tryCommit(record, position)) {
        awaitBackground();
      }
    } catch (IOException e) {
      throw table.failure("commit to", e);
    }
  }

  private boolean tryCommit(Span record, long position) throws IOException {
    boolean cut = false;
    table.lock.lock();
    try {
      checkOpen();
      if (wouldBlock()) {
        return false;
      }
      cut = epochs.isFull();
      if (cut) {
        epochs.cut();
      }
      committer.prepare(record, table.schema.columns(), true);
      journal.append(record, position == NO_POSITION ? journal.position() : position);
      epochs.add(committer.apply());
      return true;
    } finally {
      table.lock.unlock();
      if (cut) {
        background.wake();
      }
    }
  }

  private void awaitBackground() {
    background.awaitStep();
    checkBackground();
    checkOpen();
  }

  private void checkBackground() {
    Throwable failure = background.takeFailure();
    if (failure != null) {
      String message =
          "the background work of the live table %s has failed, and will be tried again: %s"
              .formatted(table.store.name(), failure.getMessage());
      throw failure instanceof LimitReachedException
          ? new LimitReachedException(message, failure)
          : new EddyIoException(message, failure);
    }
  }

  /// Ends the tail's open epoch, and returns how many have ended.
  public long cut() {
    table.lock.lock();
    try {
      checkOpen();
      if (journal.isStarted()) {
        epochs.cut();
      }
      return epochs.cutCount();
    } finally {
      table.lock.unlock();
    }
  }

  /// Waits until every commit so far is in files that the manifest names.
  public void seal() {
    while (!journal.isStarted()) {
      awaitBackground();
    }
    long cuts = cut();
    while (epochs.sealCount() < cuts) {
      awaitBackground();
    }
    maintenance.save();
  }

  /// Takes one step of the background work, and returns false if there was none.
  public boolean step() {
    return maintenance.step();
  }

  /// With no columns, all.
  public void pinRows(String[] names) {
    List<ColumnPath> more = OpenTable.resolve(names, columns());
    maintenance.pinRows(
        before -> Stream.concat(before.stream(), more.stream()).distinct().toList());
  }

  public void unpinRows() {
    maintenance.pinRows(_ -> List.of());
  }

  public void backUp(Store target) {
    checkOpen();
    try (Closeable lock = target.tryLock(LiveFiles.LOCK)) {
      if (lock == null || !target.list().stream().allMatch(LiveFiles::isHarmless)) {
        throw new IOException(target.name() + " is not an empty folder");
      }
      journal.backUp(target);
    } catch (IOException e) {
      throw table.failure("back up", e);
    }
  }

  public void backUp(Path folder) {
    backUp(new LocalStore(folder, table.engine.readers));
  }

  public void export(Path folder) {
    checkOpen();
    try {
      if (Files.exists(folder) && !new LocalStore(folder, table.engine.readers).list().isEmpty()) {
        throw new IOException(folder + " is not an empty folder");
      }
      Export.write(table, writers, generations, folder);
    } catch (IOException e) {
      throw table.failure("export", e);
    }
  }

  /// What a table holds at one moment.
  public record Counts(
      long rows,
      int files,
      long fileBytes,
      long tailRows,
      long tailBytes,
      long seals,
      long compactions) {}

  /// It takes no lock.
  public Counts counts() {
    checkOpen();
    Generation now = generations.acquire();
    try {
      long rows = now.snapshot().rowCount();

      return new Counts(
          now.liveRows(rows),
          now.files().size(),
          now.files().stream().mapToLong(file -> file.entry.byteSize()).sum(),
          rows - now.tailStart(),
          now.chunks().stream().mapToLong(chunk -> chunk.rows.byteSize()).sum(),
          epochs.sealCount(),
          maintenance.compactions());
    } finally {
      now.snapshot().release();
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    // Each waits for its commit, so none is under way afterwards.
    List.copyOf(appenders).forEach(appender -> appender.input().close("the live table is closed"));
    background.stop();
    maintenance.close(this::release);
  }

  private void release() {
    try (folderLock) {
      try {
        journal.close();
      } finally {
        committer.release();
        generations.close();
      }
      journal.cleanUp();
    } catch (IOException e) {
      throw table.failure("close", e);
    } finally {
      table.engine.liveTables.decrementAndGet();
      table.engine.remove(this);
    }
  }
}
