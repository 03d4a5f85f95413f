package dev.eddy.exec.join;

import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.plan.logical.Relation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.Span;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.encodings.workspace.Workspace;
import static java.util.Objects.requireNonNull;

/// The build rows that each row of one probe chunk may match, as ranges of a [JoinTable]'s
/// positions. It gives them out as pairs, a batch at a time. One thread at a time.
final class Matches {
  private static final OwnCompilation EXPAND =
      new OwnCompilation(MethodHandles.lookup(), "expand", Rows.class, Rows.class, Mask.class);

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
  private int count;
  private int next;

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

  /// Applies the bounds, drops the ranges that are left empty, and returns the number of the others.
  private int narrow(int[] rows, int[] firsts, int found) {
    for (int i = 0; i < bounds.length; i++) {
      bounds[i].narrow(requireNonNull(table.sorted).of(i), boundKeys[i], rows, firsts, blockEnds, found);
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

  /// Marks every build row of each range, in place of giving pairs. No range may be part of another.
  void markBuildRows() {
    for (; next < count; next++) {
      int start = starts.span().getInt(4L * next);
      if (!table.isMatched(table.groups.rowAt(start))) {
        for (int at = start, end = single ? start + 1 : ends.span().getInt(4L * next); at < end; at++) {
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
      try {
        EXPAND.method().invokeExact(this, probeRows, positions, settled);
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
    }
    buildRows = table.groups.rowsAt(positions, scratch);
  }

  @SuppressWarnings("unused") // It is called through EXPAND.
  private void expand(Rows probes, Rows positions, @Nullable Mask settled) {
    Span probeOut = probes.distances();
    Span positionOut = positions.distances();
    int room = probes.count();
    int made = 0;
    for (; next < count && made < room; next++) {
      int row = listed.span().getInt(4L * next);
      int at = starts.span().getInt(4L * next);
      int end = single ? at + 1 : ends.span().getInt(4L * next);
      if (settled != null && settled.get(row)) {
        continue;
      }
      // An uneven condition keeps C2 from unrolling a loop that is most often short.
      while (at != end && made != room) {
        probeOut.setInt(4L * made, row);
        positionOut.setInt(4L * made++, at++);
      }
      if (at < end) {
        starts.span().setInt(4L * next, at);
        break;
      }
    }
    probes.truncate(made);
    positions.truncate(made);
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
    return w.scratch().rows(Vectors.lookup(4, rows.distances(), rows.count(), picks, w), picks.count());
  }
}
