package dev.eddy.exec.sort;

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
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Sort]: holds rows, and then has them in order. Under a limit it holds only the
/// best so far, and tells the scan what a row must beat.
public final class SortSink implements ParallelSink, ScanHints.Provider {
  private final Relation.Sort sort;
  private final RowCounts wanted;
  private final TaskContext context;
  private final SortContext shared;
  private final OrderedJobs jobs;
  private final SortedRows rows;
  private final boolean hasNestedColumn;

  /// Null unless a scan below uses it.
  private @Nullable RuntimeBound bound;

  /// Whether the current input has been added, and only trimming or sorting is left.
  private boolean added;

  /// @param workers may help to merge; null if none should
  public SortSink(
      Relation.Sort sort, RowCounts wanted, TaskContext context, @Nullable WorkerPool workers) {
    this(
        sort,
        wanted,
        context,
        workers,
        new SortContext(sort.columns(), sort.keys(), context.stateMemory()));
  }

  private SortSink(
      Relation.Sort sort,
      RowCounts wanted,
      TaskContext context,
      @Nullable WorkerPool workers,
      SortContext shared) {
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
    return new ScanHints(false, false, null, bound, column, 0);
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
      } else if (!rows.isFull()) {
        rows.sortBlocks();
      } else if (rows.trim(context.workspace())) {
        // A row that ties on the first key could still win on another.
        tighten(sort.keys().size() > 1);
      }
    } catch (LimitReachedException e) {
      throw explain(e);
    }
    added = rows.isFull() || rows.hasFullBlock();
    return added ? Step.PROGRESS : Step.NEED_INPUT;
  }

  private void tighten(boolean inclusive) {
    if (bound != null && rows.isBounded()) {
      bound.tighten(rows.boundColumn(), rows.boundRow(), inclusive, context.scratch());
    }
  }

  private boolean sortBlocks() {
    try {
      return rows.sortBlocks();
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  private static LimitReachedException explain(LimitReachedException cause) {
    return new LimitReachedException(
        "ORDER BY holds its rows in memory, so select fewer or add a small limit: "
            + cause.getMessage(),
        cause);
  }

  Relation.SortKey firstKey() {
    return sort.keys().getFirst();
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
    rows.release();
  }

  @Override
  public void stop() {
    rows.release();
    added = false;
    if (bound != null) {
      bound.release();
    }
  }

  /// Nested values are found by their numbers in one sink, so runs of them cannot be handed over.
  @Override
  public long reducedMorselRows(long usual, long scanned, long left, int threads) {
    return rows.hasLimit() || !hasNestedColumn ? usual : 0;
  }

  @Override
  public Local newLocal(TaskContext task) {
    return new Morsel(new SortSink(sort, wanted, task, null, shared));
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
        return rows.next(output, context.settings().batchRows(), context.workspace());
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
      rows.release();
    }
  }

  /// Sorts one morsel into runs, which the main sink takes over. Under a limit it passes on the
  /// morsel's best rows instead.
  private final class Morsel implements Local, ScanHints.Provider {
    private final SortSink own;
    private final Source sorted;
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
      return own.sortBlocks() ? Step.FINISHED : Step.PROGRESS;
    }

    @Override
    public Chunk output() {
      return output;
    }

    @Override
    public boolean combine() {
      if (!reduces || rows.hasLimit()) {
        return true;
      }
      // The main sink's own rows come earlier, and so must be an earlier run.
      if (!sortBlocks()) {
        return false;
      }
      rows.adopt(own.rows);
      return true;
    }

    @Override
    public void stop() {
      own.stop();
    }
  }
}
