package dev.eddy.bench.scan;

import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.LineitemFile;
import dev.eddy.bench.data.Subject;
import dev.eddy.bench.data.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A query that several engines can run.
///
/// @param keys those that an aggregate is grouped and sorted by
/// @param cell null for `lineitem`
public record Scan(
    String name,
    Use use,
    List<String> columns,
    List<Condition> filter,
    List<String> keys,
    @Nullable Cell cell)
    implements Workload {
  /// What becomes of the columns.
  public enum Use {
    /// Each is summed.
    VALUES,
    /// The two are multiplied, and their products summed.
    PRODUCTS,
    /// They are aggregates, which the engine computes.
    AGGREGATES
  }

  /// A variant of the shipments, and the rows in each of Eddy's splits: 0 to follow its layout.
  public record Cell(Variant variant, int splitRows) {}

  public Scan(String name, Use use, List<String> columns, Condition... filter) {
    this(name, use, columns, List.of(filter), List.of(), null);
  }

  public Path file(DataFolder data) throws IOException, SQLException {
    return cell == null ? data.vortex(Subject.LINEITEM) : data.vortex(cell.variant);
  }

  boolean isInMemory() {
    return cell != null && cell.variant.isInMemory();
  }

  Select on(Table table) {
    Select select = table.select(columns.toArray(String[]::new));
    for (Condition condition : filter) {
      select = select.where(condition.sql());
    }
    return select.groupBy(keys.toArray(String[]::new)).orderBy(keys.toArray(String[]::new));
  }

  /// For a scan of aggregates.
  public List<String> commandLine(String eddy, Path file) {
    List<String> words = new ArrayList<>(List.of(eddy, "query", file.toString()));
    columns.forEach(column -> words.add("--select=" + column));
    filter.forEach(condition -> words.add("--where=" + condition.sql()));
    keys.forEach(key -> words.addAll(List.of("--group-by=" + key, "--order-by=" + key)));
    return words;
  }

  /// For DuckDB, which is spared handing over rows: unless they are aggregates, it sums them
  /// itself. See [DuckDb#addSums].
  public String sql(String table) {
    String items =
        switch (use) {
          case AGGREGATES -> String.join(", ", columns);
          case PRODUCTS -> "count(*), sum(" + String.join(" * ", columns) + ")";
          case VALUES ->
              columns.stream().map(Scan::sum).collect(Collectors.joining(", ", "count(*), ", ""));
        };
    String where = filter.stream().map(Condition::sql).collect(Collectors.joining(" AND "));
    String groups = String.join(", ", keys);
    return "SELECT "
        + items
        + " FROM "
        + table
        + (where.isEmpty() ? "" : " WHERE " + where)
        + (groups.isEmpty() ? "" : " GROUP BY " + groups + " ORDER BY " + groups);
  }

  private static String sum(String column) {
    if (LineitemFile.isText(column)) {
      return "sum(strlen(%s) * 256 + ascii(%s))".formatted(column, column);
    }
    return "sum(" + column + (column.endsWith("date") ? " - DATE '1970-01-01')" : ")");
  }

  @Override
  public String toString() {
    return name;
  }
}
