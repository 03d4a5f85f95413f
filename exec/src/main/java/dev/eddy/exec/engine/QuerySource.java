package dev.eddy.exec.engine;

import dev.eddy.error.BadQueryException;
import dev.eddy.plan.bind.SelectBinder;
import dev.eddy.plan.bind.SelectClauses;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.Snapshot;
import dev.eddy.table.SnapshotManager;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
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

  /// Binds and plans a query. Reads no data.
  ///
  /// @param lookupKey null unless the query is a lookup by that column
  public PreparedQuery prepare(SelectClauses clauses, @Nullable String lookupKey) {
    return prepare(parts -> {
      LogicalPlan plan = bind(clauses, parts);
      ColumnPath key = lookupKey == null ? null : SelectBinder.column(lookupKey, parts.columns());
      return new PreparedQuery(this, plan, key, parts);
    });
  }

  /// A query of every row of some columns.
  PreparedQuery prepareColumns(List<ColumnPath> paths) {
    return prepare(parts ->
        new PreparedQuery(this, LogicalPlan.ofColumns(paths, parts.columns()), null, parts));
  }

  private PreparedQuery prepare(Function<PartList, PreparedQuery> planner) {
    if (!isSwappable) {
      return prepareOnCurrent(planner);
    }
    // No swap may come between planning a query and listing it, or it would go unchecked.
    synchronized (this) {
      PreparedQuery query = prepareOnCurrent(planner);
      queries.add(query);
      return query;
    }
  }

  private PreparedQuery prepareOnCurrent(Function<PartList, PreparedQuery> planner) {
    checkOpen();
    Snapshot snapshot = snapshots.acquire();
    try {
      PreparedQuery query = planner.apply(snapshot.parts());
      query.readyFor(snapshot);
      return query;
    } finally {
      snapshot.release();
    }
  }

  private LogicalPlan bind(SelectClauses clauses, PartList parts) {
    try {
      return SelectBinder.bind(clauses, parts.columns(), engine.limits);
    } catch (BadQueryException e) {
      String message = String.valueOf(e.getMessage());
      String advised =
          message.startsWith("type mismatch") ? parts.typeAdvice().addTo(message) : message;
      throw advised.equals(message) ? e : new BadQueryException(advised, e);
    }
  }

  /// Has later executions start on `next`, or throws and changes nothing.
  synchronized void publish(Snapshot next) {
    List<PreparedQuery> open = queries.stream().filter(query -> !query.isClosed()).toList();
    for (PreparedQuery query : open) {
      String difference = query.differenceIn(next.parts().columns());
      if (difference != null) {
        throw new BadQueryException(
            "%s cannot replace %s: %s"
                .formatted(
                    next.parts().name(), name(), next.parts().typeAdvice().addTo(difference)));
      }
    }
    open.forEach(query -> query.readyFor(next));
    snapshots.publish(next);
  }

  String name() {
    return snapshots.peek().parts().name();
  }

  void checkOpen() {
    if (cursors.isClosed()) {
      throw new IllegalStateException("the table " + name() + " is closed");
    }
  }
}
