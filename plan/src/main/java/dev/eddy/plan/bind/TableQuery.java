package dev.eddy.plan.bind;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.SelectClauses.Clause;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.QuerySyntax;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads the clauses of a query of one table, which are given one by one, as a SELECT. It is used
/// once.
public final class TableQuery {
  private final Fields schema;
  private final SelectClauses clauses;
  private final Set<String> aliases = new HashSet<>();

  private TableQuery(Fields schema, SelectClauses clauses) {
    this.schema = schema;
    this.clauses = clauses;
  }

  /// @throws BadQueryException for a syntax error, an unknown column or a type mismatch
  public static LogicalPlan plan(
      SelectClauses clauses, Fields schema, boolean hasRowOrder, Limits limits) {
    if (clauses.reversed() && !hasRowOrder) {
      throw new BadQueryException(
          "a live table has no row order to reverse. Use ORDER BY with DESC, or query a snapshot");
    }
    QueryBinder queries = QueryBinder.of(Tables.NONE, limits);
    queries.context.lacksRowOrder = !hasRowOrder;
    return new TableQuery(schema, clauses).plan(queries);
  }

  /// The column, or field of a struct, that `name` means.
  public static ColumnPath column(String name, Fields schema) {
    QueryBinder queries = QueryBinder.of(Tables.NONE, Limits.DEFAULT);
    TableSource table = source(schema, queries);
    Syntax node = Syntax.of(parse(name, schema));
    Term value =
        new Binder(queries, new Scope(queries.context.coercion, table), Map.of()).value(node);
    ColumnPath path = value instanceof Term.Column column ? table.scan().source(column) : null;
    if (path == null || path.equals(ColumnPath.ROW_INDEX)) {
      throw node.error("expected the name of a column");
    }
    return path;
  }

  /// @throws UnsupportedException if Eddy cannot read one of them
  public static List<ColumnPath> allColumns(Fields schema) {
    List<ColumnPath> paths = new ArrayList<>();
    for (int i = 0; i < schema.size(); i++) {
      paths.add(ColumnPath.of(schema, i));
      Names.requireSupported(paths.getLast(), schema.type(i));
    }
    return paths;
  }

  static TableSource source(Fields schema, QueryBinder queries) {
    return new TableSource(null, schema.names(), new Tables.Table(0, schema), queries.context.ids);
  }

  /// Parses SQL, except that text which is exactly a column's name means that column.
  public static Expr parse(String text, Fields schema) {
    return schema.indexOf(text) >= 0 ? Expr.column(text) : Expr.parse(text);
  }

  private LogicalPlan plan(QueryBinder queries) {
    List<Syntax> items = each(Clause.SELECT, this::parse);
    for (Syntax item : items) {
      if (item instanceof Syntax.Alias alias) {
        aliases.add(alias.name());
      }
    }
    QuerySyntax.Select select =
        new QuerySyntax.Select(
            null,
            items.isEmpty() ? List.of(new Syntax.Star(null)) : items,
            null,
            each(Clause.WHERE, this::parse),
            QuerySyntax.GroupBy.of(each(Clause.GROUP_BY, this::parseAmongOutputs)),
            each(Clause.HAVING, this::parseAmongOutputs),
            Map.of(),
            List.of());
    TableSource table = source(schema, queries);
    FromBinder.Bound from =
        new FromBinder.Bound(
            new Scope(queries.context.coercion, table),
            () -> Relation.Scan.of(0, table.scan().sources(), clauses.reversed()));
    BoundSelect bound =
        new SelectBinder(queries, select, from)
            .bind(
                each(Clause.ORDER_BY, this::parseSortKey), only(Clause.LIMIT), only(Clause.OFFSET));
    if (clauses.reversed() && (bound.grouping() != null || !bound.order().isEmpty())) {
      throw new BadQueryException(
          "reverse() turns the table's own order round, so its query cannot aggregate or sort. Use ORDER BY with DESC");
    }
    return queries.optimize(bound.plan(queries.context), bound.sql(clauses.reversed()));
  }

  private List<Syntax> each(Clause clause, Function<SelectItem, Syntax> parser) {
    return clauses.get(clause).stream().map(parser).toList();
  }

  private @Nullable Syntax only(Clause clause) {
    return clauses.get(clause).isEmpty() ? null : parse(clauses.get(clause).getFirst());
  }

  private Syntax parse(SelectItem item) {
    return Syntax.of(
        item instanceof SelectItem.Text text
            ? parse(text.sql(), schema)
            : ((SelectItem.Built) item).expression());
  }

  private Syntax parseAmongOutputs(SelectItem item) {
    return item instanceof SelectItem.Text(String text) && isName(text)
        ? Syntax.of(Expr.column(text))
        : parse(item);
  }

  private Syntax parseSortKey(SelectItem item) {
    if (item instanceof SelectItem.Text(String text) && !isName(text) && text.indexOf(' ') >= 0) {
      String name = text.substring(0, text.lastIndexOf(' '));
      String direction = text.substring(name.length() + 1).toUpperCase(Locale.ROOT);
      if (isName(name) && (direction.equals("ASC") || direction.equals("DESC"))) {
        return new Syntax.Order(
            direction.equals("DESC"), false, Syntax.of(Expr.column(name)), null);
      }
    }
    return parseAmongOutputs(item);
  }

  /// Whether text is exactly the name of a column, or an alias.
  private boolean isName(String text) {
    return aliases.contains(text) || schema.indexOf(text) >= 0;
  }
}
