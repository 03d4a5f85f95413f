package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A stored table. It gives ids only to the columns and fields that are named, so that only those
/// are read.
final class TableSource extends Source {
  private final Tables.Table table;
  private final ColumnIds ids;
  private final Map<ColumnPath, Term.Column> named = new LinkedHashMap<>();

  /// @param names what the query calls its columns
  TableSource(@Nullable String name, List<String> names, Tables.Table table, ColumnIds ids) {
    super(
        name,
        names.equals(table.columns().names())
            ? table.columns()
            : new Fields(names, table.columns().types()));
    this.table = table;
    this.ids = ids;
  }

  @Override
  Term read(int column, List<String> fields, Syntax at) {
    if (fields.isEmpty()) {
      return column(ColumnPath.of(table.columns(), column));
    }
    List<String> path = new ArrayList<>(fields);
    path.addFirst(table.columns().name(column));
    return column(new ColumnPath(path, 0));
  }

  /// The same column for each use of a path that the table has.
  ///
  /// @throws UnsupportedException if Eddy cannot read its type
  Term.Column column(ColumnPath path) {
    return named.computeIfAbsent(
        path,
        _ -> {
          Type type = requireNonNull(path.typeIn(table.columns()));
          Names.requireSupported(path, type);
          return ids.stored(path, type);
        });
  }

  /// Every row of the columns named so far.
  Relation.Scan scan() {
    Map<Term.Column, ColumnPath> sources = new LinkedHashMap<>();
    named.forEach((path, column) -> sources.put(column, path));
    return Relation.Scan.of(table.number(), sources, false);
  }
}
