package dev.eddy.exec.sort;

import dev.eddy.exec.scan.TableScan;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.snapshot.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Tells how a top-N by one column can search a live table, and not scan it.
///
/// If its filter fixes the columns that files are sorted by before that one, the rows that pass lie
/// in order within each file, so only one end of them matters. Later parts tend to have later
/// times, so the greatest are sought from the last part back. The sort's bound then rules out most
/// of the rest.
public final class TopSearch {
  private final ColumnPath key;
  private final boolean descending;
  private final boolean isOnlyKey;
  private final Set<ColumnPath> fixed = new HashSet<>();
  private boolean mayBeNull;

  /// @param column the output of `scan` that `sort` has for its first key, which is a stored column
  public TopSearch(Relation.Scan scan, int column, SortSink sort) {
    Term.Column stored = (Term.Column) scan.outputs().get(column).term();
    key = scan.source(stored);
    descending = sort.firstKey().descending();
    isOnlyKey = sort.keyCount() == 1;
    mayBeNull = stored.type().isNullable();
    for (Term conjunct : scan.conjuncts()) {
      if (conjunct instanceof Term.Test test
          && test.condition() instanceof Condition.Interval interval) {
        mayBeNull &= !scan.source(test.column()).equals(key);
        if (!interval.negated()
            && interval.bounds().size() == 1
            && interval.bounds().getFirst().comparison() == Comparison.EQ
            && !test.column().type().isFloat()) {
          fixed.add(scan.source(test.column()));
        }
      }
    }
  }

  /// Starts `scan`, or returns false if it has no better way than the usual.
  boolean start(TableScan scan, Snapshot.Growth table, long limit) {
    List<Snapshot.Sorted> order = table.order();
    int at = 0;
    while (at < order.size() && fixed.contains(order.get(at).column())) {
      at++;
    }
    if (isOnlyKey && at < order.size() && order.get(at).column().equals(key)) {
      boolean backward = descending != order.get(at).descending();
      // Nulls come last both in a file and in the result.
      if (!backward || !mayBeNull) {
        scan.search(backward, limit);
        return true;
      }
    }
    if (descending && key.equals(table.time())) {
      scan.search(true, Long.MAX_VALUE);
      return true;
    }
    return false;
  }
}
