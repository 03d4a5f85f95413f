package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.build.PipelineBuilder;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.operator.IndexSink;
import dev.eddy.exec.operator.RowCopySink;
import dev.eddy.exec.pipeline.Pipeline;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.index.IndexBuilder;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.part.Derived;
import dev.eddy.table.pin.Pinned;
import dev.eddy.table.pin.PinnedSegments;
import dev.eddy.table.pin.RowCopy;
import dev.eddy.table.pin.RowFormat;
import dev.eddy.table.snapshot.Snapshot;
import dev.eddy.table.snapshot.Storage;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/// Builds one table's indexes, and brings its data into memory. Each job runs through a cursor, so
/// that closing anything meanwhile is safe. The caller holds a reference to the snapshot.
public final class TableJobs {
  private final QuerySource source;
  private final Snapshot snapshot;
  private final PartList parts;
  private final Storage storage;

  public TableJobs(QuerySource source, Snapshot snapshot) {
    this.source = source;
    this.snapshot = snapshot;
    parts = snapshot.parts();
    storage = snapshot.storage();
  }

  private MemoryAccount account(String what) {
    return source.engine.pool.account(Purpose.TABLES, what + " of " + parts.name());
  }

  /// Gives the table an index, unless it has one that will do.
  void index(KeyColumns key, boolean distinct) {
    String objection = KeyFormat.objection(key.paths(), key.typesIn(parts.columns()));
    if (objection != null) {
      throw new BadQueryException("cannot index " + key + ": " + objection);
    }
    TableIndex known = snapshot.index(key, distinct);
    if (known != null && (known.isRequested() || parts.partCount() == 1)) {
      return;
    }
    MemoryAccount memory = account("the index on " + key);
    try (IndexBuilder index = new IndexBuilder(parts, snapshot.deleted(), key, distinct, memory)) {
      copy(key.paths(), index.start(), context -> new IndexSink(index, context));
      snapshot.addIndex(index.finish());
    } catch (LimitReachedException e) {
      throw new LimitReachedException("cannot index " + key + ": " + e.getMessage(), e);
    }
  }

  /// Reads columns into the cache, with the stored indexes that start with them.
  void preload(List<ColumnPath> columns) {
    for (ColumnPath column : columns) {
      run(column, (plan, builder) -> builder.preload(plan.scan(), TableJobs::useAgain, null));
    }
    storedIndexes(columns::contains).forEach(this::preload);
  }

  public void preload(TableIndex index) {
    run(index.columns().path(0), (_, builder) -> builder.preload(index, TableJobs::useAgain));
  }

  /// A second use is what keeps an entry when a scan passes through the cache.
  private static void useAgain(CacheEntry entry) {
    if (entry.tryRetain()) {
      entry.release();
    }
  }

  private List<TableIndex> storedIndexes(Predicate<ColumnPath> firstColumns) {
    return Arrays.stream(snapshot.indexes())
        .filter(index -> index.storedCount() > 0 && firstColumns.test(index.columns().path(0)))
        .toList();
  }

  /// As [#preload], and keeps them. If it fails, it has pinned nothing.
  void pin(List<ColumnPath> columns) {
    pin(columns, storedIndexes(columns::contains));
  }

  private void pin(List<ColumnPath> columns, List<TableIndex> indexes) {
    Pinned before = storage.peekPinned();
    MemoryAccount memory = account("pinned columns");
    PinLimit limit = new PinLimit(memory);
    Map<Object, PinnedSegments> fresh = new HashMap<>();
    try {
      for (ColumnPath column : columns) {
        PinnedSegments kept = new PinnedSegments(memory);
        if (before.segmentsOf(column) == null && fresh.putIfAbsent(column, kept) == null) {
          run(
              column,
              (plan, builder) ->
                  builder.preload(plan.scan(), entry -> limit.add(kept.keep(entry)), kept));
          kept.finish();
        }
      }
      for (TableIndex index : indexes) {
        PinnedSegments kept = new PinnedSegments(memory);
        if (before.segmentsOf(index.columns()) == null
            && fresh.putIfAbsent(index.columns(), kept) == null) {
          run(
              index.columns().path(0),
              (_, builder) -> builder.preload(index, entry -> limit.add(kept.keep(entry))));
        }
      }
      limit.check();
      storage.changePinned(pinned -> pinned.with(fresh));
    } finally {
      fresh.values().forEach(PinnedSegments::release);
    }
  }

  /// Lets go of columns, and of the stored indexes that start with them unless rows are pinned.
  void unpin(Predicate<ColumnPath> columns) {
    storage.changePinned(pinned ->
        pinned.withoutSegmentsOf(owner ->
            owner instanceof KeyColumns key
                ? pinned.rowFormat() == null && columns.test(key.path(0))
                : columns.test((ColumnPath) owner)));
  }

  /// Copies the rows of these columns and of any copied before, and pins the stored indexes that
  /// lead to them. If it fails, nothing has changed.
  public void pinRows(List<ColumnPath> columns) {
    RowFormat before = storage.peekPinned().rowFormat();
    List<ColumnPath> all = new ArrayList<>(before == null ? List.of() : before.paths());
    columns.stream()
        // A folder's value costs no read, and another table may give the same file another.
        .filter(path -> parts.column(path).partition() == null)
        .filter(path -> before == null || !before.has(path))
        .distinct()
        .forEach(all::add);
    if (all.isEmpty()) {
      return;
    }
    RowFormat format = new RowFormat(all, parts.columns());
    MemoryAccount memory = account("pinned rows");
    List<RowCopy> copies = new ArrayList<>();
    BitSet fresh = new BitSet();
    try {
      for (int i = 0; i < parts.partCount(); i++) {
        RowCopy shared = Derived.find(parts.part(i), format, RowCopy.class);
        fresh.set(i, shared == null);
        copies.add(shared == null ? new RowCopy(format, parts.part(i), memory) : shared);
      }
      List<RowCopy> empty = fresh.stream().mapToObj(copies::get).toList();
      copy(all, fresh, context -> new RowCopySink(empty, all.size(), context));
      fresh.stream().forEach(i -> copies.get(i).offer(List.of(parts.part(i)), format));
      pin(List.of(), storedIndexes(_ -> true));
      storage.changePinned(pinned -> pinned.withRows(format, copies));
    } catch (LimitReachedException e) {
      throw new LimitReachedException("cannot pin the rows: " + e.getMessage(), e);
    } finally {
      copies.forEach(RowCopy::release);
    }
  }

  void unpinRows() {
    storage.changePinned(pinned -> pinned.withRows(null, List.of()));
    Pinned left = storage.peekPinned();
    unpin(column -> left.segmentsOf(column) == null);
  }

  /// Gives a sink every row of some parts, deleted or not. What it reads does not stay in the
  /// cache.
  private void copy(List<ColumnPath> columns, BitSet chosen, Function<TaskContext, Sink> sink) {
    if (chosen.isEmpty()) {
      return;
    }
    withCursor(
        columns,
        (plan, driver) -> {
          driver.context().reads().setBypassesCache(true);
          Pipeline job =
              driver.build(builder -> builder.build(plan.root(), sink.apply(builder.context())));
          for (int from = chosen.nextSetBit(0), to; from >= 0; from = chosen.nextSetBit(to)) {
            to = chosen.nextClearBit(from);
            driver.run(job, parts.start(from), parts.start(to));
          }
        });
  }

  private void run(ColumnPath column, BiFunction<LogicalPlan, PipelineBuilder, Pipeline> job) {
    withCursor(
        List.of(column),
        (plan, driver) ->
            driver.run(driver.build(builder -> job.apply(plan, builder)), 0, Long.MAX_VALUE));
  }

  private void withCursor(List<ColumnPath> columns, BiConsumer<LogicalPlan, CursorDriver> action) {
    PreparedQuery query = source.prepareColumns(columns);
    CursorHandle cursor = query.newCursor(false);
    try {
      action.accept(query.plan, cursor.driver());
    } finally {
      query.close();
      Reference.reachabilityFence(cursor);
    }
  }
}
