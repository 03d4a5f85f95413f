package dev.eddy.exec.scan.filter;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.NodeBuilder.Variation;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.Mask;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.PartList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Runs one [Filter] for one scan, on any rows of a table: bit `i` of a mask is row `begin + i`.
public abstract class RowFilter {
  /// A filter of more operations than this could overrun a step on one split, so it can yield.
  private static final int LIGHT = 8;

  /// The operations that it does for each row.
  final int weight;

  RowFilter(int weight) {
    this.weight = weight;
  }

  public static RowFilter build(Filter filter, NodeBuilder nodes, WorkBudget budget) {
    ScanContext context = nodes.context();
    if (filter instanceof Filter.Match match) {
      Term.Test test = match.test();
      if (test == null) {
        Predicate present = new NotNull();
        return new MatchFilter(nodes, match.input(), 1, budget, _ -> present);
      }
      Variation variation = Terms.hasParameters(test) ? Variation.WITH_PARAMETERS : Variation.NEVER;
      PreparedPredicate predicate = new PreparedPredicate(test, context.parameters());
      return new MatchFilter(
          nodes.forPredicate(variation), match.input(), 1, budget, predicate::predicate);
    } else if (filter instanceof Filter.IsTrue isTrue) {
      int weight = Terms.size(isTrue.term());
      Predicate holds = new Range().set(1, 1);
      return new MatchFilter(nodes, isTrue.input(), weight, budget, _ -> holds);
    } else if (filter instanceof Filter.AllOf all) {
      return new CompoundFilter.AllOf(build(all.parts(), nodes, budget), budget);
    } else if (filter instanceof Filter.AnyOf any) {
      return new CompoundFilter.AnyOf(build(any.parts(), nodes, budget), budget, context);
    }
    return new CompoundFilter.Except(
        build(((Filter.Except) filter).filter(), nodes, budget), budget, context.scratch());
  }

  private static RowFilter[] build(List<Filter> filters, NodeBuilder nodes, WorkBudget budget) {
    RowFilter[] built = new RowFilter[filters.size()];
    Arrays.setAll(built, i -> build(filters.get(i), nodes, budget));
    return built;
  }

  /// Whether [#narrow] may stop before it is done.
  final boolean yields() {
    return weight > LIGHT;
  }

  /// Whether it tests more than one thing.
  public final boolean isCompound() {
    return this instanceof CompoundFilter;
  }

  /// Adds, for each plan that it reads and `readers` lacks, a filter that reads only that plan.
  abstract void addReaders(Map<PlanNode, RowFilter> readers);

  /// One filter for each distinct plan that some filters read. Their boundaries and fetches stand
  /// for those of all, so that a thousand tests of one column cost no more of those than one.
  public static RowFilter[] distinctReaders(RowFilter[] filters) {
    Map<PlanNode, RowFilter> readers = new LinkedHashMap<>();
    for (RowFilter filter : filters) {
      filter.addReaders(readers);
    }
    return readers.values().toArray(RowFilter[]::new);
  }

  /// See [ColumnNode#boundary].
  public abstract long boundary(PartList parts, long row);

  /// See [ColumnNode#prove].
  public abstract @Nullable Verdict prove(PartList parts, long generation, long begin, Proof proof);

  /// Pins, for a split, what the rows with a set bit need; returns whether all of it has arrived.
  public abstract boolean fetch(PartList parts, long generation, long begin, Mask mask);

  /// Clears the bits of the rows that fail, once [#fetch] has returned true for them.
  ///
  /// Returns false if the step's budget ran out first. The next call must then have the same
  /// arguments, unless [#abandon] comes before it.
  public abstract boolean narrow(PartList parts, long begin, Mask mask);

  /// Forgets a [#narrow] that did not end.
  public abstract void abandon();
}
