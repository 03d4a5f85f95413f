package dev.eddy.plan.bind;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A whole query, bound: scan and filter, then group, then sort. Immutable.
///
/// @param grouping null unless the query has an aggregate or a GROUP BY
/// @param reversed whether the scan goes from the last row to the first
public record Statement(
    List<Binder.Output> outputs,
    List<Term> conjuncts,
    @Nullable Grouping grouping,
    List<SortKey> order,
    boolean reversed,
    long limit,
    List<ParameterInfo> parameters) {

  /// Neither list has repeats. Without keys, all rows make one group, even if there are none.
  public record Grouping(List<Term> keys, List<Term.Aggregate> aggregates) {
    /// What is needed of each row: the keys, then the operands of the aggregates.
    public List<Term> inputs() {
      Set<Term> inputs = new LinkedHashSet<>(keys);
      aggregates.forEach(aggregate -> inputs.addAll(aggregate.operands()));
      return List.copyOf(inputs);
    }

    /// What is known of each group: the keys, then the aggregates.
    public List<Term> outputs() {
      return Stream.<Term>concat(keys.stream(), aggregates.stream()).toList();
    }

    /// What to scan for the inputs. Each column is read once. One that only a single input uses is
    /// left to the scan to compute on, since it may be a dictionary.
    public List<Term> scanned() {
      List<Term> inputs = inputs();
      Map<Term, Integer> uses = new HashMap<>();
      for (Term input : inputs) {
        Terms.columns(input).forEach(column -> uses.merge(column, 1, Integer::sum));
      }
      Set<Term> scanned = new LinkedHashSet<>();
      for (Term input : inputs) {
        List<Term.Column> columns = Terms.columns(input);
        if (columns.size() == 1 && uses.getOrDefault(columns.getFirst(), 0) == 1) {
          scanned.add(input);
        } else {
          scanned.addAll(columns);
        }
      }
      return List.copyOf(scanned);
    }
  }

  /// Nulls come last in either direction.
  public record SortKey(Term term, boolean descending) {
    @Override
    public String toString() {
      return term + (descending ? " DESC" : "");
    }
  }

  /// A query that yields some columns of every row.
  public static Statement ofColumns(List<Term.Column> columns) {
    List<Binder.Output> outputs =
        columns.stream().map(column -> new Binder.Output(column.name(), column)).toList();
    return new Statement(outputs, List.of(), null, List.of(), false, Long.MAX_VALUE, List.of());
  }

  /// Whether each row that passes the filter goes straight to the result.
  public boolean isPlain() {
    return grouping == null && order.isEmpty();
  }

  /// Whether it only picks columns, as most queries that are run by `take` do.
  public boolean isBareProjection() {
    return isPlain() && !reversed && conjuncts.isEmpty();
  }

  /// The query as SQL, for people to read.
  public String sql() {
    return "SELECT "
        + list(outputs.stream().map(Binder.Output::term).toList())
        + (conjuncts.isEmpty()
            ? ""
            : " WHERE " + (conjuncts.size() == 1 ? conjuncts.getFirst() : new Term.And(conjuncts)))
        + (grouping == null || grouping.keys().isEmpty()
            ? ""
            : " GROUP BY " + list(grouping.keys()))
        + (order.isEmpty() ? "" : " ORDER BY " + list(order))
        + (reversed ? " ORDER BY row_index() DESC" : "")
        + (limit == Long.MAX_VALUE ? "" : " LIMIT " + limit);
  }

  public Fields schema() {
    return new Fields(
        outputs.stream().map(Binder.Output::name).toList(),
        outputs.stream().map(output -> output.term().type()).toList());
  }

  /// The selected terms, and then any sort keys that are not among them.
  public List<Term> results() {
    List<Term> results = new ArrayList<>();
    outputs.forEach(output -> results.add(output.term()));
    for (SortKey key : order) {
      if (!results.contains(key.term())) {
        results.add(key.term());
      }
    }
    return results;
  }

  /// What the scan must yield for each row.
  public List<Binder.Output> scanned() {
    List<Binder.Output> scanned = new ArrayList<>(grouping == null ? outputs : List.of());
    List<Term> terms = grouping == null ? results() : grouping.scanned();
    for (Term term : terms.subList(scanned.size(), terms.size())) {
      scanned.add(new Binder.Output(term.toString(), term));
    }
    return scanned;
  }

  /// The stages after the scan, last first, as lines of a plan.
  public List<String> describeStages() {
    List<String> lines = new ArrayList<>();
    if (reversed) {
      lines.add("Reverse" + (limit == Long.MAX_VALUE ? "" : ", limit " + limit));
    }
    if (!order.isEmpty()) {
      lines.add((limit == Long.MAX_VALUE ? "Sort" : "Top " + limit) + " by " + list(order));
    }
    if (grouping != null) {
      lines.add(
          (grouping.aggregates().isEmpty() ? "Group" : "Aggregate " + list(grouping.aggregates()))
              + (grouping.keys().isEmpty() ? "" : " by " + list(grouping.keys()))
              + (order.isEmpty() && limit != Long.MAX_VALUE ? ", limit " + limit : ""));
    }
    return lines;
  }

  private static String list(List<?> items) {
    return Sql.<Object>join(items, ", ", Object::toString);
  }
}
