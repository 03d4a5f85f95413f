package dev.eddy.exec.scan.column;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.kernel.FastLanes;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// The rows of one batch, among a span of consecutive rows. It borrows scratch memory.
public final class Selection {
  /// Of every so many rows, one may be left as a gap.
  private static final int ROWS_PER_GAP = 8;

  /// So many wanted rows in a row are cheaper as a batch of their own than picked out of a larger.
  private static final int LONG_STRETCH = 128;

  private int mostRows = Integer.MAX_VALUE;
  private boolean unexpanded;
  private boolean leavesGaps;
  private @Nullable Mask live;
  private int start;
  private int span;
  private int count;
  private @Nullable Rows rows;
  private @Nullable Mask denseMask;

  /// Lets arrays stay dictionaries or runs; and if `gaps`, has [#cut] keep a few unwanted rows
  /// rather than move all the others.
  public void feedAggregate(boolean gaps) {
    unexpanded = true;
    leavesGaps = gaps;
  }

  /// Has [#cut] take fewer rows than a batch may have, for rows that are costly.
  public void limitRows(int rows) {
    mostRows = rows;
  }

  boolean isUnexpanded() {
    return unexpanded;
  }

  /// The rows that are wanted, if the selection has gaps; or else null.
  public @Nullable Mask live() {
    return live;
  }

  /// Where the span starts in the mask that it was cut from.
  public int start() {
    return start;
  }

  public int span() {
    return span;
  }

  public int count() {
    return count;
  }

  /// The rows, counted from the start of the span; null if they are all of it.
  public @Nullable Rows rows() {
    return rows;
  }

  /// The same rows as bits, if there are so many that decoding the whole span is quicker.
  public @Nullable Mask denseMask() {
    return denseMask;
  }

  public Selection all(int start, int count) {
    this.start = start;
    this.span = count;
    this.count = count;
    rows = null;
    denseMask = null;
    live = null;
    return this;
  }

  /// Borrows distances from `start` that ascend from 0 without repeats.
  public Selection listed(int start, Rows distances) {
    all(start, distances.count());
    span = distances.get(count - 1) + 1;
    rows = span == count ? null : distances;
    return this;
  }

  /// Takes the next batch of set bits of `[from, limit)`, the first of which is `first`.
  ///
  /// @param origin the table row of the mask's bit 0; spans keep to blocks of the table if they can
  public Selection cut(
      Mask mask, int from, int first, int limit, long origin, ScanContext context) {
    int batchRows = Math.min(mostRows, context.settings().batchRows());
    int grid = Math.min(FastLanes.BLOCK, Integer.highestOneBit(batchRows));
    int begin = Math.max(from, first - (int) ((origin + first) & (grid - 1)));
    int end = (int) Math.min(limit, ((origin + begin + batchRows) & -grid) - origin);
    int kept = mask.count(begin, end);
    if (kept == end - begin) {
      return all(begin, kept);
    }
    Scratch scratch = context.scratch();
    boolean dense = kept >= context.settings().denseThreshold() * (end - begin);
    if (dense && mask.count(first, first + kept) == kept) {
      return all(first, kept);
    }
    if (leavesGaps && end - begin - kept <= (end - begin) / ROWS_PER_GAP) {
      all(begin, end - begin).live = scratch.copy(mask, begin, end - begin);
      return this;
    }
    if (unexpanded && 2 * kept <= end - begin) {
      int stretch = stretchEnd(mask, first, end) - first;
      if (stretch >= LONG_STRETCH) {
        return all(first, stretch);
      }
    }
    if (dense) {
      all(begin, end - begin);
      denseMask = scratch.copy(mask, begin, span);
      rows = context.workspace().kernels().list(denseMask, kept, scratch);
      count = kept;
      return this;
    }
    Rows listed = scratch.rows(Math.min(batchRows, limit - first));
    mask.list(first, limit, listed);
    all(first, listed.count());
    span = count < batchRows ? limit - first : listed.get(count - 1) + 1;
    rows = listed;
    return this;
  }

  /// The first clear bit from `from` on, or `to` if there is none before it.
  private static int stretchEnd(Mask mask, int from, int to) {
    for (int at = from; at < to; at = (at | 63) + 1) {
      long clear = ~mask.word(at >>> 6) >>> at;
      if (clear != 0) {
        return Math.min(to, at + Long.numberOfTrailingZeros(clear));
      }
    }
    return to;
  }
}
