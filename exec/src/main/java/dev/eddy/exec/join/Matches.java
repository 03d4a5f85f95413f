package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import org.jspecify.annotations.Nullable;

/// The build rows that each row of one probe chunk may match, as ranges of a [JoinTable]'s
/// positions. It gives them out as pairs, a batch at a time. One thread at a time.
final class Matches {
  // Pairs are listed so many at a time, in strides of so many.
  private static final int PAIRS = 1024;
  private static final int STRIDE = 8;

  private final JoinTable table;
  private final KeyFinder finder;
  private final BoundSearch[] bounds;
  private final Span[] boundKeys;
  private final boolean nearestOnly;

  // An i32 for each probe row that has a range. They outlast a step, which scratch does not.
  private final GrowableBuffer listed;
  private final GrowableBuffer starts;
  private final GrowableBuffer ends;

  private final int[] blockEnds = new int[Blocks.LENGTH];
  private final int[] pairRows = new int[PAIRS + STRIDE];
  private final int[] pairPositions = new int[PAIRS + STRIDE];
  private int count;
  private int next;

  /// The first range of the block at hand that still has positions to give.
  private int range;

  /// Whether every range has one position, so that [#ends] is not kept.
  private boolean single;

  // The last batch of pairs, in scratch.
  private Rows probeRows = new Rows();
  private Rows buildRows = new Rows();

  Matches(Relation.HashJoin join, JoinTable table, TaskContext context) {
    this.table = table;
    finder = new KeyFinder(join, table, context);
    bounds =
        join.condition().bounds().stream()
            .map(bound -> new BoundSearch(bound, join.probe().columns()))
            .toArray(BoundSearch[]::new);
    boundKeys = new Span[bounds.length];
    nearestOnly = join.kind().isAsOf();
    listed = context.resources().newBuffer();
    starts = context.resources().newBuffer();
    ends = context.resources().newBuffer();
  }

  /// Finds the ranges of a chunk's rows.
  void find(Chunk input, Workspace w) {
    int rows = input.rowCount();
    Rows ids = finder.find(input, w);
    for (int i = 0; i < bounds.length; i++) {
      Vector values = Vectors.flatten(input.column(bounds[i].column), w);
      KeyColumn.overwrite(ids, values.validity(), WordIds.NONE);
      boundKeys[i] = bounds[i].order.keys(values, w);
    }
    single = nearestOnly || table.hasKeysOnly() || table.groups.isUnique();
    listed.reserve(4L * rows);
    starts.reserve(4L * rows);
    ends.reserve(4L * rows);
    count = 0;
    next = 0;
    Blocks block = w.scratch().heapBlocks();
    for (int from = 0; from < rows; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, rows - from);
      ids.distances().copyTo(4L * from, block.ints, size);
      int found = keepPresent(block.ints, size, from, block.moreInts);
      if (!single || bounds.length > 0) {
        table.groups.findRanges(block.ints, found, blockEnds);
        found = bounds.length == 0 ? found : narrow(block.moreInts, block.ints, found);
        ends.span().copyFrom(4L * count, blockEnds, found);
      }
      listed.span().copyFrom(4L * count, block.moreInts, found);
      starts.span().copyFrom(4L * count, block.ints, found);
      count += found;
    }
  }

  private static int keepPresent(int[] ids, int size, int first, int[] rows) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      int id = ids[i];
      ids[kept] = id;
      rows[kept] = first + i;
      kept += ~id >>> 31;
    }
    return kept;
  }

  /// Applies the bounds, drops the ranges that are left empty, and returns the number of the
  /// others.
  private int narrow(int[] rows, int[] firsts, int found) {
    for (int i = 0; i < bounds.length; i++) {
      bounds[i].narrow(
          requireNonNull(table.sorted).of(i), boundKeys[i], rows, firsts, blockEnds, found);
    }
    boolean takesLast = nearestOnly && bounds[0].isUpper();
    int kept = 0;
    for (int i = 0; i < found; i++) {
      int start = firsts[i];
      int end = blockEnds[i];
      rows[kept] = rows[i];
      firsts[kept] = takesLast ? end - 1 : start;
      blockEnds[kept] = end;
      kept += (start - end) >>> 31;
    }
    return kept;
  }

  boolean hasMore() {
    return next < count;
  }

  /// Whether the pairs are one for each of so many probe rows.
  boolean areOneEach(int rows) {
    return single && count == rows;
  }

  /// Sets the bit of each probe row that has a range, in place of giving pairs.
  void markProbeRows(Mask matched) {
    for (Span rows = listed.span(); next < count; next++) {
      matched.set(rows.getInt(4L * next));
    }
  }

  /// Marks every build row of each range, in place of giving pairs. No range may be part of
  /// another.
  void markBuildRows() {
    for (; next < count; next++) {
      int start = starts.span().getInt(4L * next);
      if (!table.isMatched(table.groups.rowAt(start))) {
        for (int at = start, end = single ? start + 1 : ends.span().getInt(4L * next);
            at < end;
            at++) {
          table.setMatched(table.groups.rowAt(at));
        }
      }
    }
  }

  /// Makes the next pairs, which may be none, the [#probeRows] and [#buildRows].
  ///
  /// @param settled probe rows that need no more pairs, or null
  void advance(int most, @Nullable Mask settled, Scratch scratch) {
    int size = single ? Math.min(most, count - next) : most;
    probeRows = scratch.rows(size);
    Rows positions = scratch.rows(size);
    if (single && settled == null) {
      probeRows.distances().copyFrom(0, listed.span(), 4L * next, 4L * size);
      positions.distances().copyFrom(0, starts.span(), 4L * next, 4L * size);
      next += size;
    } else {
      expand(probeRows, positions, settled, scratch.heapBlocks());
    }
    buildRows = table.groups.rowsAt(positions, scratch);
  }

  /// Fills two lists with pairs, a block of ranges at a time.
  private void expand(Rows probes, Rows positions, @Nullable Mask settled, Blocks block) {
    int made = 0;
    while (next < count && made < probes.count()) {
      int ranges = Math.min(Blocks.LENGTH, count - next);
      listed.span().copyTo(4L * next, block.moreInts, ranges);
      starts.span().copyTo(4L * next, block.ints, ranges);
      if (single) {
        KeyGroups.endsOfOne(block.ints, ranges, blockEnds);
      } else {
        ends.span().copyTo(4L * next, blockEnds, ranges);
      }
      for (int i = 0; settled != null && i < ranges; i++) {
        blockEnds[i] = settled.get(block.moreInts[i]) ? block.ints[i] : blockEnds[i];
      }
      range = 0;
      for (int size; range < ranges && made < probes.count(); made += size) {
        size = pair(block.moreInts, block.ints, ranges, Math.min(PAIRS, probes.count() - made));
        probes.distances().copyFrom(4L * made, pairRows, size);
        positions.distances().copyFrom(4L * made, pairPositions, size);
      }
      next += range;
      if (range < ranges) {
        starts.span().setInt(4L * next, block.ints[range]);
      }
    }
    probes.truncate(made);
    positions.truncate(made);
  }

  /// Lists up to `room` pairs from the current [#range] on, and returns their number.
  private int pair(int[] rows, int[] firsts, int ranges, int room) {
    int made = 0;
    int i = range;
    for (; i < ranges; i++) {
      int row = rows[i];
      int at = firsts[i];
      int length = Math.min(blockEnds[i] - at, room - made);
      // Short ranges are written whole and then some, so that their lengths cause no branch.
      int done = 0;
      do {
        for (int j = 0; j < STRIDE; j++) {
          pairRows[made + done + j] = row;
          pairPositions[made + done + j] = at + done + j;
        }
        done += STRIDE;
      } while (done < length);
      made += length;
      if (at + length < blockEnds[i]) {
        firsts[i] = at + length;
        break;
      }
    }
    range = i;
    return made;
  }

  Rows probeRows() {
    return probeRows;
  }

  Rows buildRows() {
    return buildRows;
  }

  /// Drops the pairs of this batch whose bit is clear.
  void keep(Mask kept, Workspace w) {
    Rows picks = w.scratch().rows(kept);
    probeRows = pick(probeRows, picks, w);
    buildRows = pick(buildRows, picks, w);
  }

  private static Rows pick(Rows rows, Rows picks, Workspace w) {
    return w.scratch()
        .rows(Vectors.lookup(4, rows.distances(), rows.count(), picks, w), picks.count());
  }
}
