package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.TypeAdvice;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.bind.StatementBinder;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A query being described. Immutable, and shared by threads: each method returns a new
/// description.
///
/// Whatever the order of the calls, rows are filtered, then grouped, then sorted, then limited.
public final class Select {
  /// The table or reference that a query is prepared on.
  interface Source {
    Query prepare(Statement statement, Term.@Nullable Column key);
  }

  private final Fields fields;
  private final TypeAdvice advice;
  private final Limits limits;
  private final Source source;

  // Each element is SQL text or an Expr. Text is parsed late, since it may be a column's name.
  private final List<Object> columns;
  private final List<Object> filters;
  private final List<Object> groupKeys;
  private final List<Object> sortKeys;
  private final Access access;

  /// Which rows are visited, in what order, and how many.
  private record Access(@Nullable String lookupKey, boolean reversed, long limit) {}

  Select(Table table, Source source, List<?> columns) {
    limits = table.engine.limits;
    fields = table.fields;
    advice = table.advice;
    this.source = source;
    this.columns = List.copyOf(columns);
    filters = List.of();
    groupKeys = List.of();
    sortKeys = List.of();
    access = new Access(null, false, Long.MAX_VALUE);
  }

  private Select(
      Select base,
      List<Object> filters,
      List<Object> groupKeys,
      List<Object> sortKeys,
      Access access) {
    fields = base.fields;
    advice = base.advice;
    limits = base.limits;
    source = base.source;
    columns = base.columns;
    this.filters = filters;
    this.groupKeys = groupKeys;
    this.sortKeys = sortKeys;
    this.access = access;
  }

  /// Keeps the rows for which a SQL condition is true, as well as any given before.
  public Select where(String condition) {
    return filter(condition);
  }

  /// Keeps the rows for which a condition is true, as well as any given before.
  public Select where(Expr condition) {
    return filter(condition);
  }

  private Select filter(Object condition) {
    return new Select(this, joined(filters, List.of(condition)), groupKeys, sortKeys, access);
  }

  /// Yields one row for each distinct value of these keys and of any given before. A key is a SQL
  /// expression, or a selected column's alias or position, counted from 1.
  public Select groupBy(String... keys) {
    return group(List.of(keys));
  }

  /// As [#groupBy(String...)].
  public Select groupBy(Expr... keys) {
    return group(List.of(keys));
  }

  private Select group(List<?> keys) {
    return new Select(this, filters, joined(groupKeys, keys), sortKeys, access);
  }

  /// Sorts by these keys, after any given before. Each is written as for [#groupBy(String...)], and
  /// may end in `ASC` or `DESC`. The sort is stable, and nulls come last.
  public Select orderBy(String... keys) {
    return order(List.of(keys));
  }

  /// As [#orderBy(String...)], with [Expr#descending] for `DESC`.
  public Select orderBy(Expr... keys) {
    return order(List.of(keys));
  }

  private Select order(List<?> keys) {
    return new Select(this, filters, groupKeys, joined(sortKeys, keys), access);
  }

  private static List<Object> joined(List<Object> earlier, List<?> later) {
    List<Object> all = new ArrayList<>(earlier);
    all.addAll(later);
    return List.copyOf(all);
  }

  /// Ends each execution after this many rows.
  public Select limit(long rows) {
    if (rows < 0) {
      throw new IllegalArgumentException("the limit cannot be negative: " + rows);
    }
    return with(new Access(access.lookupKey(), access.reversed(), rows));
  }

  /// Yields the table's rows from last to first, within batches too. With a [#limit] it reads only
  /// the tail. Such a query cannot aggregate or sort.
  public Select reverse() {
    return with(new Access(access.lookupKey(), true, access.limit()));
  }

  /// Has each execution yield one row for each of its cursor's keys, in their order, through the
  /// [Table#index] on `column`. Such a query cannot aggregate, sort or be reversed.
  public Select lookup(String column) {
    return with(new Access(requireNonNull(column), access.reversed(), access.limit()));
  }

  private Select with(Access changed) {
    return new Select(this, filters, groupKeys, sortKeys, changed);
  }

  /// Checks names and types, and plans the query. Reads no data.
  ///
  /// @throws BadQueryException for a syntax error, an unknown column, a type mismatch or a missing
  ///   index
  /// @throws UnsupportedException if a column used has a type or layout that Eddy cannot read
  public Query prepare() {
    Statement statement = bind();
    String key = access.lookupKey();
    return source.prepare(statement, key == null ? null : new StatementBinder(fields).column(key));
  }

  private Statement bind() {
    try {
      return new StatementBinder(fields, limits)
          .select(columns)
          .where(filters)
          .groupBy(groupKeys)
          .orderBy(sortKeys)
          .finish(access.reversed(), access.limit());
    } catch (BadQueryException e) {
      String message = String.valueOf(e.getMessage());
      String advised = message.startsWith("type mismatch") ? advice.addTo(message) : message;
      throw advised.equals(message) ? e : new BadQueryException(advised, e);
    }
  }
}
