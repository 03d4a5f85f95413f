package dev.eddy.bench.data;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/// Generated tables that are queried together. Eddy writes them all.
public enum Database {
  /// TPC-H's eight.
  TPCH(TpchTable.getTables().stream().map(TpchTable::getTableName).toList()),
  /// See [Market].
  MARKET(List.of("trades", "quotes")),
  /// See [Customers]. Each has an index on `id`.
  CUSTOMERS(List.of("users", "accounts"));

  @SuppressWarnings("ImmutableEnumChecker") // It is an immutable list.
  public final List<String> tables;

  Database(List<String> tables) {
    this.tables = tables;
  }

  public boolean isIndexed() {
    return this == CUSTOMERS;
  }

  void write(String table, double scale, Path file) {
    try (Eddy eddy = Eddy.create()) {
      Function<Schema, TableWriter> writers = schema -> eddy.write(file, schema).open();
      switch (this) {
        case TPCH -> Tpch.write(TpchTable.getTable(table), scale, writers);
        case MARKET -> Market.write(table.equals("trades"), scale, writers);
        case CUSTOMERS -> Customers.write(table.equals("users"), scale, writers);
      }
    }
  }
}
