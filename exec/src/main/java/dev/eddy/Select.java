package dev.eddy;

import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.engine.QuerySource;
import dev.eddy.exec.object.RecordShape;
import dev.eddy.expr.Expr;
import dev.eddy.plan.bind.SelectClauses;
import dev.eddy.plan.bind.SelectClauses.Clause;
import dev.eddy.plan.bind.SelectItem;
import java.util.List;
import java.util.stream.IntStream;

/// A query being described. Immutable, and shared by threads: each method returns a new
/// description.
///
/// Whatever the order of the calls, rows are filtered and then grouped, groups are filtered, and
/// what is left is sorted, skipped and limited.
public final class Select {
  private final QuerySource source;
  private final SelectClauses clauses;

  /// Empty unless it is a lookup.
  private final List<String> lookupKey;

  Select(QuerySource source, List<SelectItem> columns) {
    this(source, SelectClauses.of(columns), List.of());
  }

  private Select(QuerySource source, SelectClauses clauses, List<String> lookupKey) {
    this.source = source;
    this.clauses = clauses;
    this.lookupKey = lookupKey;
  }

  private Select adding(Clause clause, List<SelectItem> items) {
    return new Select(source, clauses.adding(clause, items), lookupKey);
  }

  private Select with(Clause clause, List<SelectItem> items) {
    return new Select(source, clauses.with(clause, items), lookupKey);
  }

  /// Keeps the rows for which a SQL condition is true, as well as any given before.
  public Select where(String condition) {
    return adding(Clause.WHERE, SelectItem.of(condition));
  }

  /// Keeps the rows for which a condition is true, as well as any given before.
  public Select where(Expr condition) {
    return adding(Clause.WHERE, SelectItem.of(condition));
  }

  /// Yields one row for each distinct value of these keys and of any given before. A key is a SQL
  /// expression, or a selected column's alias or position, counted from 1.
  public Select groupBy(String... keys) {
    return adding(Clause.GROUP_BY, SelectItem.of(keys));
  }

  /// As [#groupBy(String...)].
  public Select groupBy(Expr... keys) {
    return adding(Clause.GROUP_BY, SelectItem.of(keys));
  }

  /// Keeps the groups for which a SQL condition is true, as well as any given before. It may use
  /// aggregates, group keys and the aliases of selected columns. Without [#groupBy], all rows make
  /// one group.
  public Select having(String condition) {
    return adding(Clause.HAVING, SelectItem.of(condition));
  }

  /// As [#having(String)].
  public Select having(Expr condition) {
    return adding(Clause.HAVING, SelectItem.of(condition));
  }

  /// Sorts by these keys, after any given before. Each is written as for [#groupBy(String...)], and
  /// may end in `ASC` or `DESC`. The sort is stable, and nulls come last.
  public Select orderBy(String... keys) {
    return adding(Clause.ORDER_BY, SelectItem.of(keys));
  }

  /// As [#orderBy(String...)], with [Expr#descending] for `DESC`.
  public Select orderBy(Expr... keys) {
    return adding(Clause.ORDER_BY, SelectItem.of(keys));
  }

  /// Ends each execution after this many rows.
  public Select limit(long rows) {
    checkCount(rows, "limit");
    return rows == Long.MAX_VALUE ? with(Clause.LIMIT, List.of()) : limit(Expr.literal(rows));
  }

  /// As [#limit(long)], for an integer in SQL that reads no column, such as `?`. If it is null
  /// there is no limit, and if it is negative, executing throws [BadQueryException].
  public Select limit(String rows) {
    return with(Clause.LIMIT, SelectItem.of(rows));
  }

  /// As [#limit(String)].
  public Select limit(Expr rows) {
    return with(Clause.LIMIT, SelectItem.of(rows));
  }

  /// Leaves out this many rows at the start of each result. They do not count towards a limit.
  public Select offset(long rows) {
    checkCount(rows, "offset");
    return offset(Expr.literal(rows));
  }

  /// As [#offset(long)], written as for [#limit(String)].
  public Select offset(String rows) {
    return with(Clause.OFFSET, SelectItem.of(rows));
  }

  /// As [#offset(String)].
  public Select offset(Expr rows) {
    return with(Clause.OFFSET, SelectItem.of(rows));
  }

  private static void checkCount(long rows, String name) {
    if (rows < 0) {
      throw new IllegalArgumentException("the " + name + " cannot be negative: " + rows);
    }
  }

  /// Yields the table's rows from last to first, within batches too. With a [#limit] it reads only
  /// the tail. Such a query cannot aggregate or sort.
  public Select reverse() {
    return new Select(source, clauses.reverse(), lookupKey);
  }

  /// Has each execution read one row for each of its cursor's keys, in their order, through the
  /// [Table#index] on `column`. The row of a missing key is all nulls, so the columns of the result
  /// are nullable. The query may instead aggregate or sort the rows that are found. It cannot be
  /// reversed.
  public Select lookup(String column) {
    return lookup(column, new String[0]);
  }

  /// As [#lookup(String)], for a key of several columns, in the order that the index has them.
  public Select lookup(String column, String... more) {
    return new Select(source, clauses, Table.listOf(column, more));
  }

  /// Checks names and types, and plans the query. Reads no data.
  ///
  /// @throws BadQueryException for a syntax error, an unknown column, a type mismatch or a missing
  ///   index
  /// @throws dev.eddy.error.UnsupportedException if a column used has a type or layout that Eddy
  ///   cannot read
  public Query prepare() {
    return new Query(source.prepare(clauses, lookupKey));
  }

  /// As [#prepare()], for rows as records of `type`. If no columns were selected, it reads only
  /// those that the record has.
  ///
  /// @throws BadQueryException also if a component has no column, or cannot hold its column's type
  public <R> RecordQuery<R> prepare(Class<R> type) {
    if (!type.isRecord() || !clauses.get(Clause.SELECT).isEmpty() || clauses.mayUsePositions()) {
      return new RecordQuery<>(prepare(), type);
    }
    Schema all = source.columns();
    String[] used =
        IntStream.of(RecordShape.of(type).match(all, BadQueryException::new))
            .distinct()
            .mapToObj(all::name)
            .toArray(String[]::new);
    return new RecordQuery<>(with(Clause.SELECT, SelectItem.of(used)).prepare(), type);
  }
}
