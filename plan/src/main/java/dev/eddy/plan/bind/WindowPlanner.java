package dev.eddy.plan.bind;

import java.util.ArrayList;
import dev.eddy.error.BadQueryException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.logical.Relation;
import java.util.Set;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.function.UnaryOperator;
import dev.eddy.plan.logical.Relation.Definition;

/// Plans window functions: one relation for each distinct partitioning and order.
final class WindowPlanner {
  private record Layout(List<Term> partition, List<Ordering> order) {}

  private WindowPlanner() {}

  /// Gives `rows` a column for each window function within some terms.
  static void plan(BindContext context, RowPlanner rows, List<Term> terms) {
    Set<Term> calls = new LinkedHashSet<>();
    terms.forEach(term -> Terms.collect(term, Term.Window.class::isInstance, calls));
    calls.removeIf(rows::knows);
    if (!calls.isEmpty()) {
      // A DISTINCT within a window is a filter by another window.
      plan(context, rows, calls.stream().flatMap(call -> Terms.operands(call).stream()).toList());
      calls.removeIf(rows::knows);
    }
    Map<Layout, List<Term.Window>> alike = new LinkedHashMap<>();
    for (Term term : calls) {
      Term.Window call = (Term.Window) term;
      alike.computeIfAbsent(new Layout(call.partition(), call.order()), _ -> new ArrayList<>()).add(call);
    }
    if (alike.size() > PlanDepth.MAX_JOINS) {
      throw new BadQueryException("a query may have at most " + PlanDepth.MAX_JOINS + " different windows");
    }
    alike.forEach((layout, windows) -> plan(context, rows, layout, windows));
  }

  private static void plan(
      BindContext context, RowPlanner rows, Layout layout, List<Term.Window> calls) {
    // Grouping sets may have made a key nullable since it was bound.
    List<Ordering> keys =
        layout.order.stream().flatMap(key -> key.on(rows.place(key.term())).withNullsLast().stream()).toList();
    List<Term> needed = new ArrayList<>(layout.partition);
    keys.forEach(key -> needed.add(key.term()));
    calls.forEach(call -> call.arguments().stream().filter(a -> !Terms.isConstant(a)).forEach(needed::add));
    List<Term.Column> columns = rows.columns(needed);
    UnaryOperator<Term> columnOf =
        term -> needed.contains(term) ? columns.get(needed.indexOf(term)) : term;

    List<Term> partition = layout.partition.stream().map(columnOf).toList();
    List<Ordering> order = keys.stream().map(key -> key.on(columnOf.apply(key.term()))).toList();
    List<Definition> functions = new ArrayList<>();
    for (Term.Window call : calls) {
      List<Term> arguments = call.arguments().stream().map(columnOf).toList();
      functions.add(context.ids.copy(new Term.Window(call.function(), arguments, partition, order, call.type())));
      rows.know(call, functions.getLast().column());
    }
    rows.set(new Relation.Window(rows.relation(), functions));
  }
}
