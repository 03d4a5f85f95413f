package dev.eddy.plan.bind;

import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.WindowFunction;
import java.util.List;

/// Plans the aggregates that need their rows sorted, as windows over their groups. What is left of
/// each is an aggregate that a hash table can compute, in parallel and with spilling.
final class SortedAggregates {
  private final BindContext context;
  private final RowPlanner rows;
  private final List<Term.Column> keys;

  /// The order in which the rows came, if a sort is about to lose it and some aggregate needs it.
  private final List<Ordering> arrival;

  /// @param calls their operands are columns of `rows`
  SortedAggregates(
      BindContext context, RowPlanner rows, List<Term.Column> keys, List<Term.Aggregate> calls) {
    this.context = context;
    this.rows = rows;
    this.keys = keys;
    boolean numbers =
        calls.stream().anyMatch(SortedAggregates::sorts)
            && calls.stream()
                .anyMatch(call -> call.function().dependsOnOrder() && call.order().isEmpty());
    arrival =
        numbers
            ? List.of(
                new Ordering(column(Term.Window.rowNumber(List.of(), List.of())), false, false))
            : List.of();
  }

  private static boolean sorts(Term.Aggregate call) {
    return call.distinct()
        || call.function().isHolistic()
        || (!call.order().isEmpty() && !isOwnRank(call.order()));
  }

  /// Whether the values of one key can stand for the rows' places in an order.
  private static boolean isOwnRank(List<Ordering> order) {
    return order.size() == 1 && !order.getFirst().term().type().isNullable();
  }

  /// An aggregate of columns with the same value, which has no DISTINCT or ORDER BY and is not
  /// holistic.
  Term.Aggregate plan(Term.Aggregate call) {
    Aggregation function = call.function();
    List<Ordering> order =
        call.order().isEmpty() && function.dependsOnOrder() ? arrival : call.order();
    List<Term> operands = call.operands();
    if (call.distinct()) {
      operands =
          Aggregates.distinct(function, operands, keys, order).stream().map(this::column).toList();
    }
    if (function.isHolistic()) {
      order =
          function.dependsOnOrder()
              ? order
              : List.of(new Ordering(operands.getFirst(), false, false));
      Term value =
          new Term.Window(
              WindowFunction.of(function, WindowFunction.Frame.WHOLE),
              operands,
              List.<Term>copyOf(keys),
              order,
              call.type());
      // One row of each group carries the value, so that a long text is copied once.
      return new Term.Aggregate(
          Aggregation.MAX,
          List.of(column(Aggregates.where(Aggregates.isFirst(keys, order), value))),
          call.type());
    }
    if (order.isEmpty()) {
      return new Term.Aggregate(function, operands, call.type());
    }
    Ordering rank =
        isOwnRank(order)
            ? order.getFirst()
            : new Ordering(Term.Window.rowNumber(keys, order), false, false);
    Term key =
        operands.size() == 1
            ? rank.term()
            : Aggregates.where(new Term.IsNull(operands.getLast(), true), rank.term());
    boolean least = (function == Aggregation.FIRST) != rank.descending();
    return new Term.Aggregate(
        least ? Aggregation.ARG_MIN : Aggregation.ARG_MAX,
        List.of(operands.getFirst(), column(key)),
        call.type());
  }

  private Term column(Term term) {
    WindowPlanner.plan(context, rows, List.of(term));
    return rows.column(term);
  }
}
