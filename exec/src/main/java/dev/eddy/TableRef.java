package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.term.Term;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/// A table that can be swapped for another while its queries run. Thread-safe.
///
/// Queries prepared on it, and their cursors, follow each swap. An execution sees the one table
/// that was current when it started. The reference owns its tables: closing it closes the current
/// one, and its own queries and cursors.
public final class TableRef implements AutoCloseable {
  private final Fields fields;
  private volatile Table current;

  // Guarded by this, which also keeps cursors from being made during a swap.
  private final Set<Query> queries = Collections.newSetFromMap(new WeakHashMap<>());

  /// Takes ownership of `table`.
  public TableRef(Table table) {
    table.checkOpen();
    fields = table.fields;
    current = table;
  }

  public Schema schema() {
    return current.schema();
  }

  /// The table that new executions see. It is borrowed, and the next [#replace] closes it.
  public Table current() {
    return current;
  }

  /// As [Table#select()].
  public Select select() {
    return select(new String[0]);
  }

  /// As [Table#select(String...)].
  public Select select(String... columns) {
    return new Select(current, this::prepare, List.of(columns));
  }

  /// As [Table#select(Expr...)].
  public Select select(Expr... columns) {
    return new Select(current, this::prepare, List.of(columns));
  }

  synchronized Query prepare(Statement statement, Term.@Nullable Column key) {
    Query query = new Query(current, this, statement, key);
    queries.add(query);
    return query;
  }

  /// Makes `next` the current table, and takes ownership of it. Index and load it first.
  ///
  /// This thread does the planning, and readies each cursor; executions go on meanwhile. The old
  /// table is closed, and its memory and files are let go once the last execution on it has ended
  /// or been abandoned. If this throws, nothing has changed, and the caller still owns `next`.
  ///
  /// @throws BadQueryException if `next` has another schema, or lacks an index that a query needs
  /// @throws IllegalArgumentException if it belongs to another engine
  public synchronized void replace(Table next) {
    Table old = current;
    old.checkOpen();
    next.checkOpen();
    if (next.engine != old.engine) {
      throw new IllegalArgumentException("the new table belongs to another engine");
    }
    if (next == old) {
      return;
    }
    requireSameSchema(next);
    Map<Query, Version> versions = new HashMap<>();
    for (Query query : queries) {
      if (!query.isClosed()) {
        versions.put(query, query.planOn(next));
      }
    }
    List<Cursor> cursors =
        old.engine.cursors().stream().filter(cursor -> versions.containsKey(cursor.query)).toList();
    try {
      cursors.forEach(cursor -> cursor.driver.offer(requireNonNull(versions.get(cursor.query))));
      // From this write on, executions start on the new table.
      current = next;
      versions.forEach(Query::moveTo);
    } finally {
      cursors.forEach(cursor -> cursor.driver.settleOffer());
    }
    old.close();
  }

  private void requireSameSchema(Table next) {
    for (int i = 0; i < Math.max(fields.size(), next.fields.size()); i++) {
      if (i >= Math.min(fields.size(), next.fields.size())
          || !fields.name(i).equals(next.fields.name(i))
          || !fields.type(i).equals(next.fields.type(i))) {
        String difference =
            "its column %d is %s, where queries expect %s"
                .formatted(i, describe(next.fields, i), describe(fields, i));
        throw new BadQueryException(
            "%s cannot replace %s: %s"
                .formatted(next.data.name(), current.data.name(), next.advice.addTo(difference)));
      }
    }
  }

  private static String describe(Fields columns, int index) {
    return index < columns.size()
        ? '"' + columns.name(index) + "\" " + columns.type(index)
        : "none";
  }

  @Override
  public synchronized void close() {
    current.close();
  }
}
