package dev.eddy.exec.rows;

import dev.eddy.memory.Mask;
import dev.eddy.table.rows.RowSet;
import org.jspecify.annotations.Nullable;

/// Which rows of a table a scan may yield, whatever its filter. An execution's threads only read
/// it.
public final class RowScope {
  private @Nullable RowSet deleted;
  private @Nullable RowSet chosen;

  /// Borrows both sets.
  ///
  /// @param chosen the only rows that are wanted, or null for all
  public RowScope set(@Nullable RowSet deleted, @Nullable RowSet chosen) {
    this.deleted = deleted;
    this.chosen = chosen;
    return this;
  }

  public boolean contains(long row) {
    return (chosen == null || chosen.contains(row)) && (deleted == null || !deleted.contains(row));
  }

  /// No row from `row` up to the result is wanted. The result itself most often is.
  public long skipUp(long row) {
    long next = chosen == null ? row : chosen.next(row);
    return deleted == null || next == RowSet.NONE ? next : deleted.nextAbsent(next);
  }

  /// As [#skipUp], downwards to -1.
  public long skipDown(long row) {
    long previous = chosen == null ? row : chosen.previous(row);
    return deleted == null || previous < 0 ? previous : deleted.previousAbsent(previous);
  }

  /// The first row at or after `row` that is not wanted.
  public long firstGap(long row) {
    return Math.min(
        chosen == null ? RowSet.NONE : chosen.nextAbsent(row),
        deleted == null ? RowSet.NONE : deleted.next(row));
  }

  /// Sets bit `i` of `mask` if row `begin + i` is wanted, and clears it if not.
  public void fill(Mask mask, long begin) {
    mask.fill(chosen == null);
    if (chosen != null) {
      chosen.paint(mask, begin, true);
    }
    if (deleted != null) {
      deleted.paint(mask, begin, false);
    }
  }
}
