package dev.eddy.exec.engine;

import dev.eddy.exec.context.Settings;
import dev.eddy.exec.observe.Meter;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.io.ByteSource;
import dev.eddy.io.cache.Caches;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.source.FileReaders;
import dev.eddy.io.spill.SpillDirectory;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Limits;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.Monitors;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.table.PartList;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.TableFile;
import dev.eddy.table.part.FileRegistry;
import dev.eddy.table.snapshot.Snapshot;
import dev.eddy.table.snapshot.SnapshotManager;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What the tables and writers of one engine share, and the lists of what it must close.
/// Thread-safe.
public final class Engine {
  public final Settings settings;
  public final BufferPool pool;
  public final FileReaders readers;
  public final Meter meter;
  public final FileRegistry files;
  public final Limits limits;

  /// The live tables that are open for writing, which share the memory for their tails.
  public final AtomicInteger liveTables = new AtomicInteger();

  final BatchViews batches;
  final WorkerPool workers;
  final CursorRegistry cursors = new CursorRegistry();
  private final Caches caches;

  // Guarded by this.
  private final Set<OpenTable> tables = new HashSet<>();
  private final Set<AutoCloseable> writers = new HashSet<>();
  private int opening;
  private int snapshots;
  private boolean closed;

  public Engine(
      Settings settings,
      long memoryLimit,
      long cacheLimit,
      FileReaders readers,
      WorkerPool workers,
      Limits limits) {
    this.limits = limits;
    this.workers = workers;
    this.settings = settings;
    this.readers = readers;
    pool = new BufferPool(memoryLimit);
    pool.addIdleReclaimer(cursors);
    pool.setLastResort(cursors::reclaimAll);
    caches = Caches.create(pool, cacheLimit);
    files = new FileRegistry(readers.descriptors(), caches, limits);
    meter = new Meter(caches);
    batches = new BatchViews(pool.account(Purpose.RETAINED_BATCHES, "retained batches"));
  }

  /// Opens a table of one file.
  public OpenTable open(Supplier<ByteSource> source) {
    return openSnapshot(
        afterFreeing -> new Snapshot(PartList.of(openFile(source.get(), null)), afterFreeing));
  }

  /// @param listed at least one, in the order of their rows
  public OpenTable openFiles(String name, List<? extends TableFile> listed, FolderRules rules) {
    MemoryAccount memory = pool.account(Purpose.TABLES, "the folders of " + name);
    return openSnapshot(afterFreeing ->
        new Snapshot(PartList.of(name, listed, rules, files, memory), afterFreeing));
  }

  /// @param maker makes a snapshot that runs its argument once it has been freed
  public OpenTable openSnapshot(Function<Runnable, Snapshot> maker) {
    return open(() -> new OpenTable(this, newSnapshot(maker)), tables);
  }

  /// As [#openSnapshot], for a caller that the engine will close, and that then releases it.
  public Snapshot newSnapshot(Function<Runnable, Snapshot> maker) {
    Snapshot snapshot = maker.apply(() -> countSnapshots(-1));
    countSnapshots(1);
    return snapshot;
  }

  /// Takes ownership of `source`.
  ///
  /// @param home if given, holds its metadata instead of the cache
  public VortexFile openFile(ByteSource source, @Nullable MemoryAccount home) {
    return VortexFile.open(source, caches, home, limits);
  }

  /// Opens a table of a snapshot that exists already.
  OpenTable openShared(SnapshotManager manager) {
    return open(() -> new OpenTable(this, manager.acquire()), tables);
  }

  private synchronized void countSnapshots(int change) {
    snapshots += change;
    notifyAll();
  }

  /// Opens a writer, and closes it with the engine unless it has been given to [#remove].
  public <W extends AutoCloseable> W openWriter(Supplier<W> opener) {
    return open(opener, writers);
  }

  private <T> T open(Supplier<T> opener, Set<? super T> listed) {
    synchronized (this) {
      if (closed) {
        throw new IllegalStateException("the engine is closed");
      }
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

  /// Forgets a writer or a table that has closed.
  public synchronized void remove(AutoCloseable finished) {
    writers.remove(finished);
    tables.remove(finished);
  }

  /// The bytes in use, once the cursors that are known to be dropped have been freed.
  public long memoryUsed() {
    cursors.sweep();
    return pool.usedBytes();
  }

  /// Closes everything, waits for steps and reads in flight, and frees all memory.
  public void close() {
    List<AutoCloseable> open = new ArrayList<>();
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      Monitors.awaitUninterruptibly(this, () -> opening == 0);
      // Writers go first, since one may be copying the batch of a cursor.
      open.addAll(writers);
      cursors.close().forEach(cursor -> open.add(cursor::close));
      open.addAll(tables);
    }
    // By then no cursor can take a step, so no one can write to what these give up.
    cursors.close().forEach(cursor -> open.add(cursor::destroy));
    try (pool;
        batches;
        readers;
        SpillDirectory _ = settings.spillDirectory();
        workers) {
      closeAll(open);
    }
  }

  private void closeAll(List<AutoCloseable> open) {
    RuntimeException failure = null;
    for (AutoCloseable closeable : open) {
      try {
        closeable.close();
      } catch (Exception e) {
        RuntimeException thrown =
            e instanceof RuntimeException r ? r : new IllegalStateException(e);
        failure = failure == null ? thrown : failure;
      }
    }
    synchronized (this) {
      // Another thread may be in the middle of freeing one.
      Monitors.awaitUninterruptibly(this, () -> snapshots == 0);
    }
    if (failure != null) {
      throw failure;
    }
  }
}
