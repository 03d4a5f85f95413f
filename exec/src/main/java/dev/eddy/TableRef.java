package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.exec.engine.SwappableTable;
import dev.eddy.expr.Expr;
import dev.eddy.plan.bind.SelectItem;

/// A table that can be swapped for another while its queries run. Thread-safe.
///
/// Queries prepared on it, and their cursors, follow each swap. An execution sees the one table
/// that was current when it started. The reference owns its tables: closing it closes the current
/// one, and its own queries and cursors.
public final class TableRef implements AutoCloseable {
  private final SwappableTable versions;
  private volatile Table current;

  /// Takes ownership of `table`.
  public TableRef(Table table) {
    versions = new SwappableTable(table.open);
    current = table;
  }

  QuerySource source() {
    return versions.source();
  }

  /// The columns of the current table.
  public Schema schema() {
    return current.schema();
  }

  /// The table that new executions see. It is borrowed, and the next [#replace] closes it.
  public Table current() {
    return current;
  }

  /// A table of the current version, which later swaps leave alone. The caller must close it.
  public Table snapshot() {
    return new Table(versions.snapshot());
  }

  /// As [Table#select()].
  public Select select() {
    return select(new String[0]);
  }

  /// As [Table#select(String...)].
  public Select select(String... columns) {
    return new Select(versions.source(), SelectItem.of(columns));
  }

  /// As [Table#select(Expr...)].
  public Select select(Expr... columns) {
    return new Select(versions.source(), SelectItem.of(columns));
  }

  /// Makes `next` the current table, and takes ownership of it. Index and load it first.
  ///
  /// It may have any columns, so long as each that an open query uses has the same name and type,
  /// or merely loses its nulls. A query of all columns keeps those that it was prepared with.
  ///
  /// This thread does what planning there is; executions go on meanwhile. The old table is closed,
  /// and is let go once the last execution on it has ended: see [Table#whenReleased]. If this
  /// throws, nothing has changed, and the caller still owns `next`.
  ///
  /// @throws BadQueryException if `next` lacks a column or an index that an open query needs
  /// @throws IllegalArgumentException if it belongs to another engine
  public void replace(Table next) {
    versions.replace(next.open, () -> current = next);
  }

  @Override
  public void close() {
    versions.close();
  }
}
