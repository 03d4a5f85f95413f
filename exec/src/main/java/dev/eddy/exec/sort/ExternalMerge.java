package dev.eddy.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Owns any number of sorted runs of frames, and gives their rows in order. Equal rows come in the
/// order of their runs. If memory cannot hold a few pages of every run, it first merges neighbours
/// into longer runs. For the cursor's thread.
public final class ExternalMerge {
  /// Two that are being read, and about one in the sorter.
  private static final int PAGES_PER_RUN = 3;

  private static final int ROWS_PER_STEP = 4096;

  private final Spill spill;
  private final TaskContext context;
  private final MemoryBudget budget;
  private final FrameFormat format;
  private final FrameWriter writer;
  private final StreamMerge merge;
  private final Chunk merged;
  private final List<FrameStream> runs = new ArrayList<>();

  /// The run that is being written.
  private @Nullable FrameStream open;

  /// The runs before this have no frames in memory.
  private int written;

  // The runs that are being merged. The range is empty between merges.
  private int groupStart;
  private int groupEnd;

  /// For the rows of a sort, which keep their row numbers.
  static ExternalMerge of(Relation.Sort sort, Spill spill, TaskContext context) {
    SortContext own = new SortContext(sort.columns(), sort.keys(), spill.memory());
    Sorter sorter = new RowSorter(own, new OrderedJobs(null, context.wakeup()));
    return new ExternalMerge(sort.columns(), sort.keys(), true, sorter, spill, context);
  }

  /// For rows in the order of their last column, which has i64 numbers that are all different and
  /// not negative.
  public static ExternalMerge byNumber(List<Type> types, Spill spill, TaskContext context) {
    List<Term.Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Term.Column(i, types.get(i), "", false))
            .toList();
    List<Relation.SortKey> keys = List.of(new Relation.SortKey(columns.getLast(), false));
    Sorter sorter = new RankSorter(types, StreamMerge.MAX_SLICES, spill.memory());
    return new ExternalMerge(columns, keys, false, sorter, spill, context);
  }

  private ExternalMerge(
      List<Term.Column> columns,
      List<Relation.SortKey> keys,
      boolean numbered,
      Sorter sorter,
      Spill spill,
      TaskContext context) {
    this.spill = spill;
    this.context = context;
    budget = spill.newBudget();
    format = new FrameFormat(0, columns.stream().map(Term::type).toList(), numbered);
    writer = new FrameWriter(spill);
    merge = new StreamMerge(columns, keys, format, sorter, spill, context);
    merged = new Chunk(columns.size());
  }

  /// Takes over a run of frames of the columns, which comes after the others.
  public void add(FrameStream run) {
    if (run.isEmpty()) {
      spill.release(run);
    } else {
      runs.add(run);
    }
  }

  /// Does a bounded part of moving the runs to the file, all but the last page of an open one.
  /// Answers PROGRESS, WAITING or FINISHED.
  public Step write() {
    Step step = Step.FINISHED;
    while (written < runs.size()
        && (step = spill.write(runs.get(written), true)) == Step.FINISHED) {
      written++;
    }
    return step == Step.FINISHED && open != null ? spill.write(open, false) : step;
  }

  /// Copies flat rows to the end of the open run.
  void append(Chunk rows) {
    if (open == null) {
      open = spill.newStream();
    }
    writer.append(open, format, rows, context.workspace());
  }

  /// Makes the open run, if there is one, the last.
  void closeRun() {
    if (open != null) {
      add(open);
      open = null;
    }
  }

  /// Works towards the next rows. After OUTPUT, `out` has up to `most` of them, in as many of the
  /// columns as it has room for. No run may be added afterwards.
  public Step next(Chunk out, int most) {
    if (groupStart == groupEnd) {
      return runs.isEmpty() ? Step.FINISHED : startGroup();
    }
    return groupEnd - groupStart == runs.size() ? merge.next(out, most) : mergeGroup();
  }

  private Step startGroup() {
    if (!spill.hasCaughtUp()) {
      return Step.WAITING;
    }
    int fanIn = fanIn();
    int surplus = runs.size() - fanIn;
    groupStart = surplus <= 0 || runs.size() - groupStart < 2 ? 0 : groupStart;
    groupEnd =
        surplus <= 0
            ? runs.size()
            : Math.min(runs.size(), groupStart + Math.min(fanIn, surplus + 1));
    merge.start(runs, groupStart, groupEnd);
    return Step.PROGRESS;
  }

  private int fanIn() {
    int most = Math.min(runs.size(), StreamMerge.MAX_RUNS);
    if (!spill.isUsed()) {
      return most;
    }
    long pageBytes = 0;
    for (int run = 0; run < runs.size(); run++) {
      pageBytes += runs.get(run).largestPage();
    }
    long runBytes = PAGES_PER_RUN * pageBytes / runs.size();
    return Math.max(2, (int) (budget.afford(most * runBytes) / runBytes));
  }

  private Step mergeGroup() {
    Step step = open == null ? Step.FINISHED : spill.write(open, false);
    if (step == Step.FINISHED) {
      step = merge.next(merged, ROWS_PER_STEP);
    }
    if (step == Step.OUTPUT) {
      append(merged);
    } else if (step == Step.FINISHED
        && (step = spill.write(requireNonNull(open), true)) == Step.FINISHED) {
      for (; groupEnd > groupStart + 1; groupEnd--) {
        spill.release(runs.remove(groupEnd - 1));
      }
      spill.release(runs.set(groupStart++, open));
      open = null;
    }
    return step.asUnfinished();
  }

  /// Forgets the runs, and gives all memory back. It can be used again.
  public void release() {
    merge.release();
    if (open != null) {
      spill.release(open);
      open = null;
    }
    while (!runs.isEmpty()) {
      spill.release(runs.removeLast());
    }
    written = 0;
    groupStart = 0;
    groupEnd = 0;
  }
}
