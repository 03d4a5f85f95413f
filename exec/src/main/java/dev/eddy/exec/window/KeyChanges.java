package dev.eddy.exec.window;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Finds the rows at which one key differs from the row before. Nulls equal each other. Immutable.
final class KeyChanges {
  private final int column;
  private final Order order;

  KeyChanges(int column, Type type) {
    this.column = column;
    order = Order.of(type);
  }

  /// Sets the bits of those rows of `block`.
  ///
  /// @param before null for the first block
  void mark(@Nullable RowBlock before, RowBlock block, Mask changes, Workspace w) {
    Vector values = block.columns[column];
    if (before != null && differ(before.columns[column], before.size() - 1, values, 0)) {
      changes.set(0);
    }
    if (values.validity() == null && order.hasWholeKeys()) {
      int mark = w.scratch().mark();
      markKeys(order.keys(values, w), changes);
      w.scratch().rewind(mark);
    } else if (values.validity() == null && values.type().width() == 16) {
      markPairs(values, changes);
    } else {
      for (int row = 1; row < changes.length(); row++) {
        if (differ(values, row - 1, values, row)) {
          changes.set(row);
        }
      }
    }
  }

  private static void markKeys(Span keys, Mask changes) {
    long last = keys.getLong(0);
    for (int start = 0; start < changes.length(); start += 64) {
      long word = 0;
      for (int i = 0, count = Math.min(64, changes.length() - start); i < count; i++) {
        long key = keys.getLong(8L * (start + i));
        long difference = key ^ last;
        word |= ((difference | -difference) >>> 63) << i;
        last = key;
      }
      changes.setWord(start >>> 6, changes.word(start >>> 6) | word);
    }
  }

  /// Values whose two words are equal need no closer look.
  private void markPairs(Vector values, Mask changes) {
    Span words = values.data();
    for (int row = 1; row < changes.length(); row++) {
      long at = 16L * row;
      if ((words.getLong(at) != words.getLong(at - 16)
              || words.getLong(at + 8) != words.getLong(at - 8))
          && order.compare(values, row - 1, values, row) != 0) {
        changes.set(row);
      }
    }
  }

  private boolean differ(Vector a, int aRow, Vector b, int bRow) {
    return (a.isNull(aRow) || b.isNull(bRow))
        ? a.isNull(aRow) != b.isNull(bRow)
        : order.compare(a, aRow, b, bRow) != 0;
  }
}
