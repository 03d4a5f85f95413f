package dev.eddy.jdbc;

import dev.eddy.Catalog;
import dev.eddy.Eddy;
import dev.eddy.data.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The tables of an application's own catalog, which it borrows.
record CatalogDatabase(Catalog catalog) implements Database {
  @Override
  public List<String> tableNames() {
    return catalog.names();
  }

  @Override
  public Schema schema(String table) {
    return catalog.schema(table);
  }

  @Override
  public Plan prepare(String sql) {
    return new Plan(sql, catalog.prepare(sql), List.of());
  }

  @Override
  public @Nullable Eddy engine() {
    return null;
  }

  @Override
  public void release() {}
}
