package dev.eddy.jdbc;

import dev.eddy.Catalog;
import dev.eddy.Eddy;
import dev.eddy.data.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The tables of an application's own catalog, which it borrows.
record CatalogDatabase(Catalog catalog) implements Database {
  @Override
  public Map<String, Supplier<Schema>> tables() {
    Map<String, Supplier<Schema>> tables = new HashMap<>();
    catalog.names().forEach(name -> tables.put(name, () -> catalog.schema(name)));
    return tables;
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
