package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// Passes the values whose canonical [Keys] are in a set, or those whose keys are not.
public final class KeySet extends Predicate {
  /// Up to here, one SIMD pass for each member beats a search for each row.
  private static final int FEW = 8;

  private Span keys = new Span();
  private int count;
  private boolean negated;

  /// Borrows `count` i64 keys, each made by [Keys#canonical], and sorts them in place.
  public KeySet set(Span keys, int count, boolean negated) {
    LongSort.sort(keys, count);
    this.keys = keys;
    this.count = count;
    this.negated = negated;
    return this;
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    Type type = values.type();
    if (count <= FEW && !type.isFloat()) {
      testEachMember(values, mask, w);
      return;
    }
    for (int row = mask.nextSet(0); row < mask.length(); row = mask.nextSet(row + 1)) {
      long key = Keys.canonical(type, Keys.at(values, row));
      if (hasMemberIn(key, key) == negated) {
        mask.clear(row);
      }
    }
  }

  /// The members, counting repeats.
  public boolean isNegated() {
    return negated;
  }

  public int count() {
    return count;
  }

  public long key(int index) {
    return keys.getLong(8L * index);
  }

  private void testEachMember(Vector values, Mask mask, Workspace w) {
    int mark = w.scratch().mark();
    Mask others = negated ? mask : w.scratch().copy(mask);
    for (int i = 0; i < count; i++) {
      long key = keys.getLong(8L * i);
      childRange().set(key, key).negate().testValid(values, others, w);
    }
    if (!negated) {
      mask.andNot(others);
    }
    w.scratch().rewind(mark);
  }

  private boolean hasMemberIn(long low, long high) {
    int at = LongSort.firstAtLeast(keys, count, low);
    return at < count && keys.getLong(8L * at) <= high;
  }

  @Override
  public boolean suitsSearch() {
    return true;
  }

  @Override
  public Verdict prove(Vector min, Vector max, int zone) {
    long low = Keys.canonical(min.type(), Keys.at(min, zone));
    long high = Keys.canonical(max.type(), Keys.at(max, zone));
    // The keys of a u64 zone may wrap around.
    boolean touches =
        low <= high
            ? hasMemberIn(low, high)
            : hasMemberIn(low, Long.MAX_VALUE) || hasMemberIn(Long.MIN_VALUE, high);
    Verdict verdict = !touches ? Verdict.NONE : low == high ? Verdict.ALL : Verdict.SOME;
    return negated ? verdict.negated() : verdict;
  }
}
