package dev.eddy.plan.bind;

import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.syntax.QuerySyntax;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Binds the clauses of one SELECT, in the order in which they are written after FROM. It is used
/// once.
final class SelectBinder {
  private final BindContext context;
  private final QuerySyntax.Select select;
  private final FromBinder.Bound from;
  private final Binder binder;

  private final List<Binder.Output> outputs = new ArrayList<>();
  private final Set<Term> keys = new LinkedHashSet<>();
  private final List<Set<Term>> sets = new ArrayList<>();

  /// The terms that are computed after grouping, with where each was written.
  private final List<Written> results = new ArrayList<>();

  private record Written(Term term, Syntax at) {}

  SelectBinder(QueryBinder queries, QuerySyntax.Select select) {
    this(queries, select, new FromBinder(queries).bind(select.from()));
  }

  SelectBinder(QueryBinder queries, QuerySyntax.Select select, FromBinder.Bound from) {
    context = queries.context;
    this.select = select;
    this.from = from;
    binder = new Binder(queries, from.scope(), select.windows());
  }

  BoundSelect bind(List<Syntax> orderBy, @Nullable Syntax limit, @Nullable Syntax offset) {
    return select.groupBy().sets().size() > 1
        ? context.withNullKeys(() -> bindClauses(orderBy, limit, offset))
        : bindClauses(orderBy, limit, offset);
  }

  private BoundSelect bindClauses(
      List<Syntax> orderBy, @Nullable Syntax limit, @Nullable Syntax offset) {
    select.items().forEach(this::item);
    List<Term> conjuncts = new ArrayList<>();
    select.where().forEach(filter -> conjuncts.addAll(binder.conjuncts(filter)));
    binder.preferExactAliases();
    groupBy(select.groupBy());
    List<Term> having = new ArrayList<>();
    for (Syntax filter : select.having()) {
      having.addAll(noted(binder.groupConjuncts(filter, keys), filter));
    }
    List<Term> qualify = new ArrayList<>();
    for (Syntax filter : select.qualify()) {
      qualify.addAll(noted(binder.windowConjuncts(filter), filter));
    }
    List<Term> distinct = distinct();
    List<Ordering> order = new ArrayList<>();
    orderBy.forEach(key -> orderBy(key, order));
    RowLimit rows =
        new RowLimit(
            limit == null ? null : binder.rowCount(limit, "LIMIT"),
            offset == null ? null : binder.rowCount(offset, "OFFSET"));

    boolean groups =
        !sets.isEmpty()
            || !select.having().isEmpty()
            || results.stream().anyMatch(result -> Terms.contains(result.term, this::isOfGroup));
    BoundSelect.Grouping grouping = groups ? grouping(having) : null;
    return new BoundSelect(
        from.rows().get(), outputs, conjuncts, grouping, qualify, distinct, order, rows);
  }

  private List<Term> noted(List<Term> terms, Syntax at) {
    terms.forEach(term -> results.add(new Written(term, at)));
    return terms;
  }

  private void item(Syntax node) {
    List<Binder.Output> added =
        node instanceof Syntax.Star star
            ? Stars.expand(star, from.scope(), binder)
            : List.of(binder.output(node));
    for (Binder.Output output : added) {
      outputs.add(output);
      results.add(new Written(output.term(), node));
      binder.addAlias(output);
    }
  }

  private boolean isOfGroup(Term term) {
    return term instanceof Term.Aggregate
        || context.deferralOf(term) == BindContext.Generated.GROUPING;
  }

  /// A name means a column of a table if there is one, and else a selected column.
  private void groupBy(QuerySyntax.GroupBy clause) {
    if (clause.all()) {
      for (Written result : results) {
        if (!Terms.contains(result.term, this::isOfGroup) && !Terms.isConstant(result.term)) {
          keys.add(key(result.term, result.at));
        }
      }
      sets.add(keys);
      return;
    }
    List<Term> written =
        clause.keys().stream().map(node -> key(positionOrValue(node), node)).toList();
    keys.addAll(written);
    for (List<Integer> set : clause.sets()) {
      sets.add(set.stream().map(written::get).collect(Collectors.toSet()));
    }
  }

  private Term key(Term term, Syntax at) {
    return binder.checkPerRow(Coercion.comparable(term, "GROUP BY", at), "GROUP BY", at);
  }

  private @Nullable List<Term> distinct() {
    List<Syntax> on = select.distinct();
    if (on == null) {
      return null;
    }
    if (!on.isEmpty()) {
      return on.stream().map(node -> sortKey(node, "DISTINCT ON")).toList();
    }
    return results.stream()
        .limit(outputs.size())
        .map(result -> Coercion.comparable(result.term, "DISTINCT", result.at))
        .toList();
  }

  private void orderBy(Syntax node, List<Ordering> order) {
    Syntax value = node instanceof Syntax.Order key ? key.operand() : node;
    if (value instanceof Syntax.Star) {
      outputs.forEach(
          o -> order.add(Binder.ordering(node, Coercion.comparable(o.term(), "ORDER BY", value))));
    } else {
      order.add(Binder.ordering(node, sortKey(value, "ORDER BY")));
    }
  }

  /// A name alone means a selected column if there is one, and else a column of a table.
  private Term sortKey(Syntax node, String clause) {
    Term selected = binder.selected(node);
    Term key =
        Coercion.comparable(selected != null ? selected : positionOrValue(node), clause, node);
    results.add(new Written(key, node));
    return key;
  }

  private Term positionOrValue(Syntax node) {
    Long position = node.integerLiteral();
    if (position == null) {
      return binder.value(node);
    }
    if (position <= 0 || position > outputs.size()) {
      throw node.error("a number here means a selected column, from 1 to " + outputs.size());
    }
    return outputs.get(position.intValue() - 1).term();
  }

  private BoundSelect.Grouping grouping(List<Term> having) {
    Set<Term.Aggregate> aggregates = new LinkedHashSet<>();
    Set<Term> groupingCalls = new LinkedHashSet<>();
    results.forEach(result -> collect(result.term, result.at, aggregates, groupingCalls));
    return new BoundSelect.Grouping(
        List.copyOf(keys),
        sets.isEmpty() ? List.of(Set.of()) : sets,
        List.copyOf(aggregates),
        List.copyOf(groupingCalls),
        having);
  }

  /// Finds a term's aggregates, and checks that it has one value for each group.
  private void collect(
      Term term, Syntax at, Set<Term.Aggregate> aggregates, Set<Term> groupingCalls) {
    if (term instanceof Term.Aggregate aggregate) {
      aggregates.add(aggregate);
    } else if (isOfGroup(term)) {
      if (!keys.containsAll(Terms.operands(term))) {
        throw at.error("the arguments of grouping must be in GROUP BY");
      }
      groupingCalls.add(term);
    } else if (!keys.contains(term)) {
      if (term instanceof Term.Column column && !context.isOuter(column)) {
        throw at.error(
            "column %s must be in GROUP BY, or within an aggregate such as first(%s)"
                .formatted(term, term));
      }
      for (Term operand : Terms.operands(term)) {
        collect(operand, at, aggregates, groupingCalls);
      }
    }
  }
}
