package dev.eddy.exec.sort;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.scan.filter.RuntimeBound;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Sort]: holds rows, and then has them in order. Under a limit it holds only the
/// best so far, and tells the scan what a row must beat.
///
/// When its memory runs short and it may spill, it sorts what it holds into a run on disk and
/// starts again. It then merges those runs in the end.
public final class SortSink implements ParallelSink, ScanHints.Provider {
  private final Relation.Sort sort;
  private final RowCounts wanted;
  private final TaskContext context;
  private final SortContext shared;
  private final OrderedJobs jobs;
  private final SortedRows rows;
  private final boolean hasNestedColumn;

  /// Null if it may not spill, as a morsel's never does.
  private final @Nullable SpilledRuns spilled;

  /// Null unless a scan below uses it.
  private @Nullable RuntimeBound bound;

  /// Whether the current input has been added, and only trimming or sorting is left.
  private boolean added;

  /// Whether the rows are being written as a run.
  private boolean spilling;

  /// @param workers may help to merge; null if none should
  public SortSink(
      Relation.Sort sort, RowCounts wanted, TaskContext context, @Nullable WorkerPool workers) {
    this(
        sort,
        wanted,
        context,
        workers,
        new SortContext(sort.columns(), sort.keys(), context.stateMemory()),
        context.settings().spillDirectory() == null ? null : new SpilledRuns(sort, context));
  }

  private SortSink(
      Relation.Sort sort,
      RowCounts wanted,
      TaskContext context,
      @Nullable WorkerPool workers,
      SortContext shared,
      @Nullable SpilledRuns spilled) {
    this.spilled = spilled;
    this.sort = sort;
    this.wanted = wanted;
    this.context = context;
    this.shared = shared;
    jobs = new OrderedJobs(workers, context.wakeup());
    rows = new SortedRows(sort.columns(), sort.keys(), shared, jobs);
    hasNestedColumn = shared.layout.hasNestedColumn();
  }

  @Override
  public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
    Relation.SortKey key = sort.keys().getFirst();
    int column = scan.columns().indexOf(key.column());
    if (!direct
        || sort.wanted().limit() == null
        || scan.outputs().get(column).isComputed()
        || !RuntimeBound.supports(key.column().type())) {
      return ScanHints.NONE;
    }
    bound = new RuntimeBound(key.column().type(), key.descending(), context.scratch().memory());
    return new ScanHints(false, false, null, bound, column, 0, List.of());
  }

  @Override
  public void start() {
    rows.setLimit(wanted.total());
  }

  @Override
  public Step accept(Chunk input) {
    try {
      if (!added) {
        rows.add(input, context.workspace());
        spilling = spilled != null && spilled.shouldTake(rows, input.rowCount());
      } else if (spilling) {
        if (spill() == Step.WAITING) {
          return Step.WAITING;
        }
      } else if (!rows.isFull()) {
        rows.sortBlocks();
      } else if (rows.trim(context.workspace())) {
        // A row that ties on the first key could still win on another.
        tighten(sort.keys().size() > 1);
      }
    } catch (LimitReachedException e) {
      throw explain(e);
    }
    added = spilling || rows.isFull() || rows.hasFullBlock();
    return added ? Step.PROGRESS : Step.NEED_INPUT;
  }

  private Step spill() {
    Step step = requireNonNull(spilled).take(rows);
    spilling = step != Step.FINISHED;
    return step;
  }

  private void tighten(boolean inclusive) {
    if (bound != null && rows.isBounded()) {
      bound.tighten(rows.boundColumn(), rows.boundRow(), inclusive, context.scratch());
    }
  }

  private LimitReachedException explain(LimitReachedException cause) {
    String need =
        spilled == null
            ? "ORDER BY holds its rows in memory, so select fewer, add a small limit, or give the"
                + " engine a spillDirectory: "
            : "ORDER BY needs some memory even when it spills: ";
    return new LimitReachedException(need + cause.getMessage(), cause);
  }

  private void releaseRows() {
    rows.release();
    spilling = false;
    if (spilled != null) {
      spilled.release();
    }
  }

  Relation.SortKey firstKey() {
    return sort.keys().getFirst();
  }

  int keyCount() {
    return sort.keys().size();
  }

  /// The most rows that it keeps.
  long limit() {
    return wanted.total();
  }

  /// Whether it has seen as many rows as its limit.
  boolean isBounded() {
    return rows.isBounded();
  }

  /// Forgets the rows, which will come again among earlier ones. Those that equal the bound may
  /// then win.
  void keepOnlyBound() {
    tighten(true);
    releaseRows();
  }

  @Override
  public void stop() {
    releaseRows();
    added = false;
    if (bound != null) {
      bound.release();
    }
  }

  /// Nested values are found by their numbers in one sink, so runs of them cannot be handed over.
  @Override
  public long reducedMorselRows(long usual, long scanned, long left, int threads) {
    if (!rows.hasLimit() && hasNestedColumn) {
      return 0;
    }
    if (spilled == null || rows.isBounded()) {
      return usual;
    }
    // No morsel can spill.
    double bytesPerRow = (double) rows.usedBytes() / (double) scanned;
    return spilled.isEmpty() ? ParallelSink.fitMorsel(usual, bytesPerRow, threads, context) : 0;
  }

  @Override
  public Local newLocal(TaskContext task) {
    return new Morsel(new SortSink(sort, wanted, task, null, shared, null));
  }

  /// Gives the rows in order, once this sink has finished.
  public Source newSource() {
    return new Sorted();
  }

  private final class Sorted implements Source {
    private final Chunk output = new Chunk(sort.columns().size());

    @Override
    public void start() {}

    @Override
    public Step next() {
      try {
        return spilled == null || spilled.isEmpty()
            ? rows.next(output, context.settings().batchRows(), context.workspace())
            : spilled.next(rows, output);
      } catch (LimitReachedException e) {
        throw explain(e);
      }
    }

    @Override
    public Chunk output() {
      return output;
    }

    @Override
    public boolean tryHalt() {
      return jobs.tryHalt();
    }

    @Override
    public void halt() {
      jobs.halt();
    }

    @Override
    public void stop() {
      releaseRows();
    }
  }

  /// Sorts one morsel into runs, which the main sink takes over. Under a limit it passes on the
  /// morsel's best rows instead.
  private final class Morsel implements Local, ScanHints.Provider {
    private final SortSink own;
    private final Source sorted;
    private final MemoryBudget budget = MemoryBudget.forMorsel(context.stateMemory());
    private boolean reduces;
    private Chunk output;

    Morsel(SortSink own) {
      this.own = own;
      sorted = own.newSource();
      output = sorted.output();
    }

    @Override
    public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
      return own.hintsFor(scan, direct);
    }

    @Override
    public void reset(boolean reduces) {
      own.stop();
      own.start();
      this.reduces = reduces;
      output = sorted.output();
      // The main sink's rows all come earlier, so the morsel's must beat them.
      if (own.bound != null && bound != null) {
        own.bound.adopt(bound, context.scratch());
      }
    }

    @Override
    public Step accept(Chunk input) {
      if (reduces) {
        if (spilled != null && !own.added) {
          budget.require(own.rows.usedBytes());
        }
        return own.accept(input);
      }
      output = input;
      return Step.OUTPUT;
    }

    @Override
    public Step finish() {
      if (own.rows.hasLimit()) {
        return sorted.next();
      }
      return own.rows.sortBlocks() ? Step.FINISHED : Step.PROGRESS;
    }

    @Override
    public Chunk output() {
      return output;
    }

    @Override
    public Step combine() {
      if (!reduces || rows.hasLimit()) {
        return Step.FINISHED;
      }
      try {
        return spilling ? spill() : handOver();
      } catch (LimitReachedException e) {
        throw explain(e);
      }
    }

    private Step handOver() {
      // The main sink's own rows come earlier, and so must be an earlier run.
      if (!rows.sortBlocks()) {
        return Step.PROGRESS;
      }
      rows.adopt(own.rows);
      spilling = spilled != null && spilled.shouldTake(rows, 0);
      return spilling ? Step.PROGRESS : Step.FINISHED;
    }

    @Override
    public void stop() {
      own.stop();
    }
  }
}
