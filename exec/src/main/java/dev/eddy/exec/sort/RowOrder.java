package dev.eddy.exec.sort;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Orders rows by several keys, each in its own direction, with nulls last. Immutable.
///
/// Each row has a *rank*, a long from its first key. Rows of unequal rank need no other comparison.
final class RowOrder {
  private static final long NULL_RANK = Long.MAX_VALUE;

  // Comparing a key of two held rows misses the cache, and may then read all of its bytes.
  private static final int KEY_COST = 8;
  private static final int BYTES_PER_COST = 16;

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

  int firstColumn() {
    return columns[0];
  }

  /// The rank of each row, in scratch.
  Span ranks(Vector[] rows, Workspace w) {
    Vector first = rows[columns[0]];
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

  /// Whether two rows that both have `rank` are equal in every key.
  boolean decides(long rank) {
    return firstUndecided(rank) == columns.length;
  }

  /// Compares two held rows that both have `rank`.
  int breakTie(long rank, PagedVector[] rows, int a, int b) {
    for (int i = firstUndecided(rank); i < columns.length; i++) {
      PagedVector values = rows[columns[i]];
      int sign = Boolean.compare(values.isNull(a), values.isNull(b));
      if (sign == 0 && !values.isNull(a)) {
        sign = directed(i, orders[i].compare(values, a, b));
      }
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  /// Compares an incoming row with a held one. Both have `rank`.
  int breakTie(long rank, Vector[] a, int aRow, PagedVector[] b, int bRow) {
    for (int i = firstUndecided(rank); i < columns.length; i++) {
      Vector x = a[columns[i]];
      PagedVector y = b[columns[i]];
      int sign = Boolean.compare(x.isNull(aRow), y.isNull(bRow));
      if (sign == 0 && !x.isNull(aRow)) {
        sign = directed(i, orders[i].compare(x, aRow, y, bRow));
      }
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  private int directed(int key, int sign) {
    return descending[key] ? -sign : sign;
  }

  /// About how many comparisons of ranks take as long as breaking one tie among these rows.
  long tieCost(PagedVector[] rows) {
    long cost = 0;
    for (int column : columns) {
      cost +=
          KEY_COST + rows[column].usedBytes() / Math.max(1, rows[column].length()) / BYTES_PER_COST;
    }
    return cost;
  }
}
