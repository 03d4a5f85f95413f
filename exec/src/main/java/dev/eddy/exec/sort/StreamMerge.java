package dev.eddy.exec.sort;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;

/// Merges sorted runs of frames as they are read, in *rounds*. For the cursor's thread.
///
/// In a round each run offers its next few rows. The least of the offers' last rows is the *bound*:
/// no row that has not been offered can come before it. The rows up to it are copied to a [Sorter],
/// and put in order within the cache. Meanwhile the next pages are read.
final class StreamMerge {
  static final int MAX_RUNS = MergePartitioner.MAX_RUNS;

  /// A run's offer may lie in two frames.
  static final int MAX_SLICES = 2 * MAX_RUNS;

  private static final int NO_BOUND = -1;

  /// The work of looking at a run, in the units of [Work].
  private static final int RUN_COST = 256;

  private enum Phase {
    BOUNDING,
    COPYING,
    GIVING
  }

  private final Spill spill;
  private final TaskContext context;
  private final FrameFormat format;
  private final RowOrder order;
  private final BoundRow bound;
  private final Sorter sorter;
  private final Chunk frame;
  private final List<FrameReader> readers = new ArrayList<>();

  // For each run: its next row in its current frame, and how many rows it offers.
  private final int[] positions = new int[MAX_RUNS];
  private final int[] offers = new int[MAX_RUNS];

  private int runCount;
  private Phase phase = Phase.BOUNDING;

  /// The run that the phase has come to.
  private int run;

  private int boundRun = NO_BOUND;

  StreamMerge(
      List<Term.Column> columns,
      List<Relation.SortKey> keys,
      FrameFormat format,
      Sorter sorter,
      Spill spill,
      TaskContext context) {
    this.spill = spill;
    this.context = context;
    this.format = format;
    order = new RowOrder(keys, columns);
    bound = new BoundRow(keys, order, spill.memory());
    this.sorter = sorter;
    frame = new Chunk(columns.size());
  }

  /// Borrows runs `[from, to)` until it has finished or is released.
  void start(List<FrameStream> runs, int from, int to) {
    release();
    while (runCount < to - from) {
      if (readers.size() == runCount) {
        readers.add(new FrameReader(spill));
      }
      FrameStream stream = runs.get(from + runCount);
      positions[runCount] = 0;
      // Few runs make short rounds, which could not hide the wait for a page.
      long pages =
          (long) FrameReader.MAX_PAGES * spill.pageBytes() / stream.largestPage() / (to - from);
      readers.get(runCount++).open(stream, Math.clamp(2 * pages, 2, FrameReader.MAX_PAGES));
    }
  }

  /// Works towards the next rows. After OUTPUT, `out` has up to `most` of them.
  Step next(Chunk out, int most) {
    return switch (phase) {
      case BOUNDING -> findBound();
      case COPYING -> copy();
      case GIVING -> give(out, most);
    };
  }

  private Step findBound() {
    for (int work = 0; run < runCount; run++, work += RUN_COST) {
      FrameReader reader = readers.get(run);
      if (work >= Work.PER_STEP) {
        return Step.PROGRESS;
      }
      if (!reader.isReady(0) || !reader.isReady(1)) {
        return Step.WAITING;
      }
      offers[run] = reader.has(0) ? offer(reader) : 0;
    }
    run = 0;
    phase = Phase.COPYING;
    return Step.PROGRESS;
  }

  /// Lowers the bound to the last row of the run's offer, and returns its rows.
  private int offer(FrameReader reader) {
    int current = reader.rowCount(0);
    int left = current - positions[run];
    int next = reader.has(1) ? reader.rowCount(1) : 0;
    // A round's rows then fit one block, and take about a page for each run.
    int count = Math.min(Math.min(Block.ROW_MASK / runCount, Math.max(current, next)), left + next);
    if (count == left && next == 0) {
      return left;
    }
    reader.read(count > left ? 1 : 0, format, frame, context.scratch());
    int last = positions[run] + count - 1 - (count > left ? current : 0);
    if (boundRun == NO_BOUND || order.compare(frame, last, bound) < 0) {
      bound.set(frame, last);
      boundRun = run;
    }
    return count;
  }

  private Step copy() {
    int enough = sorter.count() + Work.PER_STEP / frame.columnCount() * 4;
    for (; run < runCount && sorter.count() <= enough; run++) {
      for (int left = offers[run]; left > 0; ) {
        left = copyFromFrame(readers.get(run), left);
      }
    }
    phase = run == runCount ? Phase.GIVING : phase;
    // Few runs are read far enough ahead for their reads to wait for company.
    if (run == runCount && runCount > FrameReader.MAX_PAGES / 4) {
      spill.flush();
    }
    return Step.PROGRESS;
  }

  /// Copies those of the offered rows in the current frame that do not come after the bound.
  /// Returns how many of the next frame's may follow.
  private int copyFromFrame(FrameReader reader, int offered) {
    reader.read(0, format, frame, context.scratch());
    int start = positions[run];
    int most = Math.min(frame.rowCount(), start + offered);
    int end = boundRun == NO_BOUND || boundRun == run ? most : firstAfterBound(start, most);
    if (end > start) {
      sorter.add(frame, start, end, context.workspace());
    }
    if (end < frame.rowCount()) {
      positions[run] = end;
      return 0;
    }
    positions[run] = 0;
    reader.advance();
    return offered - (end - start);
  }

  private int firstAfterBound(int low, int high) {
    // Runs that do not overlap need only the first guess.
    for (int row = low; low < high; row = (low + high) >>> 1) {
      int sign = order.compare(frame, row, bound);
      if (sign < 0 || (sign == 0 && run < boundRun)) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    return low;
  }

  private Step give(Chunk out, int most) {
    if (sorter.count() == 0) {
      return Step.FINISHED;
    }
    Step step = sorter.next(out, most, false, context.workspace());
    if (step != Step.FINISHED) {
      return step;
    }
    endRound();
    return Step.PROGRESS;
  }

  private void endRound() {
    sorter.clear();
    phase = Phase.BOUNDING;
    run = 0;
    boundRun = NO_BOUND;
  }

  /// Lets go of the runs, and gives all memory back. It can be used again.
  void release() {
    endRound();
    sorter.release();
    bound.release();
    while (runCount > 0) {
      readers.get(--runCount).close();
    }
  }
}
