package dev.eddy.exec.write;

import dev.eddy.error.BadQueryException;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.TableQuery;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The order and the indexes that a file is to have. It refuses a column that does not suit with
/// [IllegalArgumentException], and then changes nothing. One thread at a time.
public final class WriteKeys {
  private static final Pattern DIRECTED = Pattern.compile("(?is)(.*\\S)\\s+(ASC|DESC)\\s*");

  private final Fields schema;
  private final List<FileKeys.SortColumn> order = new ArrayList<>();
  private final Set<List<Integer>> indexes = new LinkedHashSet<>();

  private boolean presorted;

  public WriteKeys(Fields schema) {
    this.schema = schema;
  }

  /// For rows that will come in `order`, which the file only records.
  ///
  /// @param key the columns of its one index, if any
  public static WriteKeys presorted(
      Fields schema, List<FileKeys.SortColumn> order, List<Integer> key) {
    WriteKeys keys = new WriteKeys(schema);
    keys.presorted = true;
    keys.order.addAll(order);
    if (!key.isEmpty()) {
      keys.indexes.add(key);
    }
    return keys;
  }

  boolean needsSort() {
    return !order.isEmpty() && !presorted;
  }

  Fields schema() {
    return schema;
  }

  public List<FileKeys.SortColumn> order() {
    return List.copyOf(order);
  }

  public Set<List<Integer>> indexes() {
    return indexes;
  }

  public boolean isEmpty() {
    return order.isEmpty() && indexes.isEmpty();
  }

  /// @param keys each is a column's name, perhaps followed by `ASC` or `DESC`
  public void sortBy(List<String> keys) {
    if (order.size() + keys.size() > FileKeys.MAX_SORT_COLUMNS) {
      throw new IllegalArgumentException(
          "a file is sorted by at most " + FileKeys.MAX_SORT_COLUMNS + " columns");
    }
    order.addAll(keys.stream().map(this::sortColumn).toList());
  }

  private FileKeys.SortColumn sortColumn(String key) {
    Matcher directed = DIRECTED.matcher(key);
    boolean bare = schema.indexOf(key) >= 0 || !directed.matches();
    int column = column(bare ? key : directed.group(1));
    if (!FileKeys.SortColumn.supports(schema.type(column))) {
      throw new IllegalArgumentException(
          "cannot sort by %s, which is %s"
              .formatted(Sql.name(schema.name(column)), TypeNames.of(schema.type(column))));
    }
    return new FileKeys.SortColumn(column, !bare && directed.group(2).equalsIgnoreCase("DESC"));
  }

  public void index(List<String> names) {
    List<Integer> columns = names.stream().map(this::column).toList();
    String objection =
        KeyFormat.objection(
            columns.stream().map(column -> ColumnPath.of(schema, column)).toList(),
            columns.stream().map(schema::type).toList());
    if (objection == null && indexes.size() == FileKeys.MAX_INDEXES && !indexes.contains(columns)) {
      objection = "a file has at most " + FileKeys.MAX_INDEXES + " indexes";
    }
    if (objection != null) {
      throw new IllegalArgumentException(
          "cannot index " + String.join(", ", names) + ": " + objection);
    }
    indexes.add(columns);
  }

  public int column(String name) {
    ColumnPath path;
    try {
      path = TableQuery.column(name, schema);
    } catch (BadQueryException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    if (!path.isTopLevel()) {
      throw new IllegalArgumentException(
          path + " is a field, and a file is sorted and indexed by whole columns");
    }
    return path.columnIn(schema);
  }
}
