package dev.eddy.exec.node;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs one [Filter] for one worker, on any rows of a file: bit `i` of a mask is row `begin + i`.
public abstract class RowFilter {
  RowFilter() {}

  public static RowFilter build(Filter filter, Nodes nodes, Layout root) {
    if (filter instanceof Filter.Match match) {
      Term.Test test = match.test();
      return test == null
          ? new MatchFilter(nodes, match.input(), root, new NotNull(), null)
          : new MatchFilter(
              nodes.forPredicate(
                  Terms.hasParameters(test)
                      ? Nodes.Variation.WITH_PARAMETERS
                      : Nodes.Variation.NEVER),
              match.input(),
              root,
              null,
              new PreparedPredicate(test, nodes.worker().parameters()));
    } else if (filter instanceof Filter.IsTrue isTrue) {
      return new MatchFilter(nodes, isTrue.input(), root, new Range().set(1, 1), null);
    } else if (filter instanceof Filter.AllOf all) {
      return new CompoundFilter.AllOf(build(all.parts(), nodes, root));
    } else if (filter instanceof Filter.AnyOf any) {
      return new CompoundFilter.AnyOf(build(any.parts(), nodes, root), nodes.worker().scratch());
    }
    return new CompoundFilter.Except(
        build(((Filter.Except) filter).filter(), nodes, root), nodes.worker().scratch());
  }

  private static RowFilter[] build(List<Filter> filters, Nodes nodes, Layout root) {
    RowFilter[] built = new RowFilter[filters.size()];
    for (int i = 0; i < built.length; i++) {
      built[i] = build(filters.get(i), nodes, root);
    }
    return built;
  }

  /// See [Node#boundary].
  public abstract long boundary(long row);

  /// See [Node#prove].
  public abstract @Nullable Verdict prove(long generation, long begin, Proof proof);

  /// Pins, for a split, what the rows with a set bit need; returns whether all of it has arrived.
  public abstract boolean fetch(long generation, long begin, Mask mask);

  /// Clears the bits of the rows that fail, once [#fetch] has returned true for them.
  public abstract void narrow(long begin, Mask mask);
}
