package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.SelectClauses;
import dev.eddy.plan.bind.TableQuery;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.index.KeyColumns;
import dev.eddy.table.snapshot.Snapshot;
import dev.eddy.table.snapshot.SnapshotManager;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/// What queries are prepared on: one table, or a reference whose table may be replaced.
/// Thread-safe.
public final class QuerySource {
  final Engine engine;
  final SnapshotManager snapshots;
  final CursorSet cursors = new CursorSet();
  final boolean isSwappable;

  /// Null unless it is a reference, or a table that one has.
  volatile @Nullable RowNumberOrigins origins;

  /// Guarded by this. Empty unless it is swappable.
  private final Set<PreparedQuery> queries = Collections.newSetFromMap(new WeakHashMap<>(0));

  /// Borrows `first`, as a [SnapshotManager] does.
  QuerySource(Engine engine, Snapshot first, boolean isSwappable) {
    this.engine = engine;
    this.isSwappable = isSwappable;
    snapshots = new SnapshotManager(first);
  }

  /// For snapshots that the caller publishes itself. It borrows each, as a [SnapshotManager] does.
  public static QuerySource of(Engine engine, Snapshot first) {
    return new QuerySource(engine, first, first.growth() != null);
  }

  public SnapshotManager snapshots() {
    return snapshots;
  }

  /// Those of its current version.
  public Fields columns() {
    return snapshots.peek().parts().columns();
  }

  boolean isLive() {
    return snapshots.peek().growth() != null;
  }

  /// Plans the open queries for the files of a snapshot with the same columns, which are about to
  /// join this table.
  public void planAhead(Snapshot files) {
    openQueries().forEach(query -> query.planFiles(this, files));
  }

  private synchronized List<PreparedQuery> openQueries() {
    return queries.stream().filter(query -> !query.isClosed()).toList();
  }

  /// Closes every cursor, and allows no more.
  public void close() {
    cursors.close();
  }

  /// A cursor of the engine's own, over some columns of every row; or given a key, for a lookup.
  public CursorHandle newCursor(List<ColumnPath> paths, @Nullable KeyColumns key) {
    return prepareColumns(paths, key).newCursor(false);
  }

  /// Binds and plans a query. Reads no data.
  ///
  /// @param lookupKey empty unless the query is a lookup by those columns
  public PreparedQuery prepare(SelectClauses clauses, List<String> lookupKey) {
    return Preparation.run(
        engine,
        used -> {
          Fields columns = used.parts(used.add(this)).columns();
          LogicalPlan plan = TableQuery.plan(clauses, columns, !isLive(), engine.limits);
          return used.select(plan, lookupKey.isEmpty() ? null : keyOf(lookupKey, columns));
        });
  }

  static KeyColumns keyOf(List<String> names, Fields columns) {
    return new KeyColumns(names.stream().map(name -> TableQuery.column(name, columns)).toList());
  }

  /// A query of every row of some columns.
  PreparedQuery prepareColumns(List<ColumnPath> paths) {
    return prepareColumns(paths, null);
  }

  private PreparedQuery prepareColumns(List<ColumnPath> paths, @Nullable KeyColumns key) {
    return Preparation.run(
        engine,
        used ->
            used.select(LogicalPlan.ofColumns(paths, used.parts(used.add(this)).columns()), key));
  }

  /// Gets a new query ready for this table, and has later swaps check it. Returns false if a swap
  /// since it was planned has changed what it would mean.
  boolean enlist(PreparedQuery query, Snapshot plannedOn) {
    if (!isSwappable) {
      query.readyFor(this, plannedOn);
      return true;
    }
    synchronized (this) {
      Snapshot current = snapshots.acquire();
      try {
        if (current != plannedOn && query.differenceIn(this, current.parts().columns()) != null) {
          return false;
        }
        query.readyFor(this, current);
        queries.add(query);
        return true;
      } finally {
        current.release();
      }
    }
  }

  /// Has later executions start on `next`, or throws and changes nothing.
  synchronized void publish(Snapshot next) {
    List<PreparedQuery> open = openQueries();
    for (PreparedQuery query : open) {
      String difference = query.differenceIn(this, next.parts().columns());
      if (difference != null) {
        throw new BadQueryException(
            "%s cannot replace %s: %s"
                .formatted(
                    next.parts().name(), name(), next.parts().typeAdvice().addTo(difference)));
      }
    }
    open.forEach(query -> query.readyFor(this, next));
    snapshots.publish(next);
  }

  String name() {
    return snapshots.peek().parts().name();
  }

  public void checkOpen() {
    if (cursors.isClosed()) {
      throw new IllegalStateException("the table " + name() + " is closed");
    }
  }
}
