package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// A test of single values, in one of the few normal forms that encodings can rewrite for their
/// children. A null never passes, and a test never fails with an error.
///
/// Predicates are mutable, and belong to one cursor. Each keeps the objects that it is rewritten
/// into, so rewriting makes no garbage; a rewritten form lasts until the next rewrite of its
/// source.
public abstract class Predicate {
  private @Nullable Range childRange;
  private @Nullable CodeSet childCodes;

  protected Predicate() {}

  /// Clears the bit of each row of the flat `values` that is null or does not pass.
  public final void test(Vector values, Mask mask, Workspace w) {
    Mask valid = values.validity();
    if (valid != null) {
      mask.and(valid);
    }
    testValid(values, mask, w);
  }

  /// Whether the only row of `value` passes.
  public final boolean passes(Vector value, Workspace w) {
    Mask passed = w.scratch().mask(1).fill(true);
    test(value, passed, w);
    return passed.get(0);
  }

  /// As [#test], where the bits of null rows are already clear.
  protected abstract void testValid(Vector values, Mask mask, Workspace w);

  /// Whether all, some or none of the values between row `zone` of `min` and of `max` can pass. The
  /// bounds are not null, and need not occur in the data. The caller deals with nulls and NaNs.
  public abstract Verdict prove(Vector min, Vector max, int zone);

  /// Whether [#prove] settles most stretches of ascending values, so that a search is quicker than
  /// testing each.
  public boolean suitsSearch() {
    return false;
  }

  /// A range for an encoding to fill in for one of its children.
  public final Range childRange() {
    if (childRange == null) {
      childRange = new Range();
    }
    return childRange;
  }

  /// The test of dictionary codes that passes those whose bit is set. Borrows `passing`.
  public final Predicate forCodes(Mask passing) {
    int size = passing.length();
    int count = passing.count();
    if (count == 0) {
      return childRange().setEmpty();
    }
    int first = passing.nextSet(0);
    if (passing.count(first, first + count) == count) {
      return count == size ? childRange().setAll() : childRange().set(first, first + count - 1);
    }
    if (childCodes == null) {
      childCodes = new CodeSet();
    }
    return childCodes.set(passing);
  }
}
