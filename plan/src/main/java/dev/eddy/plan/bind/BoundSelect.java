package dev.eddy.plan.bind;

import dev.eddy.plan.logical.PlanText;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The clauses of one SELECT with their names resolved. Every term reads the columns of `from`.
///
/// @param grouping null unless it has an aggregate, a GROUP BY or a HAVING
/// @param distinct null unless it is DISTINCT; then the terms by which rows differ
record BoundSelect(
    Relation from,
    List<Binder.Output> outputs,
    List<Term> conjuncts,
    @Nullable Grouping grouping,
    List<Term> qualify,
    @Nullable List<Term> distinct,
    List<Ordering> order,
    RowLimit rows) {

  /// None of the keys, aggregates or `grouping` calls are repeated.
  ///
  /// @param sets at least one
  record Grouping(
      List<Term> keys,
      List<Set<Term>> sets,
      List<Term.Aggregate> aggregates,
      List<Term> groupingCalls,
      List<Term> having) {}

  private List<Term> outputTerms() {
    return outputs.stream().map(Binder.Output::term).toList();
  }

  /// Turns it into relations, a clause at a time.
  BoundQuery plan(BindContext context) {
    RowPlanner planner = new RowPlanner(context, from).filter(conjuncts);
    if (grouping != null) {
      planner = GroupPlanner.plan(context, planner, grouping).filter(grouping.having());
    }
    List<Ordering> keys = order;
    List<Term> results = new ArrayList<>(outputTerms());
    keys.forEach(key -> results.add(key.term()));
    results.addAll(distinct == null ? List.of() : distinct);
    WindowPlanner.plan(
        context, planner, Stream.concat(results.stream(), qualify.stream()).toList());
    planner.filter(qualify);
    unnest(context, planner, results);

    Relation projected = planner.project(results);
    List<Term.Column> columns = projected.columns();
    List<Term.Column> selected = columns.subList(0, outputs.size());
    keys =
        IntStream.range(0, order.size())
            .mapToObj(i -> order.get(i).on(columns.get(outputs.size() + i)))
            .toList();
    planner = new RowPlanner(context, projected);
    if (distinct != null) {
      distinct(
          context, planner, columns.subList(outputs.size() + order.size(), columns.size()), keys);
    }
    Relation result = new Relation.Project(sort(planner, keys), List.of(), selected);
    return new BoundQuery(
        rows.isGiven() ? new Relation.Limit(result, rows) : result,
        outputs.stream().map(Binder.Output::name).toList());
  }

  /// Lists are unnested side by side, innermost first.
  private static void unnest(BindContext context, RowPlanner planner, List<Term> terms) {
    Set<Term> calls = new LinkedHashSet<>();
    terms.forEach(term ->
        Terms.collect(
            term, part -> context.deferralOf(part) == BindContext.Generated.ELEMENT, calls));
    if (calls.isEmpty()) {
      return;
    }
    List<Term> lists = calls.stream().map(call -> Terms.operands(call).getFirst()).toList();
    unnest(context, planner, lists);
    List<Term.Column> given = planner.columns(lists);
    List<Definition> elements = new ArrayList<>();
    for (Term call : calls) {
      Term.Column element = context.ids.named(call.toString(), call.type());
      elements.add(new Definition(element, given.get(elements.size())));
      planner.know(call, element);
    }
    planner.set(new Relation.Unnest(planner.relation(), elements, false));
  }

  /// Keeps the first row, in the query's order, for each value of `by`.
  private static void distinct(
      BindContext context, RowPlanner planner, List<Term.Column> by, List<Ordering> order) {
    Relation rows = planner.relation();
    if (by.containsAll(rows.columns())) {
      planner.set(new Relation.Aggregate(rows, by, List.of()));
      return;
    }
    Term number = Term.Window.rowNumber(by, order);
    WindowPlanner.plan(context, planner, List.of(number));
    planner.filter(
        List.of(Term.Check.of(number, Condition.Interval.of(Comparison.EQ, Literals.number("1")))));
  }

  private static Relation sort(RowPlanner planner, List<Ordering> order) {
    if (order.isEmpty()) {
      return planner.relation();
    }
    List<Ordering> keys = order.stream().flatMap(key -> key.withNullsLast().stream()).toList();
    List<Term.Column> columns = planner.columns(keys.stream().map(Ordering::term).toList());
    return new Relation.Sort(
        planner.relation(),
        IntStream.range(0, keys.size())
            .mapToObj(i -> new Relation.SortKey(columns.get(i), keys.get(i).descending()))
            .toList(),
        RowLimit.NONE);
  }

  /// A query of one table as SQL, for people to read.
  String sql(boolean reversed) {
    StringBuilder sql = new StringBuilder("SELECT ").append(PlanText.list(outputTerms()));
    if (!conjuncts.isEmpty()) {
      sql.append(" WHERE ").append(Terms.conjunction(conjuncts));
    }
    if (grouping != null && !grouping.keys().isEmpty()) {
      sql.append(" GROUP BY ").append(PlanText.list(grouping.keys()));
    }
    if (grouping != null && !grouping.having().isEmpty()) {
      sql.append(" HAVING ").append(Terms.conjunction(grouping.having()));
    }
    if (reversed || !order.isEmpty()) {
      sql.append(" ORDER BY ").append(reversed ? "row_index() DESC" : PlanText.list(order));
    }
    sql.append(rows.limit() == null ? "" : " LIMIT " + rows.limit());
    return sql.append(rows.offset() == null ? "" : " OFFSET " + rows.offset()).toString();
  }
}
