package dev.eddy.exec.window;

import dev.eddy.memory.paged.PagedBuffer;

/// Numbers the rows of a partition at which a column is not null, for IGNORE NULLS and FILTER.
final class CountedRows {
  private final RowQueue rows;
  private final Budget budget;
  private final int column;
  private final PagedBuffer listed;
  private long scanned;

  CountedRows(RowQueue rows, Budget budget, int column) {
    this.rows = rows;
    this.budget = budget;
    this.column = column;
    listed = new PagedBuffer(rows.memory, 8);
  }

  void restart(long row) {
    listed.clear();
    scanned = row;
  }

  /// Lists those before `end`. Returns false if that needs another step.
  boolean scanTo(long end) {
    for (; scanned < end && budget.spend(1); scanned++) {
      if (!rows.isNull(column, scanned)) {
        listed.growUninitialized(Math.addExact(listed.size(), 1));
        listed.setLong(listed.size() - 1, scanned);
      }
    }
    return scanned >= end;
  }

  /// How many come before a row that has been scanned.
  int before(long row) {
    int low = 0;
    for (int high = listed.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (listed.getLong(middle) < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// The row of that number, or [RowPicker#NONE].
  long get(long number) {
    return number >= 0 && number < listed.size() ? listed.getLong((int) number) : RowPicker.NONE;
  }

  void release() {
    listed.release();
  }
}
