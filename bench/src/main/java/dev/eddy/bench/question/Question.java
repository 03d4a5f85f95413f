package dev.eddy.bench.question;

import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.Subject;
import java.util.List;

/// A query whose clauses Eddy and DuckDB both get as the same text.
///
/// @param filter empty for none
/// @param limit 0 for none
public record Question(
    String name,
    Subject subject,
    List<String> columns,
    String filter,
    List<String> groups,
    List<String> order,
    int limit)
    implements Workload {
  /// A double counts as the nearest integer to this multiple of it, which SQL can compute too.
  static final int DOUBLE_SCALE = 64;

  static Question select(String name, Subject subject, List<String> columns) {
    return new Question(name, subject, columns, "", List.of(), List.of(), 0);
  }

  Question where(String condition) {
    return new Question(name, subject, columns, condition, groups, order, limit);
  }

  Question groupBy(List<String> keys) {
    return new Question(name, subject, columns, filter, keys, order, limit);
  }

  Question orderBy(List<String> keys) {
    return new Question(name, subject, columns, filter, groups, keys, limit);
  }

  Question limit(int rows) {
    return new Question(name, subject, columns, filter, groups, order, rows);
  }

  Select on(Table table) {
    Select select =
        table
            .select(columns.toArray(String[]::new))
            .groupBy(groups.toArray(String[]::new))
            .orderBy(order.toArray(String[]::new));
    select = filter.isEmpty() ? select : select.where(filter);
    return limit == 0 ? select : select.limit(limit);
  }

  /// On DuckDB's table.
  String sql() {
    return "SELECT "
        + String.join(", ", columns)
        + " FROM t"
        + (filter.isEmpty() ? "" : " WHERE " + filter)
        + (groups.isEmpty() ? "" : " GROUP BY " + String.join(", ", groups))
        + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order))
        + (limit == 0 ? "" : " LIMIT " + limit);
  }

  @Override
  public String toString() {
    return name;
  }
}
