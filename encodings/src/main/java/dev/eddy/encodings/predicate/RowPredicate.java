package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// A predicate that looks at one row at a time, and only at rows whose mask bit is set.
///
/// It owns off-heap copies of its constants until [#release], and can be set again afterwards.
public abstract class RowPredicate extends Predicate {
  /// Whether the rows that pass are those that do not match.
  boolean negated;

  RowPredicate() {}

  abstract boolean matches(Vector values, int row);

  /// The verdict on matching, before any negation.
  abstract Verdict proveMatch(Vector min, Vector max, int zone);

  /// Makes no value pass.
  public abstract void setEmpty();

  /// Gives the constants' memory back to the pool, and makes no value pass.
  public abstract void release();

  public final boolean isNegated() {
    return negated;
  }

  /// Turns this into its complement.
  public final void negate() {
    negated = !negated;
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    for (int index = 0, words = mask.wordCount(); index < words; index++) {
      long word = mask.word(index);
      long matching = matching(values, 64 * index, word);
      mask.setWord(index, negated ? word & ~matching : matching);
    }
  }

  /// The bits of `word` whose rows, counted from `first`, match.
  final long matching(Vector values, int first, long word) {
    long matching = 0;
    for (long rest = word; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      matching |= (matches(values, first + bit) ? 1L : 0L) << bit;
    }
    return matching;
  }

  @Override
  public final Verdict prove(Vector min, Vector max, int zone) {
    Verdict verdict = proveMatch(min, max, zone);
    return negated ? verdict.negated() : verdict;
  }
}
