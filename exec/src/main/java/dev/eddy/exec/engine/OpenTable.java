package dev.eddy.exec.engine;

import dev.eddy.exec.rows.BitmapReader;
import dev.eddy.io.file.VortexFile;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.TableQuery;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.part.TailPart;
import dev.eddy.table.rows.RowSet;
import dev.eddy.table.snapshot.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/// One reference to a snapshot, with the queries that are prepared on it alone. Thread-safe.
public final class OpenTable implements AutoCloseable {
  final QuerySource source;
  final Snapshot snapshot;

  /// The references whose current table this is. Their queries end with it.
  final Set<QuerySource> followers = new CopyOnWriteArraySet<>();

  private final Engine engine;
  private final AtomicBoolean released = new AtomicBoolean();

  /// Takes over a reference to `snapshot`.
  OpenTable(Engine engine, Snapshot snapshot) {
    this.engine = engine;
    this.snapshot = snapshot;
    source = new QuerySource(engine, snapshot, false);
  }

  public QuerySource source() {
    return source;
  }

  public PartList parts() {
    return snapshot.parts();
  }

  /// Lends the file of the first part to `action`, waiting for it if need be. The snapshot of a
  /// live table may have none, and then gives `otherwise`.
  public <T> T withFirstFile(Function<VortexFile, T> action, T otherwise) {
    source.checkOpen();
    return parts().partCount() == 0 || parts().part(0) instanceof TailPart
        ? otherwise
        : parts().part(0).withFile(action);
  }

  /// A new table without the rows that `copier` puts in a set.
  public OpenTable without(BiConsumer<BitmapReader, RowSet> copier) {
    source.checkOpen();
    MemoryAccount memory = engine.pool.account(Purpose.TABLES, "deleted rows of " + parts().name());
    return engine.openSnapshot(afterFreeing -> {
      Snapshot base = source.snapshots.acquire();
      BitmapReader reader = new BitmapReader(memory);
      RowSet rows = new RowSet(memory);
      try {
        copier.accept(reader, rows);
        return base.without(rows, memory, afterFreeing);
      } finally {
        reader.release();
        rows.release();
        base.release();
      }
    });
  }

  /// Gives it an index on some columns, unless it has one.
  ///
  /// @param distinct whether two live rows with one key are an error
  public void index(List<String> columns, boolean distinct) {
    work(jobs -> jobs.index(QuerySource.keyOf(columns, parts().columns()), distinct));
  }

  /// Reads columns into the cache; with none, all columns.
  public void preload(String[] columns) {
    work(jobs -> jobs.preload(resolve(columns)));
  }

  /// Keeps columns in memory; with none, all columns. If it fails, it has pinned nothing.
  public void pin(String[] columns) {
    work(jobs -> jobs.pin(resolve(columns)));
  }

  /// With no columns, unpins all.
  public void unpin(String[] columns) {
    work(jobs -> jobs.unpin(columns.length == 0 ? _ -> true : resolve(columns)::contains));
  }

  /// Keeps a copy of columns, row by row; with none, of all columns.
  public void pinRows(String[] columns) {
    work(jobs -> jobs.pinRows(resolve(columns)));
  }

  public void unpinRows() {
    work(TableJobs::unpinRows);
  }

  private List<ColumnPath> resolve(String[] columns) {
    return resolve(columns, parts().columns());
  }

  /// The columns of these names; with none, all.
  public static List<ColumnPath> resolve(String[] columns, Fields table) {
    return columns.length > 0
        ? Arrays.stream(columns).map(name -> TableQuery.column(name, table)).toList()
        : TableQuery.allColumns(table);
  }

  /// Its reference keeps the engine from closing while a job holds memory outside its cursor.
  private void work(Consumer<TableJobs> job) {
    source.checkOpen();
    Snapshot held = source.snapshots.acquire();
    try {
      job.accept(new TableJobs(source, held));
    } finally {
      held.release();
    }
  }

  /// Completes once its parts have been closed.
  public CompletableFuture<Void> whenReleased() {
    return snapshot.storage().whenClosed();
  }

  /// Closes its cursors, and gives up its reference.
  @Override
  public void close() {
    try {
      source.cursors.close();
      followers.forEach(follower -> follower.cursors.close());
    } finally {
      if (!released.getAndSet(true)) {
        engine.remove(this);
        snapshot.release();
      }
    }
  }
}
