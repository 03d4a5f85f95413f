package dev.eddy.exec.sort;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.HeldRows;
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
  private final SortedRows rows;

  /// Null unless a scan below uses it.
  private @Nullable RuntimeBound bound;

  /// Whether the current input has been added, and only trimming is left.
  private boolean added;

  public SortSink(Relation.Sort sort, RowCounts wanted, TaskContext context) {
    this.sort = sort;
    this.wanted = wanted;
    this.context = context;
    rows = new SortedRows(sort.columns(), sort.keys(), context.stateMemory());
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
      } else if (rows.trim(context.workspace())) {
        // A row that ties on the first key could still win on another.
        tighten(sort.keys().size() > 1);
      }
    } catch (LimitReachedException e) {
      throw explain(e);
    }
    added = rows.isFull();
    return added ? Step.PROGRESS : Step.NEED_INPUT;
  }

  private void tighten(boolean inclusive) {
    if (bound != null && rows.isBounded()) {
      bound.tighten(rows.boundColumn(), rows.boundRow(), inclusive, context.scratch());
    }
  }

  @Override
  public Step finish() {
    try {
      return rows.sort() ? Step.FINISHED : Step.PROGRESS;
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

  @Override
  public Local newLocal(TaskContext task) {
    return new Run(new SortSink(sort, wanted, task));
  }

  /// Gives the rows in order, once this sink has finished.
  public Source newSource() {
    return new Sorted();
  }

  private final class Sorted extends HeldRows {
    Sorted() {
      super(sort.columns().size(), context);
    }

    @Override
    protected int rowCount() {
      return rows.count();
    }

    @Override
    protected void read(int from, int count, Chunk into) {
      rows.read(from, count, into, context.workspace());
    }

    @Override
    public void stop() {
      rows.release();
    }
  }

  /// Sorts one morsel, and passes it on as a run that the main sink need only merge.
  private final class Run implements Local, ScanHints.Provider {
    private final SortSink own;
    private final Source sorted;

    Run(SortSink own) {
      this.own = own;
      sorted = own.newSource();
    }

    @Override
    public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
      return own.hintsFor(scan, direct);
    }

    @Override
    public void reset(boolean reduces) {
      own.stop();
      own.start();
      sorted.start();
      // The main sink's rows all come earlier, so the morsel's must beat them.
      if (own.bound != null && bound != null) {
        own.bound.adopt(bound, context.scratch());
      }
    }

    @Override
    public Step accept(Chunk input) {
      return own.accept(input);
    }

    @Override
    public Step finish() {
      return own.finish() == Step.FINISHED ? sorted.next() : Step.PROGRESS;
    }

    @Override
    public Chunk output() {
      return sorted.output();
    }

    @Override
    public boolean combine() {
      return true;
    }

    @Override
    public void stop() {
      own.stop();
    }
  }
}
