package dev.eddy.exec.rows;

import dev.eddy.memory.Mask;
import dev.eddy.table.rows.Endings;
import dev.eddy.table.rows.RowSet;
import org.jspecify.annotations.Nullable;

/// Which rows of a table a scan may yield, whatever its filter. An execution's threads only read
/// it.
public final class RowScope {
  /// Bounds the work of looking for a row that has ended.
  private static final int WORDS_SEARCHED = 256;

  private @Nullable RowSet deleted;
  private @Nullable RowSet chosen;
  private @Nullable Endings endings;
  private long visible;
  private boolean findsTombstones;

  /// Borrows both sets.
  ///
  /// @param chosen the only rows that are wanted, or null for all
  public RowScope set(@Nullable RowSet deleted, @Nullable RowSet chosen) {
    this.deleted = deleted;
    this.chosen = chosen;
    endings = null;
    return this;
  }

  /// Also leaves out the rows of a live table that had ended when it had `visible` rows.
  public void setEndings(@Nullable Endings endings, long visible) {
    this.endings = endings;
    this.visible = visible;
  }

  /// Has it keep tombstones from now on. Nothing may be committed while it is used.
  public void findTombstones() {
    findsTombstones = true;
  }

  private long endedWord(Endings rows, long index) {
    return findsTombstones ? rows.supersededWord(index) : rows.word(index, visible);
  }

  public boolean isDeleted(long row) {
    return endings != null
        ? (endedWord(endings, row >>> 6) >>> row & 1) != 0
        : deleted != null && deleted.contains(row);
  }

  public boolean contains(long row) {
    return (chosen == null || chosen.contains(row)) && !isDeleted(row);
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

  /// Every row from `row` up to the result is wanted. The result itself most often is not.
  public long firstGap(long row) {
    if (endings != null) {
      long index = row >>> 6;
      long bits = endedWord(endings, index) & -1L << row;
      for (int left = WORDS_SEARCHED; bits == 0 && left > 0; left--) {
        bits = endedWord(endings, ++index);
      }
      return (index << 6) + Long.numberOfTrailingZeros(bits);
    }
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
    if (endings != null) {
      long low = endedWord(endings, begin >>> 6);
      for (int word = 0; word < mask.wordCount(); word++) {
        long high = endedWord(endings, (begin >>> 6) + word + 1);
        mask.setWord(word, mask.word(word) & ~(low >>> begin | high << 1 << ~begin));
        low = high;
      }
    }
  }
}
