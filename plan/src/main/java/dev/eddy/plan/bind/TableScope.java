package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/// The columns of one table that a query has named, each with its id. One thread at a time.
public final class TableScope {
  private final Fields schema;
  private final ColumnIds ids;
  private final Map<ColumnPath, Term.Column> named = new LinkedHashMap<>();

  TableScope(Fields schema, ColumnIds ids) {
    this.schema = schema;
    this.ids = ids;
  }

  /// The same column for each use of a path that the table has.
  ///
  /// @throws UnsupportedException if Eddy cannot read its type
  Term.Column column(ColumnPath path) {
    return named.computeIfAbsent(
        path,
        _ -> {
          Type type = requireNonNull(path.typeIn(schema));
          Names.requireSupported(path, type);
          return ids.stored(path, type);
        });
  }

  /// Where each column named so far lies in the table, in the order first named.
  public Map<Term.Column, ColumnPath> sources() {
    Map<Term.Column, ColumnPath> sources = new LinkedHashMap<>();
    named.forEach((path, column) -> sources.put(column, path));
    return Collections.unmodifiableMap(sources);
  }
}
