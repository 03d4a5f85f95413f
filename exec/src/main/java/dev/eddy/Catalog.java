package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.exec.engine.CatalogSource;
import java.util.List;

/// Tables by name, for whole SQL statements. Thread-safe.
///
/// ```java
/// Catalog market = eddy.catalog().add("trades", trades).add("quotes", quotes);
/// Query busiest = market.prepare("SELECT symbol, count(*) FROM trades GROUP BY ALL ORDER BY 2 DESC");
/// ```
///
/// Its statements reach only the tables that were added, and never a file. It borrows those tables,
/// and holds nothing that needs closing. Closing a table closes the cursors that read it.
public final class Catalog {
  private final CatalogSource tables;

  Catalog(CatalogSource tables) {
    this.tables = tables;
  }

  /// Lets statements read `table` by this name, and returns this catalog.
  ///
  /// @throws IllegalArgumentException if the name is taken, or the table belongs to another engine
  public Catalog add(String name, Table table) {
    tables.add(name, table.open.source());
    return this;
  }

  /// As [#add(String, Table)]. Statements follow each swap. An execution sees one version, however
  /// often its statement names the table.
  public Catalog add(String name, TableRef table) {
    tables.add(name, table.source());
    return this;
  }

  /// As [#add(String, Table)]. An execution sees the commits that had returned when it started,
  /// however often its statement names the table.
  public Catalog add(String name, LiveTable table) {
    tables.add(name, table.open.source());
    return this;
  }

  /// The names of its tables, in the order added.
  public List<String> names() {
    return tables.names();
  }

  /// The columns that one of its tables has now.
  ///
  /// @throws IllegalArgumentException unless this is exactly one of its [#names]
  public Schema schema(String name) {
    return tables.table(name).columns();
  }

  /// Checks names and types, and plans one query. Reads no data. Its parameters are numbered from
  /// 0, in the order written.
  ///
  /// @throws dev.eddy.error.BadQueryException for a syntax error, an unknown name, a type mismatch,
  ///   or SQL that Eddy lacks
  /// @throws dev.eddy.error.UnsupportedException if a column used has a type or layout that Eddy
  ///   cannot read
  public Query prepare(String sql) {
    return new Query(tables.prepare(sql));
  }

  /// As [#prepare(String)], for rows as records of `type`.
  ///
  /// @throws dev.eddy.error.BadQueryException also if a component has no column, or cannot hold its
  ///   column's type
  public <R> RecordQuery<R> prepare(String sql, Class<R> type) {
    return new RecordQuery<>(prepare(sql), type);
  }
}
