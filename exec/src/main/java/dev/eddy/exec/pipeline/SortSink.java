package dev.eddy.exec.pipeline;

import dev.eddy.exec.Worker;
import dev.eddy.exec.node.BoundFilter;
import dev.eddy.exec.node.Nodes;
import dev.eddy.exec.sort.SortedRows;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Holds rows, and then gives them in order. With a limit it holds only the best so far, and tells
/// the scan what a row must beat.
final class SortSink implements Barrier {
  private final Worker worker;
  private final SortedRows rows;
  private final Operator next;
  private final Chunk out;

  /// Whether a row that ties on the first key could still win on another.
  private final boolean tiesMayWin;

  private @Nullable BoundFilter bound;
  private int emitted;

  /// It takes the statement's results, and gives the first `columns` of them.
  SortSink(Statement statement, int columns, Worker worker, Operator next) {
    this.worker = worker;
    this.next = next;
    rows =
        new SortedRows(
            statement.results(),
            statement.order(),
            statement.limit(),
            worker.scratch().memory().pool().account(MemoryAccount.Purpose.OPERATORS, "a sort"));
    out = new Chunk(columns);
    tiesMayWin = statement.order().size() > 1;
  }

  /// A filter on the first sort key, which this then keeps up to date; null if none would help.
  ///
  /// @param plan the scan whose rows come straight here
  @Nullable BoundFilter boundFilter(Statement statement, QueryPlan plan, Dataset data) {
    Statement.SortKey key = statement.order().getFirst();
    if (statement.limit() < data.rowCount()
        && key.term() instanceof Term.Column
        && BoundFilter.supports(key.term().type())) {
      bound =
          new BoundFilter(
              new Nodes(worker, data.name()),
              plan.columns().get(statement.results().indexOf(key.term())),
              data.root(),
              key.descending());
    }
    return bound;
  }

  /// Has later rows beat the bound of `other`, whose rows all come before them.
  void adoptBound(SortSink other, Scratch scratch) {
    if (bound != null && other.bound != null) {
      bound.adopt(other.bound, scratch);
    }
  }

  /// Whether it has seen as many rows as the limit.
  boolean isBounded() {
    return rows.isBounded();
  }

  /// Forgets the rows, which will come again among earlier ones. Those that equal the bound may
  /// then win.
  void keepOnlyBound() {
    if (bound != null && rows.isBounded()) {
      bound.tighten(rows.boundColumn(), rows.boundRow(), true, worker.scratch());
    }
    rows.release();
  }

  @Override
  public void push(Chunk chunk) {
    rows.add(chunk, worker.workspace());
  }

  @Override
  public boolean catchUp() {
    if (!rows.isFull()) {
      return false;
    }
    if (rows.trim(worker.workspace()) && bound != null) {
      bound.tighten(rows.boundColumn(), rows.boundRow(), tiesMayWin, worker.scratch());
    }
    return true;
  }

  @Override
  public Step emit() {
    if (!rows.sort()) {
      return Step.PROGRESS;
    }
    int count = Math.min(worker.settings().batchRows(), rows.count() - emitted);
    if (count == 0) {
      return Step.FINISHED;
    }
    rows.read(emitted, count, out, worker.workspace());
    emitted += count;
    next.push(out);
    return Step.OUTPUT;
  }

  @Override
  public void release() {
    rows.release();
    emitted = 0;
    if (bound != null) {
      bound.release();
    }
  }
}
