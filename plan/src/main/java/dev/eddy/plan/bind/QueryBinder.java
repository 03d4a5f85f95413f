package dev.eddy.plan.bind;

import dev.eddy.memory.Limits;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.optimize.Optimizer;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.QuerySyntax;
import dev.eddy.plan.syntax.Statement;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds queries where some tables, named queries and outer rows are in sight. Immutable, though
/// its context is not.
public final class QueryBinder {
  /// A query of a WITH.
  ///
  /// @param number that of its shared relation
  /// @param earlier the one that was in sight before it
  private record Named(String name, List<String> columns, int number, @Nullable Named earlier) {}

  final BindContext context;
  final @Nullable OuterRow outer;
  private final Tables tables;
  private final PlanDepth depth;
  private final @Nullable Named named;

  private QueryBinder(
      BindContext context,
      Tables tables,
      PlanDepth depth,
      @Nullable Named named,
      @Nullable OuterRow outer) {
    this.context = context;
    this.tables = tables;
    this.depth = depth;
    this.named = named;
    this.outer = outer;
  }

  static QueryBinder of(Tables tables, Limits limits) {
    BindContext context = new BindContext();
    return new QueryBinder(context, tables, new PlanDepth(context.shared, limits), null, null);
  }

  /// Binds and optimizes a statement.
  ///
  /// @throws BadQueryException for an unknown name, a type mismatch, or SQL that Eddy lacks
  public static LogicalPlan plan(Statement statement, Tables tables, Limits limits) {
    QueryBinder binder = of(tables, limits);
    binder.context.coercion.expectParameters(statement.parameterCount());
    return binder.optimize(binder.bind(statement.query()), statement.sql());
  }

  LogicalPlan optimize(BoundQuery query, String sql) {
    LinkedHashMap<Integer, Relation> shared = new LinkedHashMap<>();
    Relation root =
        new Optimizer(context.ids, context.shared, tables::statistics)
            .optimize(query.relation(), shared);
    Fields schema =
        new Fields(query.names(), query.relation().columns().stream().map(Term::type).toList());
    return new LogicalPlan(root, shared, schema, context.coercion.parameters(), sql);
  }

  /// For a subquery of `row`.
  QueryBinder within(OuterRow row) {
    return new QueryBinder(context, tables, depth, named, row);
  }

  PlanDepth depth() {
    return depth;
  }

  BoundQuery bind(QuerySyntax query) {
    BoundQuery bound =
        switch (query) {
          case QuerySyntax.Select select ->
              new SelectBinder(this, select).bind(List.of(), null, null).plan(context);
          case QuerySyntax.Ordered ordered -> ordered(ordered);
          case QuerySyntax.With with -> with(with);
          case QuerySyntax.Values values -> new SetBinder(this).values(values);
          case QuerySyntax.SetOperation operation -> new SetBinder(this).combine(operation);
        };
    depth.check(bound.relation());
    return bound;
  }

  private BoundQuery ordered(QuerySyntax.Ordered ordered) {
    QuerySyntax.Select select =
        ordered.query() instanceof QuerySyntax.Select own
            ? own
            : QuerySyntax.Select.all(
                new FromSyntax.Derived(ordered.query(), FromSyntax.Alias.NONE, null));
    return new SelectBinder(this, select)
        .bind(ordered.orderBy(), ordered.limit(), ordered.offset())
        .plan(context);
  }

  private BoundQuery with(QuerySyntax.With with) {
    QueryBinder binder = this;
    Set<String> seen = new HashSet<>();
    for (QuerySyntax.Cte cte : with.ctes()) {
      if (!seen.add(cte.name())) {
        throw cte.place().error("WITH names " + Sql.quoted(cte.name()) + " twice");
      }
      BoundQuery body = binder.bind(cte.query());
      List<String> columns = BoundQuery.renamed(body.names(), cte.columns(), cte.place());
      Named added =
          new Named(cte.name(), columns, context.shared.add(body.relation()), binder.named);
      binder = new QueryBinder(context, tables, depth, added, outer);
    }
    return binder.bind(with.query());
  }

  /// The rows of the named query that a FROM clause means; null if it means none.
  @Nullable BoundQuery findNamed(FromSyntax.Named table) {
    Named alike = null;
    for (Named at = named; at != null && !table.isPath(); at = at.earlier) {
      if (at.name.equals(table.name())
          || (alike == null && at.name.equalsIgnoreCase(table.name()))) {
        alike = at;
        if (at.name.equals(table.name())) {
          break;
        }
      }
    }
    return alike == null ? null : new BoundQuery(context.shared.scan(alike.number), alike.columns);
  }

  Tables.Table findTable(FromSyntax.Named table) {
    List<String> names = new ArrayList<>(tables.names());
    int index = table.isPath() ? names.indexOf(table.name()) : Names.indexOf(names, table.name());
    if (index >= 0) {
      return tables.open(names.get(index));
    }
    if (table.isPath()) {
      throw Names.error(
          table.place(),
          "a catalog's SQL cannot read files. Open the table, and add it to the catalog");
    }
    for (Named at = named; at != null; at = at.earlier) {
      names.add(at.name);
    }
    throw Names.error(
        table.place(),
        "unknown table " + Sql.quoted(table.name()) + Names.advice(table.name(), names, "tables"));
  }
}
