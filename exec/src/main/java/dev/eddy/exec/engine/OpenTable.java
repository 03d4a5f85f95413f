package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.build.PipelineBuilder;
import dev.eddy.exec.operator.IndexSink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.rows.BitmapReader;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.file.VortexFile;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.TableQuery;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.Snapshot;
import dev.eddy.table.Storage;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.rows.RowSet;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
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

  /// Lends the file of the first part to `action`, waiting for it if need be.
  public <T> T withFirstFile(Function<VortexFile, T> action) {
    source.checkOpen();
    return parts().part(0).withFile(action);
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

  /// Builds an index on a column, unless there is one.
  public void index(String column) {
    ColumnPath key = resolve(column);
    Type type = requireNonNull(key.typeIn(parts().columns()));
    if (!KeyIndex.supports(type)) {
      throw new BadQueryException(
          "cannot index %s, which is %s: a key is an integer, text, bytes or a uuid"
              .formatted(key, TypeNames.of(type)));
    }
    if (snapshot.index(key) != null) {
      return;
    }
    MemoryAccount memory =
        engine.pool.account(Purpose.TABLES, "the index on " + key + " of " + parts().name());
    try {
      run(
          key,
          (plan, builder) ->
              builder.build(plan.root(), new IndexSink(key, snapshot, memory, builder.context())));
    } catch (LimitReachedException e) {
      throw new LimitReachedException("cannot index " + key + ": " + e.getMessage(), e);
    }
  }

  /// Reads columns into the cache; with none, all columns.
  public void preload(String[] columns) {
    for (ColumnPath column : resolve(columns)) {
      run(column, (plan, builder) -> builder.preload(plan.scan(), OpenTable::useAgain));
    }
  }

  /// A second use is what keeps an entry when a scan passes through the cache.
  private static void useAgain(CacheEntry entry) {
    if (entry.tryRetain()) {
      entry.release();
    }
  }

  /// Keeps columns in memory; with none, all columns. If it fails, it has pinned nothing.
  public void pin(String[] columns) {
    Storage storage = snapshot.storage();
    List<ColumnPath> fresh = resolve(columns).stream().filter(c -> !storage.isPinned(c)).toList();
    MemoryAccount memory =
        engine.pool.account(Purpose.TABLES, "pinned columns of " + parts().name());
    PinLimit limit = new PinLimit(memory);
    try {
      for (ColumnPath column : fresh) {
        run(
            column,
            (plan, builder) ->
                builder.preload(plan.scan(), entry -> limit.add(storage.pin(column, entry))));
      }
      limit.check();
    } catch (RuntimeException e) {
      fresh.forEach(storage::unpin);
      throw e;
    }
  }

  /// With no columns, unpins all.
  public void unpin(String[] columns) {
    if (columns.length == 0) {
      source.checkOpen();
      snapshot.storage().unpinAll();
    } else {
      resolve(columns).forEach(snapshot.storage()::unpin);
    }
  }

  private ColumnPath resolve(String column) {
    source.checkOpen();
    return TableQuery.column(column, parts().columns());
  }

  private List<ColumnPath> resolve(String[] columns) {
    source.checkOpen();
    return columns.length > 0
        ? Arrays.stream(columns).map(this::resolve).toList()
        : TableQuery.allColumns(parts().columns());
  }

  /// Runs a job on one column through a cursor, so that closing anything meanwhile is safe.
  private void run(ColumnPath column, BiFunction<LogicalPlan, PipelineBuilder, Pipeline> job) {
    PreparedQuery query = source.prepareColumns(List.of(column));
    CursorHandle cursor = query.newCursor(false);
    try {
      cursor.driver().run(builder -> job.apply(query.plan, builder));
    } finally {
      query.close();
      Reference.reachabilityFence(cursor);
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
