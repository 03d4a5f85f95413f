package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.HeldRows;
import dev.eddy.exec.pipeline.ParallelSink;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.scan.ZoneSink;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Aggregate]: adds rows to their groups, and then has a row for each group.
public final class AggregateSink implements ParallelSink, ScanHints.Provider, ZoneSink {
  private final Relation.Aggregate aggregate;
  private final TaskContext context;
  private final GroupTable groups;

  public AggregateSink(Relation.Aggregate aggregate, TaskContext context) {
    this.aggregate = aggregate;
    this.context = context;
    groups = new GroupTable(aggregate, context.stateMemory());
  }

  @Override
  public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
    List<Relation.Definition> outputs = scan.outputs();
    boolean gaps =
        groups.takesGaps() && outputs.stream().noneMatch(output -> Terms.canFail(output.term()));
    boolean summable =
        direct
            && groups.isSummable()
            && outputs.stream().noneMatch(Relation.Definition::isComputed);
    return new ScanHints(true, gaps, summable ? this : null, null, 0, 0);
  }

  @Override
  public Step accept(Chunk input) {
    try {
      groups.add(input, context.workspace());
    } catch (LimitReachedException e) {
      throw explain(e);
    }
    return Step.NEED_INPUT;
  }

  private static LimitReachedException explain(LimitReachedException cause) {
    return new LimitReachedException(
        "GROUP BY and count(DISTINCT) hold their distinct values in memory: " + cause.getMessage(),
        cause);
  }

  @Override
  public void declareNeeds(Zone[] zones) {
    groups.declareNeeds(zones);
  }

  @Override
  public boolean acceptZones(Zone[] zones, long rows) {
    return groups.add(zones, rows);
  }

  @Override
  public void stop() {
    groups.release();
  }

  @Override
  public long reducedMorselRows(long usual, long scanned, long left, int threads) {
    return groups.morselRows(usual, scanned, left, threads);
  }

  @Override
  public Local newLocal(TaskContext task) {
    return new Partial(new AggregateSink(aggregate, task));
  }

  /// Gives the groups in the order first seen, once this sink has finished.
  public Source newSource() {
    return new Groups();
  }

  private final class Groups extends HeldRows {
    Groups() {
      super(aggregate.columns().size(), context);
    }

    @Override
    protected int rowCount() {
      return groups.groupCount();
    }

    @Override
    protected void read(int from, int count, Chunk into) {
      groups.read(from, count, into, context.workspace());
      Span noRows = context.scratch().allocate(8L * count);
      noRows.fill(0, 8L * count, -1L);
      into.setRows(count, noRows);
    }

    @Override
    public void stop() {
      groups.release();
    }
  }

  /// The groups of one morsel.
  private final class Partial implements Local, ScanHints.Provider {
    private final AggregateSink own;
    private boolean reduces;
    private @Nullable Chunk passed;

    Partial(AggregateSink own) {
      this.own = own;
    }

    @Override
    public ScanHints hintsFor(Relation.Scan scan, boolean direct) {
      return own.hintsFor(scan, direct);
    }

    @Override
    public void reset(boolean reduces) {
      this.reduces = reduces;
      own.stop();
    }

    @Override
    public Step accept(Chunk input) {
      passed = input;
      return reduces ? own.accept(input) : Step.OUTPUT;
    }

    @Override
    public Chunk output() {
      return requireNonNull(passed);
    }

    @Override
    public boolean combine() {
      try {
        return !reduces || groups.merge(own.groups, context.workspace());
      } catch (LimitReachedException e) {
        throw explain(e);
      }
    }

    @Override
    public void stop() {
      own.stop();
    }
  }
}
