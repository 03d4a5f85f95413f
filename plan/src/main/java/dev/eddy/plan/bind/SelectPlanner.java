package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Turns one [BoundSelect] into relations, a clause at a time and with no thought of cost. One
/// thread at a time.
final class SelectPlanner {
  private final ColumnIds ids;

  /// Once rows are grouped: the column that stands for each key and aggregate.
  private final Map<Term, Term.Column> grouped = new HashMap<>();

  SelectPlanner(ColumnIds ids) {
    this.ids = ids;
  }

  Relation plan(BoundSelect select, Map<Term.Column, ColumnPath> sources) {
    Relation rows = filter(Relation.Scan.of(sources, select.reversed()), select.conjuncts());
    BoundSelect.Grouping grouping = select.grouping();
    if (grouping != null) {
      rows = filter(aggregate(rows, grouping), grouping.having());
    }
    List<Term> results = new ArrayList<>(select.outputs());
    for (BoundSelect.Ordering key : select.order()) {
      if (!results.contains(key.term())) {
        results.add(key.term());
      }
    }
    rows = project(rows, results);
    if (!select.order().isEmpty()) {
      List<Term.Column> columns = rows.columns();
      List<Relation.SortKey> keys = new ArrayList<>();
      for (BoundSelect.Ordering key : select.order()) {
        keys.add(new Relation.SortKey(columns.get(results.indexOf(key.term())), key.descending()));
      }
      rows = new Relation.Sort(rows, List.copyOf(keys), RowLimit.NONE);
      rows = new Relation.Project(rows, List.of(), columns.subList(0, select.outputs().size()));
    }
    return select.rows().isGiven() ? new Relation.Limit(rows, select.rows()) : rows;
  }

  /// A term as it must be written at this point of the plan.
  private Term visible(Term term) {
    return grouped.isEmpty() ? term : Terms.replace(term, grouped);
  }

  private Relation filter(Relation input, List<Term> conjuncts) {
    return conjuncts.isEmpty()
        ? input
        : new Relation.Filter(input, conjuncts.stream().map(this::visible).toList());
  }

  /// One column for each term.
  private Relation.Project project(Relation input, List<Term> terms) {
    Map<Term, Definition> defined = new LinkedHashMap<>();
    List<Term.Column> columns = new ArrayList<>();
    for (Term term : terms) {
      columns.add(defined.computeIfAbsent(visible(term), ids::define).column());
    }
    List<Definition> computed = defined.values().stream().filter(Definition::isComputed).toList();
    return new Relation.Project(input, computed, List.copyOf(columns));
  }

  private Relation aggregate(Relation input, BoundSelect.Grouping grouping) {
    Set<Term> needed = new LinkedHashSet<>(grouping.keys());
    grouping.aggregates().forEach(aggregate -> needed.addAll(aggregate.operands()));
    Relation.Project inputs = project(input, List.copyOf(needed));
    Map<Term, Term.Column> columnOf = new HashMap<>();
    needed.forEach(term -> columnOf.put(term, inputs.columns().get(columnOf.size())));

    List<Definition> aggregates = new ArrayList<>();
    for (Term.Aggregate call : grouping.aggregates()) {
      List<Term> operands = call.operands().stream().<Term>map(columnOf::get).toList();
      aggregates.add(ids.define(new Term.Aggregate(call.function(), operands, call.type())));
      grouped.put(call, aggregates.getLast().column());
    }
    grouping.keys().forEach(key -> grouped.put(key, requireNonNull(columnOf.get(key))));
    List<Term.Column> keys = inputs.columns().subList(0, grouping.keys().size());
    return new Relation.Aggregate(inputs, keys, List.copyOf(aggregates));
  }
}
