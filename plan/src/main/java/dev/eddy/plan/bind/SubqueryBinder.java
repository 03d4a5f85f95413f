package dev.eddy.plan.bind;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Logic;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds one subquery within an expression. Each form comes down to a scalar subquery, or to one or
/// more EXISTS. It is used once.
final class SubqueryBinder {
  private static final Term UNKNOWN = new Term.Literal(Type.BOOL.nullable(), null);

  private final BindContext context;
  private final OuterRow row;
  private final Syntax.Subquery node;
  private final Relation relation;

  /// @param names what names mean in the row around it
  SubqueryBinder(
      QueryBinder queries,
      Function<Syntax.Name, Binder.@Nullable Output> names,
      Syntax.Subquery node) {
    context = queries.context;
    row = OuterRow.around(context, names);
    this.node = node;
    relation = queries.within(row).bind(node.query()).relation();
  }

  Term scalar() {
    expectColumns(1);
    return defer(false, relation, relation.columns().getFirst().type().nullable());
  }

  Term exists() {
    return defer(true, relation, Type.BOOL);
  }

  private Term defer(boolean exists, Relation rows, Type type) {
    return context.defer(
        new BindContext.Subquery(exists, rows, row.parameters()),
        exists ? "EXISTS " + node : node,
        row.arguments(),
        type);
  }

  private void expectColumns(int count) {
    int found = relation.columns().size();
    if (found != count) {
      throw node.error("this subquery has %d columns, where %d is needed".formatted(found, count));
    }
  }

  /// True if the comparison holds with some row; else null if it is null with some row.
  ///
  /// @param values several only for an equality
  Term any(Comparison comparison, List<Term> values, Syntax at) {
    expectColumns(values.size());
    int number = context.shared.add(relation);
    List<Term> given = new ArrayList<>();
    for (Term value : values) {
      Term.Column column = relation.columns().get(given.size());
      given.add(context.coercion.adapt(value, column.type(), column, at));
    }
    Term matches = existsWhere(number, columns -> tests(comparison, given, columns, at, false));

    // Looking for nulls on each side apart spares comparing every row with every other.
    Function<List<Term.Column>, List<Term>> mayMatch =
        columns ->
            new ArrayList<>(
                given.size() == 1 ? List.of() : tests(comparison, given, columns, at, true));
    List<Term> doubts = new ArrayList<>();
    if (relation.columns().stream().anyMatch(context::mayBeNull)) {
      doubts.add(
          existsWhere(
              number,
              columns ->
                  Stream.concat(Stream.of(anyNull(columns)), mayMatch.apply(columns).stream())
                      .toList()));
    }
    if (given.stream().anyMatch(context::mayBeNull)) {
      doubts.add(Logic.and(List.of(anyNull(given), existsWhere(number, mayMatch))));
    }
    return doubts.isEmpty()
        ? matches
        : Logic.or(List.of(matches, Logic.and(List.of(Logic.or(doubts), UNKNOWN))));
  }

  private Term existsWhere(int number, Function<List<Term.Column>, List<Term>> conditions) {
    Relation rows = context.shared.scan(number);
    return defer(true, Relation.Filter.of(rows, conditions.apply(rows.columns())), Type.BOOL);
  }

  /// @param orNull whether a comparison that is null passes too
  private List<Term> tests(
      Comparison comparison,
      List<Term> values,
      List<Term.Column> columns,
      Syntax at,
      boolean orNull) {
    List<Term> tests = new ArrayList<>();
    for (Term value : values) {
      Term given = Terms.isConstant(value) ? value : row.capture(value);
      Term test = context.operations.compare(comparison, given, columns.get(tests.size()), at);
      tests.add(orNull ? new Term.Coalesce(List.of(test, Literals.of(true)), Type.BOOL) : test);
    }
    return tests;
  }

  private Term anyNull(List<? extends Term> values) {
    return Logic.or(
        values.stream()
            .filter(context::mayBeNull)
            .<Term>map(value -> new Term.IsNull(value, false))
            .toList());
  }
}
