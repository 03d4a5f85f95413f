package dev.eddy;

import dev.eddy.exec.Settings;
import dev.eddy.exec.files.Catalog;
import dev.eddy.exec.files.FolderRules;
import dev.eddy.exec.files.ListedFile;
import dev.eddy.exec.files.ManyFiles;
import dev.eddy.exec.observe.Meter;
import dev.eddy.exec.parallel.Crew;
import dev.eddy.io.ByteSource;
import dev.eddy.io.cache.Caches;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.source.FileReaders;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Limits;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Monitors;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.plan.SingleFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/// What one [Eddy] shares among its tables, and the lists of what it must close. Thread-safe.
final class Engine {
  final Settings settings;
  final Limits limits;
  final BufferPool pool;
  final Caches caches;
  final FileReaders readers;
  final BatchViews batches;
  final Crew crew;
  final Meter meter;
  final Catalog catalog;

  // Guarded by this. A cursor stays listed until its memory has gone back to the pool.
  private final Set<Table> tables = new HashSet<>();
  private final Set<Cursor> cursors = new HashSet<>();
  private final Set<TableWriter> writers = new HashSet<>();
  private int opening;
  private boolean closed;

  Engine(
      Settings settings,
      long memoryLimit,
      long cacheLimit,
      FileReaders readers,
      Crew crew,
      Limits limits) {
    this.limits = limits;
    this.crew = crew;
    this.settings = settings;
    this.readers = readers;
    pool = new BufferPool(memoryLimit);
    caches = Caches.create(pool, cacheLimit);
    catalog = new Catalog(readers.descriptors(), caches, limits);
    meter = new Meter(caches);
    batches =
        new BatchViews(pool.account(MemoryAccount.Purpose.RETAINED_BATCHES, "retained batches"));
  }

  Table open(Supplier<ByteSource> source) {
    return openTable(
        () -> new Table(this, new SingleFile(VortexFile.open(source.get(), caches, limits))));
  }

  Table openFiles(String name, List<ListedFile> files, FolderRules rules) {
    return openTable(() -> new Table(this, new ManyFiles(name, files, rules, catalog)));
  }

  Table openTable(Supplier<Table> opener) {
    return open(opener, tables);
  }

  TableWriter openWriter(Supplier<TableWriter> opener) {
    return open(opener, writers);
  }

  private <T> T open(Supplier<T> opener, Set<T> listed) {
    synchronized (this) {
      checkOpen();
      opening++;
    }
    try {
      T opened = opener.get();
      synchronized (this) {
        listed.add(opened);
      }
      return opened;
    } finally {
      synchronized (this) {
        opening--;
        notifyAll();
      }
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  /// Lists a new cursor, unless something that it depends on has closed.
  synchronized void add(Cursor cursor) {
    checkOpen();
    cursor.query.checkOpen();
    cursors.add(cursor);
  }

  synchronized void remove(Cursor cursor) {
    cursors.remove(cursor);
  }

  synchronized void remove(TableWriter writer) {
    writers.remove(writer);
  }

  synchronized void remove(Table table) {
    tables.remove(table);
  }

  /// The cursors that still hold memory.
  synchronized List<Cursor> cursors() {
    return List.copyOf(cursors);
  }

  void close() {
    List<Runnable> closers = new ArrayList<>();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      Monitors.awaitUninterruptibly(this, () -> opening == 0);
      // Writers go first, since one may be copying the batch of a cursor.
      writers.forEach(writer -> closers.add(writer::close));
      tables.forEach(table -> closers.add(table::close));
    }
    try (pool;
        batches;
        readers;
        crew) {
      closeAll(closers);
    }
  }

  private void closeAll(List<Runnable> closers) {
    RuntimeException failure = null;
    for (Runnable closer : closers) {
      try {
        closer.run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    // No cursor can take a step now, so no one can write to what these give up.
    for (Cursor cursor : cursors()) {
      cursor.free();
    }
    if (failure != null) {
      throw failure;
    }
  }
}
