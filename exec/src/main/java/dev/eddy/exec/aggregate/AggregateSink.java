package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.parallel.OrderedJobs;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.spill.MemoryBudget;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Aggregate]: adds rows to their groups, and then has a row for each group. They
/// are in one table, until they are so many that an [Overflow] takes over.
public final class AggregateSink implements ParallelSink, ScanHints.Provider {
  /// The rows of morsels are numbered so far apart.
  private static final long NUMBERS_PER_MORSEL = 1L << 31;

  /// What the tasks do with their morsels.
  private enum Sharing {
    /// Each fills a table, which is merged into this one.
    TABLES,
    /// The same, but they partition their distinct values.
    PAIRS,
    /// They partition their rows.
    ROWS
  }

  private final Grouping grouping;
  private final TaskContext context;
  private final MemoryAccount tableMemory;
  private final GroupTable table;
  private final Spill spill;
  private final MemoryBudget budget;
  private final OrderedJobs jobs;

  /// False for one group with no distinct values, which has nothing to set aside. Its morsels must
  /// be merged, since they may take zones in place of rows.
  private final boolean maySpill;

  /// What tells how many rows are to come, if they are scanned in order by one thread; or else
  /// null.
  private final @Nullable TableInput soleScan;

  /// Built for the first execution that needs it.
  private @Nullable Overflow overflow;

  private boolean overflowed;
  private boolean reconsidered;
  private Sharing sharing = Sharing.TABLES;

  /// The morsels that have been given numbers for their rows.
  private long morsels;

  /// @param scanned the table, if the rows come from a scan of it in order; or else null
  public AggregateSink(
      Relation.Aggregate aggregate,
      @Nullable TableInput scanned,
      TaskContext context,
      WorkerPool workers) {
    soleScan = workers.parallelism() == 1 ? scanned : null;
    grouping = Grouping.of(aggregate);
    this.context = context;
    tableMemory = context.stateMemory().newPart();
    table = new GroupTable(grouping, tableMemory);
    spill = new Spill(context);
    budget = spill.newBudget();
    maySpill = spill.isPossible() && (table.keyCount() > 0 || table.distincts().length > 0);
    jobs = new OrderedJobs(scanned == null ? null : workers, context.wakeup());
  }

  @Override
  public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
    return table.hintsFor(scan, direct);
  }

  private Overflow overflow() {
    if (overflow == null) {
      overflow = new Overflow(grouping, table, tableMemory, spill, jobs, context);
    }
    return overflow;
  }

  /// Whether an [Overflow] has taken over, or now must so that the table can grow by `extra` bytes.
  private boolean overflows(long extra) {
    overflowed =
        overflowed
            || (maySpill
                && budget.isExceeded(
                    tableMemory.bytes(), extra + Overflow.margin(tableMemory, spill)));
    return overflowed;
  }

  @Override
  public Step accept(Chunk input) {
    try {
      if (soleScan != null && !overflowed && !reconsidered && Forecast.hasOutgrownTheCache(table)) {
        reconsider(soleScan, input.rowIndex(0));
      }
      if (overflows(0)) {
        return overflow().accept(input);
      }
      table.add(input, context.workspace());
      return Step.NEED_INPUT;
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  private LimitReachedException explain(LimitReachedException cause) {
    String need =
        spill.isPossible()
            ? "GROUP BY and count(DISTINCT) need some memory even when they spill: "
            : "GROUP BY and count(DISTINCT) hold their distinct values in memory, unless the engine"
                + " has a spillDirectory: ";
    return new LimitReachedException(need + cause.getMessage(), cause);
  }

  @Override
  public void stop() {
    if (overflow != null) {
      overflow.release();
    }
    spill.stop();
    table.release();
    overflowed = false;
    reconsidered = false;
    sharing = Sharing.TABLES;
    morsels = 0;
  }

  @Override
  public long reducedMorselRows(long usual, long scanned, long left, int threads) {
    if (overflowed) {
      return 0;
    }
    long rows = Forecast.morselRows(table, usual, scanned, left, threads);
    if (rows > 0 || !Forecast.partitioningPays(table, scanned, left, threads)) {
      return rows;
    }
    // Rows take about twice their bytes while they are staged.
    double kept = (double) table.growth().rows() / (double) scanned;
    rows =
        ParallelSink.fitMorsel(usual, 2 * kept * (double) overflow().rowBytes(), threads, context);
    if (rows == 0 || !overflow().tryToPartition(scanned + left)) {
      return 0;
    }
    overflowed = true;
    sharing = Forecast.hasManyGroups(table) ? Sharing.ROWS : Sharing.PAIRS;
    return rows;
  }

  @Override
  public boolean takesFirstMorsel() {
    // A task that runs out of memory can be done without, but this table cannot.
    return Forecast.staysSmall(table, tableMemory.bytes(), spill.limit());
  }

  /// Decides, on one thread, what to do about a table that has outgrown the cache.
  private void reconsider(TableInput scan, long nextRow) {
    long scanned = nextRow - scan.begin();
    long left = scan.end() - nextRow;
    reconsidered = true;
    // Rows that come after their scan has ended have no numbers.
    overflowed =
        scanned > 0
            && Forecast.partitioningPays(table, scanned, left, 1)
            && overflow().tryToPartition(scanned + left);
  }

  @Override
  public Local newLocal(TaskContext task) {
    return new Morsel(task);
  }

  /// Gives the groups in the order first seen, once this sink has finished.
  public Source newSource() {
    return new Groups();
  }

  private final class Groups implements Source {
    private final Chunk output = new Chunk(grouping.keyCount() + grouping.aggregates().size());
    private boolean finished;
    private int given;

    @Override
    public void start() {
      finished = false;
      given = 0;
    }

    @Override
    public Step next() {
      try {
        if (overflowed && !finished) {
          Step step = overflow().finish();
          finished = step == Step.FINISHED;
          return finished ? Step.PROGRESS : step;
        }
        Step step = overflowed && overflow().rows.hasGroups() ? overflow().next(output) : read();
        if (step == Step.OUTPUT) {
          Span noRows = context.scratch().allocate(8L * output.rowCount());
          noRows.fill(0, noRows.length(), -1L);
          output.setRows(output.rowCount(), noRows);
        }
        return step;
      } catch (LimitReachedException e) {
        throw explain(e);
      }
    }

    private Step read() {
      int count = Math.min(context.settings().batchRows(), table.groupCount() - given);
      if (count == 0) {
        return Step.FINISHED;
      }
      table.read(given, count, output, context.workspace());
      output.setRows(count, 0, null);
      given += count;
      return Step.OUTPUT;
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
      AggregateSink.this.stop();
    }
  }

  /// The groups, or the partitioned rows, of one morsel.
  private final class Morsel implements Local, ScanHints.Provider {
    private final Workspace w;
    private final MemoryAccount ownMemory = context.stateMemory().newPart();
    private final MemoryBudget ownBudget = MemoryBudget.forMorsel(ownMemory);
    private final GroupTable own = new GroupTable(grouping, ownMemory);
    private final TableMerge merge = new TableMerge(own, ownMemory);
    private @Nullable PartitionedRows ownRows;
    private boolean reduces;
    private boolean partitions;
    private long firstNumber;

    /// Whether the main sink has made room for it.
    private boolean combining;

    private @Nullable Chunk passed;

    Morsel(TaskContext task) {
      w = task.workspace();
    }

    @Override
    public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
      return own.hintsFor(scan, direct);
    }

    private PartitionedRows ownRows() {
      if (ownRows == null) {
        ownRows = new PartitionedRows(overflow().lanes, own, ownMemory, spill);
      }
      return ownRows;
    }

    @Override
    public void reset(boolean reduces) {
      this.reduces = reduces;
      partitions = sharing != Sharing.TABLES;
      combining = false;
      firstNumber = 2 * NUMBERS_PER_MORSEL * ++morsels;
      own.release();
      merge.release();
      if (ownRows != null) {
        ownRows.reset();
      }
      if (partitions) {
        ownRows().setNextNumber(firstNumber);
        ownRows().evictPairs(w);
      }
      if (sharing == Sharing.ROWS) {
        ownRows().takeRows();
      }
    }

    @Override
    public Step accept(Chunk input) {
      passed = input;
      if (!reduces) {
        return Step.OUTPUT;
      }
      if (partitions || maySpill) {
        ownBudget.require(ownMemory.bytes() + (partitions ? ownRows().heldBytes() : 0));
      }
      if (!partitions) {
        own.add(input, w);
      } else if (ownRows().prepare(w)) {
        ownRows().add(input, w);
      } else {
        return Step.PROGRESS;
      }
      return Step.NEED_INPUT;
    }

    @Override
    public Step finish() {
      return !partitions || ownRows().flush(w) ? Step.FINISHED : Step.PROGRESS;
    }

    @Override
    public Chunk output() {
      return requireNonNull(passed);
    }

    @Override
    public Step combine() {
      try {
        return reduces ? handOver(context.workspace()) : Step.FINISHED;
      } catch (LimitReachedException e) {
        throw explain(e);
      }
    }

    private Step handOver(Workspace driver) {
      if (!combining && overflows(ownMemory.bytes())) {
        Step step = overflow().makeRoom(ownMemory.bytes());
        if (step != Step.FINISHED) {
          return step;
        }
        ownRows().setNextNumber(firstNumber);
      }
      combining = true;
      if (overflowed && !handOverFrames(overflow().rows, driver)) {
        return Step.PROGRESS;
      }
      return merge.advance(table, driver) ? Step.FINISHED : Step.PROGRESS;
    }

    /// Partitions what the main sink no longer has in its table, and gives it the frames.
    private boolean handOverFrames(PartitionedRows main, Workspace driver) {
      boolean evicted =
          main.takesRows()
              ? ownRows().evictGroups(driver)
              : !main.hasAllPairs() || ownRows().evictPairs(driver);
      if (!evicted || !ownRows().flush(driver) || !main.flush(driver)) {
        return false;
      }
      main.adopt(ownRows());
      main.setNextNumber(firstNumber + NUMBERS_PER_MORSEL);
      return true;
    }

    @Override
    public void stop() {
      own.release();
      merge.release();
      if (ownRows != null) {
        ownRows.release();
      }
    }
  }
}
