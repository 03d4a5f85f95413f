package dev.eddy.plan.bind;

import dev.eddy.memory.text.Sql;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.FromSyntax.JoinType;
import dev.eddy.plan.syntax.Place;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Binds one FROM clause.
final class FromBinder {
  /// @param rows plans it. That waits until every name has been bound, since only the columns that
  ///   are named are read
  record Bound(Scope scope, Supplier<Relation> rows) {}

  private final QueryBinder queries;
  private final BindContext context;
  private int joins;

  FromBinder(QueryBinder queries) {
    this.queries = queries;
    context = queries.context;
  }

  Bound bind(@Nullable FromSyntax from) {
    return from == null
        ? new Bound(new Scope(context.coercion), Relation.Values::oneRow)
        : bind(from, queries);
  }

  private Bound bind(FromSyntax from, QueryBinder binder) {
    return switch (from) {
      case FromSyntax.Named table -> named(table, binder);
      case FromSyntax.Derived derived ->
          derived(
              binder.bind(derived.query()),
              derived.alias().name(),
              derived.alias(),
              derived.place());
      case FromSyntax.Unnest unnest -> unnest(bind(null), unnest, null, binder);
      case FromSyntax.Join join -> join(join, binder);
    };
  }

  private Bound named(FromSyntax.Named table, QueryBinder binder) {
    FromSyntax.Alias alias = table.alias();
    String own = table.isPath() ? table.name().replaceAll("(?s).*[/\\\\]|\\..*", "") : table.name();
    String name = alias.name() != null ? alias.name() : own.isEmpty() ? null : own;
    BoundQuery query = binder.findNamed(table);
    if (query != null) {
      return derived(query, name, alias, table.place());
    }
    Tables.Table found = binder.findTable(table);
    List<String> names =
        BoundQuery.renamed(found.columns().names(), alias.columns(), table.place());
    context.lacksRowOrder |= !found.hasRowOrder();
    TableSource source = new TableSource(name, names, found, context.ids);
    return new Bound(new Scope(context.coercion, source), source::scan);
  }

  private Bound derived(
      BoundQuery query, @Nullable String name, FromSyntax.Alias alias, @Nullable Place at) {
    List<String> names = BoundQuery.renamed(query.names(), alias.columns(), at);
    Relation rows = withColumnsApart(query.relation());
    return new Bound(
        new Scope(context.coercion, Source.of(name, names, rows.columns())), () -> rows);
  }

  /// Copies each column that comes twice, since a grouping set may have one and not the other.
  private Relation withColumnsApart(Relation rows) {
    Set<Integer> seen = new HashSet<>();
    List<Relation.Definition> copies = new ArrayList<>();
    List<Term.Column> columns = new ArrayList<>();
    for (Term.Column column : rows.columns()) {
      if (seen.add(column.id())) {
        columns.add(column);
      } else {
        copies.add(context.ids.copy(column));
        columns.add(copies.getLast().column());
      }
    }
    return copies.isEmpty() ? rows : new Relation.Project(rows, copies, columns);
  }

  /// @param join what joins it to `left`, unless it stands first
  private Bound unnest(
      Bound left, FromSyntax.Unnest unnest, FromSyntax.@Nullable Join join, QueryBinder binder) {
    boolean outer = join != null && join.type() == JoinType.LEFT;
    Term list =
        Binder.list(
            new Binder(binder, left.scope, Map.of()).perRow(unnest.list(), "FROM"), unnest.list());
    Term.Column element = context.ids.named("unnest", list.type().element().nullable());
    List<String> names =
        BoundQuery.renamed(List.of("unnest"), unnest.alias().columns(), unnest.place());
    Source source = Source.of(unnest.alias().name(), names, List.of(element));
    Scope scope = left.scope.with(new Scope(context.coercion, source), unnest.place());
    List<Term> on = join == null ? List.of() : conditions(join, scope, binder);
    if (join != null
        && ((join.type() != JoinType.INNER && !(outer && on.isEmpty()))
            || join.asOf()
            || join.natural()
            || !join.using().isEmpty())) {
      throw join.place().error("unnest joins with a comma, JOIN ... ON, or LEFT JOIN ... ON TRUE");
    }
    return new Bound(
        scope,
        () -> {
          RowPlanner rows = new RowPlanner(context, left.rows.get());
          Relation.Definition elements = new Relation.Definition(element, rows.column(list));
          rows.set(new Relation.Unnest(rows.relation(), List.of(elements), outer));
          return rows.filter(on).relation();
        });
  }

  private List<Term> conditions(FromSyntax.Join join, Scope scope, QueryBinder binder) {
    Syntax on = join.on();
    return on == null ? List.of() : new Binder(binder, scope, Map.of()).conjuncts(on);
  }

  private Bound join(FromSyntax.Join join, QueryBinder binder) {
    if (++joins > PlanDepth.MAX_JOINS) {
      throw PlanDepth.tooManyJoins(join.place());
    }
    Bound left = bind(join.left(), binder);
    if (join.right() instanceof FromSyntax.Unnest unnest) {
      return unnest(left, unnest, join, binder);
    }
    OuterRow lateral = OuterRow.lateral(context, left.scope, binder.outer);
    Bound right = bind(join.right(), binder.within(lateral));
    Scope both = left.scope.with(right.scope, join.place());
    List<Term> conditions = new ArrayList<>(conditions(join, both, binder));
    conditions.addAll(using(join, left.scope, right.scope, both));

    JoinType type = join.type();
    boolean isLateral = !lateral.parameters().isEmpty();
    if (isLateral && (type == JoinType.RIGHT || type == JoinType.FULL || join.asOf())) {
      throw join.place().error("the right side of this join cannot read the columns of the left");
    }
    if (type == JoinType.LEFT || type == JoinType.FULL) {
      right.scope.pad();
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      left.scope.pad();
    }
    JoinBuilder builder = new JoinBuilder(context, join, conditions, lateral);
    return new Bound(
        type == JoinType.SEMI || type == JoinType.ANTI ? left.scope : both,
        () -> builder.build(left.rows.get(), right.rows.get()));
  }

  /// The conditions of USING or NATURAL. It merges their columns in `both`.
  private List<Term> using(FromSyntax.Join join, Scope left, Scope right, Scope both) {
    Syntax at = new Syntax.Star(join.place());
    List<String> names = join.using();
    if (join.natural()) {
      names =
          left.slots().stream()
              .map(Scope.Slot::name)
              .filter(n -> right.slot(n, at) != null)
              .toList();
      if (names.isEmpty()) {
        throw at.error("the sides of this NATURAL JOIN have no column in common");
      }
    }
    List<Term> conditions = new ArrayList<>();
    for (String name : names) {
      Scope.Slot a = usedSlot(left, name, "left", at);
      Scope.Slot b = usedSlot(right, name, "right", at);
      boolean nearest = join.asOf() && conditions.size() == names.size() - 1;
      conditions.add(
          context.operations.compare(
              nearest ? Comparison.GE : Comparison.EQ,
              left.value(a, List.of(), at),
              right.value(b, List.of(), at),
              at));
      both.merge(a, b, join.type());
    }
    return conditions;
  }

  private static Scope.Slot usedSlot(Scope scope, String name, String side, Syntax at) {
    Scope.Slot slot = scope.slot(name, at);
    if (slot == null) {
      List<String> names = scope.slots().stream().map(Scope.Slot::name).toList();
      throw at.error(
          "the %s side has no column %s%s"
              .formatted(side, Sql.quoted(name), Names.advice(name, names, "columns")));
    }
    return slot;
  }
}
