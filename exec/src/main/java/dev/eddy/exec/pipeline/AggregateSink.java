package dev.eddy.exec.pipeline;

import dev.eddy.exec.Worker;
import dev.eddy.exec.aggregate.GroupTable;
import dev.eddy.exec.node.Nodes;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.term.Terms;

/// Adds rows to their groups, and then gives a row for each group, in the order first seen.
final class AggregateSink implements Barrier {
  private final Worker worker;
  private final GroupTable groups;
  private final Operator next;
  private final Chunk out;
  private final boolean allowsGaps;
  private int emitted;

  /// It takes the grouping's inputs, and gives its outputs.
  AggregateSink(Statement.Grouping grouping, Worker worker, Operator next) {
    this.worker = worker;
    this.next = next;
    groups =
        new GroupTable(
            grouping,
            worker
                .scratch()
                .memory()
                .pool()
                .account(MemoryAccount.Purpose.OPERATORS, "an aggregate"));
    allowsGaps = groups.takesGaps() && grouping.scanned().stream().noneMatch(Terms::canFail);
    out = new Chunk(grouping.outputs().size());
  }

  /// The scan that feeds this, with statistics in place of rows where they will do.
  QueryScan newScan(QueryPlan plan, Dataset data) {
    Nodes nodes = new Nodes(worker, data.name());
    ZoneAnswers answers =
        groups.isSummable()
            ? new ZoneAnswers(groups, nodes.build(plan.columns()), data.root(), worker)
            : null;
    QueryScan scan = new QueryScan(plan, data, worker, null, answers);
    scan.feedAggregate(allowsGaps);
    return scan;
  }

  @Override
  public void push(Chunk chunk) {
    groups.add(chunk, worker.workspace());
  }

  /// See [GroupTable#isReducing].
  boolean isReducing() {
    return groups.isReducing();
  }

  /// See [GroupTable#merge].
  boolean merge(AggregateSink later) {
    return groups.merge(later.groups, worker.workspace());
  }

  @Override
  public Step emit() {
    int count = Math.min(worker.settings().batchRows(), groups.groupCount() - emitted);
    if (count == 0) {
      return Step.FINISHED;
    }
    groups.read(emitted, count, out, worker.workspace());
    emitted += count;
    Span noRows = worker.scratch().allocate(8L * count);
    noRows.fill(0, 8L * count, -1L);
    out.setRows(count, noRows);
    next.push(out);
    return Step.OUTPUT;
  }

  @Override
  public void release() {
    groups.release();
    emitted = 0;
  }
}
