package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/// Plans a GROUP BY. Several grouping sets are a union of aggregates, which share their input.
final class GroupPlanner {
  private final BindContext context;
  private final BoundSelect.Grouping grouping;

  /// The keys, and then the aggregates' operands.
  private final List<Term> inputs;

  private GroupPlanner(BindContext context, BoundSelect.Grouping grouping) {
    this.context = context;
    this.grouping = grouping;
    Set<Term> needed = new LinkedHashSet<>(grouping.keys());
    grouping.aggregates().forEach(aggregate -> needed.addAll(Terms.operands(aggregate)));
    inputs = List.copyOf(needed);
  }

  /// Returns a planner of the groups, which knows the keys, aggregates and `grouping` calls.
  static RowPlanner plan(BindContext context, RowPlanner rows, BoundSelect.Grouping grouping) {
    GroupPlanner planner = new GroupPlanner(context, grouping);
    Relation input = rows.project(planner.inputs);
    Relation groups =
        grouping.sets().size() == 1
            ? planner.aggregate(input, grouping.sets().getFirst())
            : planner.union(input);
    RowPlanner result = new RowPlanner(context, groups);
    List<Term> given = new ArrayList<>(grouping.keys());
    given.addAll(grouping.aggregates());
    given.addAll(grouping.groupingCalls());
    List<Term.Column> columns = groups.columns();
    IntStream.range(0, given.size()).forEach(i -> result.know(given.get(i), columns.get(i)));
    return result;
  }

  private Relation union(Relation input) {
    int number = context.shared.add(input);
    List<Relation> sets =
        grouping.sets().stream().map(set -> aggregate(context.shared.scan(number), set)).toList();
    List<Term.Column> columns = new ArrayList<>();
    for (Term.Column first : sets.getFirst().columns()) {
      int at = columns.size();
      boolean nullable = sets.stream().anyMatch(set -> set.columns().get(at).type().isNullable());
      columns.add(context.ids.copy(nullable ? first.nullable() : first).column());
    }
    return new Relation.UnionAll(sets, columns);
  }

  /// One set's groups, with a column for every key, aggregate and `grouping` call.
  private Relation aggregate(Relation input, Set<Term> set) {
    Map<Term, Term> columnOf = new HashMap<>();
    inputs.forEach(term -> columnOf.put(term, input.columns().get(columnOf.size())));
    List<Term.Column> keys = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    for (Term key : grouping.keys()) {
      Term.Column column = (Term.Column) requireNonNull(columnOf.get(key));
      if (set.contains(key)) {
        keys.add(column);
      }
      results.add(set.contains(key) ? column : new Term.Literal(column.type().nullable(), null));
    }
    List<Definition> aggregates = new ArrayList<>();
    List<Term.Aggregate> calls =
        grouping.aggregates().stream()
            .map(call ->
                (Term.Aggregate) Terms.map(call, operand -> requireNonNull(columnOf.get(operand))))
            .toList();
    RowPlanner rows = new RowPlanner(context, input);
    SortedAggregates sorted = new SortedAggregates(context, rows, keys, calls);
    for (Term.Aggregate call : calls) {
      aggregates.add(new Definition(context.ids.copy(call).column(), sorted.plan(call)));
      results.add(aggregates.getLast().column());
    }
    for (Term call : grouping.groupingCalls()) {
      long bits = 0;
      for (Term key : Terms.operands(call)) {
        bits = 2 * bits + (set.contains(key) ? 0 : 1);
      }
      results.add(new Term.Literal(Type.I64, new LiteralValue.Exact(BigDecimal.valueOf(bits))));
    }
    return new RowPlanner(context, new Relation.Aggregate(rows.relation(), keys, aggregates))
        .project(results);
  }
}
