package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.GroupSums;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// The group of each row of a chunk, listed by row or by run. A flyweight, which borrows scratch
/// memory.
final class Grouped {
  private static final int LONG_RUN = 16;

  private final GroupSums sums = new GroupSums();
  private Rows ids = new Rows();
  private @Nullable Rows runEnds;
  private @Nullable Mask live;
  private @Nullable Rows weights;
  private @Nullable Rows sifted;
  private int rowCount;
  private int groupCount;

  /// @param ids with a base of 0
  Grouped byRow(Rows ids, int groupCount) {
    this.ids = ids;
    this.groupCount = groupCount;
    rowCount = ids.count();
    runEnds = null;
    live = null;
    weights = null;
    sifted = null;
    return this;
  }

  Grouped byRun(Rows ids, Rows ends, int groupCount) {
    byRow(ids, groupCount);
    runEnds = ends;
    rowCount = ends.get(ends.count() - 1);
    return this;
  }

  /// Puts every row in group 0, of which there is no other.
  Grouped asOne(int rowCount, Scratch scratch) {
    Rows id = scratch.rows(1);
    Rows end = scratch.rows(1);
    id.set(0, 0);
    end.set(0, rowCount);
    return byRun(id, end, 1);
  }

  /// Leaves out the rows whose bit is clear. Each is still listed, in a group that exists.
  void setLive(Mask live, Scratch scratch) {
    this.live = live;
    sifted = runEnds == null && hasFewGroups() ? sift(ids, live, scratch) : null;
  }

  /// Has each row, of those listed by row, stand for a number of equal ones.
  Grouped setWeights(Rows weights) {
    this.weights = weights;
    return this;
  }

  @Nullable Rows weights() {
    return weights;
  }

  /// Null if the groups are listed by row.
  @Nullable Rows runEnds() {
    return runEnds;
  }

  /// As [#runEnds], but null too if the runs are so short that one loop over the rows is quicker.
  @Nullable Rows longRunEnds() {
    return runEnds != null && (groupCount == 1 || runEnds.count() <= rowCount / LONG_RUN)
        ? runEnds
        : null;
  }

  /// The group of each row, or of each run.
  Rows ids() {
    return ids;
  }

  Rows idsByRow(Workspace w) {
    return runEnds == null ? ids : Vectors.expand(ids, runEnds, w);
  }

  /// The rows that count, given a column's validity; null if they all do.
  @Nullable Mask counted(@Nullable Mask valid, Scratch scratch) {
    if (valid == null || live == null) {
      return valid == null ? live : valid;
    }
    Mask both = scratch.copy(live);
    both.and(valid);
    return both;
  }

  /// Whether [GroupSums] has room for every group.
  boolean hasFewGroups() {
    return groupCount <= GroupSums.NO_GROUP;
  }

  /// Space for a kernel's sums of few groups, which the accumulators use in turn.
  GroupSums sums() {
    return sums;
  }

  /// For few groups, listed by row: [#ids], with [GroupSums#NO_GROUP] for rows that do not count.
  Rows sifted(@Nullable Mask valid, Scratch scratch) {
    Rows listed = sifted == null ? ids : sifted;
    return valid == null ? listed : sift(listed, valid, scratch);
  }

  private static Rows sift(Rows ids, Mask kept, Scratch scratch) {
    Rows copy = scratch.rows(ids.count());
    copy.distances().copyFrom(0, ids.distances(), 0, 4L * ids.count());
    overwrite(copy.distances(), 4, kept, ids.count(), GroupSums.NO_GROUP);
    return copy;
  }

  /// Sets each of `count` values, of 4 or 8 bytes, whose bit in `kept` is clear.
  private static void overwrite(Span values, int width, Mask kept, int count, long value) {
    for (int start = 0; start < count; start += 64) {
      long word = kept.clearBits(start, count);
      for (; word != 0; word &= word - 1) {
        values.setAt(width, start + Long.numberOfTrailingZeros(word), value);
      }
    }
  }

  /// `longs`, or a copy with `neutral` in place of each that is not `counted`.
  static Span neutralize(
      Span longs, int count, @Nullable Mask counted, long neutral, Scratch scratch) {
    if (counted == null) {
      return longs;
    }
    Span copy = scratch.allocate(8L * count);
    copy.copyFrom(0, longs, 0, 8L * count);
    overwrite(copy, 8, counted, count, neutral);
    return copy;
  }

  int rowCount() {
    return rowCount;
  }

  /// The groups so far, those of earlier chunks included.
  int groupCount() {
    return groupCount;
  }
}
