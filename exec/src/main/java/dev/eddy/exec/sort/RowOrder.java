package dev.eddy.exec.sort;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Orders the rows of chunks against a [BoundRow]: by several keys, each in its own direction, with
/// nulls last. Immutable.
///
/// Each row has a *rank*, a long from its first key. Rows of unequal rank need no other comparison.
final class RowOrder {
  private static final long NULL_RANK = Long.MAX_VALUE;

  private final int[] columns;
  private final Order[] orders;
  private final boolean[] descending;

  /// @param terms what each column of the rows holds
  RowOrder(List<Relation.SortKey> keys, List<Term.Column> terms) {
    columns = new int[keys.size()];
    orders = new Order[keys.size()];
    descending = new boolean[keys.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = terms.indexOf(keys.get(i).column());
      orders[i] = Order.of(keys.get(i).column().type());
      descending[i] = keys.get(i).descending();
    }
  }

  /// The column of a key.
  int column(int key) {
    return columns[key];
  }

  /// The rank of each row, in scratch, given the first key.
  Span ranks(Vector first, Workspace w) {
    Span keys = orders[0].keys(first, w);
    Span ranks = w.scratch().allocate(8L * first.length());
    long flip = descending[0] ? -1L : 0;
    for (int row = 0, count = first.length(); row < count; row++) {
      ranks.setLong(8L * row, first.isNull(row) ? NULL_RANK : keys.getLong(8L * row) ^ flip);
    }
    return ranks;
  }

  /// The first key that can differ between two rows that both have `rank`.
  private int firstUndecided(long rank) {
    return orders[0].hasWholeKeys() && rank != NULL_RANK ? 1 : 0;
  }

  /// As [#compare], for rows that both have `rank`.
  int breakTie(long rank, Chunk rows, int row, BoundRow bound) {
    return compareFrom(firstUndecided(rank), rows, row, bound);
  }

  /// Compares a row of flat vectors with the bound.
  int compare(Chunk rows, int row, BoundRow bound) {
    return compareFrom(0, rows, row, bound);
  }

  private int compareFrom(int firstKey, Chunk rows, int row, BoundRow bound) {
    for (int i = firstKey; i < columns.length; i++) {
      Vector x = rows.column(columns[i]);
      Vector y = bound.key(i);
      int sign = Boolean.compare(x.isNull(row), y.isNull(0));
      if (sign == 0 && !x.isNull(row)) {
        sign = descending[i] ? orders[i].compare(y, 0, x, row) : orders[i].compare(x, row, y, 0);
      }
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }
}
