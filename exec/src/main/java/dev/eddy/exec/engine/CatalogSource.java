package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.Table;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.bind.QueryBinder;
import dev.eddy.plan.bind.Tables;
import dev.eddy.plan.syntax.Statement;
import dev.eddy.plan.syntax.StatementParser;
import dev.eddy.table.TableStatistics;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The named tables that statements are prepared on. Thread-safe.
public final class CatalogSource {
  private final Engine engine;

  /// Guarded by this.
  private final Map<String, QuerySource> tables = new LinkedHashMap<>();

  public CatalogSource(Engine engine) {
    this.engine = engine;
  }

  public synchronized void add(String name, QuerySource table) {
    table.checkOpen();
    if (table.engine != engine) {
      throw new IllegalArgumentException("the table belongs to another engine");
    }
    if (tables.putIfAbsent(requireNonNull(name), table) != null) {
      throw new IllegalArgumentException(
          "the catalog has a table named " + Sql.quoted(name) + " already");
    }
  }

  public synchronized List<String> names() {
    return List.copyOf(tables.keySet());
  }

  public synchronized QuerySource table(String name) {
    QuerySource table = tables.get(name);
    if (table == null) {
      throw new IllegalArgumentException("the catalog has no table named " + Sql.quoted(name));
    }
    return table;
  }

  /// Binds and plans a statement. Reads no data.
  public PreparedQuery prepare(String sql) {
    Statement statement = StatementParser.parse(sql);
    return Preparation.run(
        engine,
        used -> used.statement(QueryBinder.plan(statement, new Named(used), engine.limits)));
  }

  private final class Named implements Tables {
    private final Preparation used;

    Named(Preparation used) {
      this.used = used;
    }

    @Override
    public Collection<String> names() {
      return CatalogSource.this.names();
    }

    @Override
    public Table open(String name) {
      QuerySource source = table(name);
      int number = used.add(source);
      return new Table(number, used.parts(number).columns(), !source.isLive());
    }

    @Override
    public TableStatistics statistics(int number) {
      return used.parts(number).statistics();
    }
  }
}
