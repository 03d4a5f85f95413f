package dev.eddy.plan.logical;

import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;
import java.util.List;

/// What makes a probe row and a build row match, sorted by how a hash join can test it.
///
/// @param bounds at most two, which leave each probe row a range of its key's build rows. Those are
///   sorted by the first bound's column. A second is a lower bound where the first is an upper one;
///   on another column it only narrows the range, and is in `residual` too
/// @param residual tested on each pair that is left
public record JoinCondition(List<Key> keys, List<Bound> bounds, List<Term> residual) {
  /// Two columns that must be equal. They have one type, or are integers that a long holds.
  public record Key(Term.Column probe, Term.Column build, boolean nullsMatch) {
    @Override
    public String toString() {
      return probe + (nullsMatch ? " IS NOT DISTINCT FROM " : " = ") + build;
    }
  }

  /// Holds where `build` compares so with `probe`. Their types are as a key's, of at most 8 bytes.
  public record Bound(Term.Column build, Comparison comparison, Term.Column probe) {
    public boolean isUpper() {
      return comparison == Comparison.LT || comparison == Comparison.LE;
    }

    public boolean isStrict() {
      return comparison == Comparison.LT || comparison == Comparison.GT;
    }

    @Override
    public String toString() {
      return probe + " " + comparison.mirrored() + " " + build;
    }
  }
}
