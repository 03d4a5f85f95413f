package dev.eddy.exec.rows;

import dev.eddy.memory.Mask;
import org.jspecify.annotations.Nullable;

/// Which rows a scan may yield, whatever its filter, and how many. The workers of an execution only
/// read it.
public final class Scope {
  private final @Nullable RowSet deleted;
  private final long limit;
  private @Nullable RowSet chosen;

  /// Borrows `deleted`.
  ///
  /// @param limit no stage has a use for more rows than this
  public Scope(@Nullable RowSet deleted, long limit) {
    this.deleted = deleted;
    this.limit = limit;
  }

  /// Borrows the only rows that are wanted; null for all.
  public Scope choose(@Nullable RowSet rows) {
    chosen = rows;
    return this;
  }

  public long limit() {
    return limit;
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
