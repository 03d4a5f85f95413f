package dev.eddy.exec.window;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Runs a [Relation.Window] on the rows of its [#input]. It gives each batch as soon as every call
/// has its values, and keeps only the rows that some call may still read.
public final class WindowOperator implements Operator {
  private final TaskContext context;
  private final RowQueue rows;
  private final Budget budget = new Budget();
  private final Evaluation[] calls;
  private final int inputCount;
  private final Chunk output;

  /// The rows that have been given.
  private long given;

  /// Whether the next stage has had a batch since the last call.
  private boolean lent;

  /// Whether the current input has been copied.
  private boolean added;

  public WindowOperator(Relation.Window window, TaskContext context) {
    this.context = context;
    rows = new RowQueue(window, context);
    calls =
        window.functions().stream()
            .map(call -> evaluation((Term.Window) call.term()))
            .toArray(Evaluation[]::new);
    inputCount = window.input().columns().size();
    output = new Chunk(inputCount + calls.length);
  }

  /// The window's rows in the order that it needs.
  public static Relation input(Relation.Window window) {
    Map<Term, Relation.SortKey> keys = new LinkedHashMap<>();
    for (Term key : window.first().partition()) {
      keys.putIfAbsent(key, new Relation.SortKey((Term.Column) key, false));
    }
    for (Ordering key : window.first().order()) {
      keys.putIfAbsent(
          key.term(), new Relation.SortKey((Term.Column) key.term(), key.descending()));
    }
    return keys.isEmpty()
        ? window.input()
        : new Relation.Sort(window.input(), List.copyOf(keys.values()), RowLimit.NONE);
  }

  private Evaluation evaluation(Term.Window call) {
    return switch (call.function().kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
          new Ranking(call, rows, budget);
      case LAG, LEAD -> new Shift(call, rows, budget);
      case NTH_VALUE -> new NthValue(call, rows, budget);
      case AGGREGATE ->
          switch (requireNonNull(call.function().aggregation())) {
            case FIRST, LAST -> new NthValue(call, rows, budget);
            case QUANTILE_CONT, QUANTILE_DISC -> new Quantile(call, rows, budget);
            case STRING_AGG -> new StringAggregate(call, rows, budget);
            default -> new SlidingAggregate(call, Fold.of(call, rows), rows, budget);
          };
    };
  }

  @Override
  public Step accept(Chunk input) {
    try {
      takeBack();
      if (!added) {
        rows.add(input, context.workspace());
      }
      Step step = next();
      added = step != Step.NEED_INPUT;
      return step == Step.OUTPUT ? Step.MORE_OUTPUT : step;
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  @Override
  public Step finish() {
    try {
      takeBack();
      rows.finish(context.workspace());
      return given == rows.end() ? Step.FINISHED : next();
    } catch (LimitReachedException e) {
      throw explain(e);
    }
  }

  private static LimitReachedException explain(LimitReachedException cause) {
    return new LimitReachedException(
        "a window function may hold its whole partition in memory, and a quantile or string_agg its"
            + " whole group, so make those smaller or select fewer columns: "
            + cause.getMessage(),
        cause);
  }

  /// Lets go of the rows that only the last batch needed.
  private void takeBack() {
    if (lent) {
      lent = false;
      rows.block(given - 1).resetColumns();
      // Each call stands at the last row that it has computed.
      long oldest = given - 1;
      for (Evaluation call : calls) {
        oldest = Math.min(oldest, call.oldestRow(given - 1));
      }
      rows.dropBefore(oldest);
    }
  }

  /// Answers OUTPUT, PROGRESS or NEED_INPUT.
  private Step next() {
    if (given == rows.end()) {
      return Step.NEED_INPUT;
    }
    RowBlock block = rows.block(given);
    int count = Math.min(block.size() - rows.index(given), context.settings().batchRows());
    budget.refill();
    for (Evaluation call : calls) {
      if (!call.advance(given, given + count)) {
        return budget.isSpent() ? Step.PROGRESS : Step.NEED_INPUT;
      }
    }
    give(block, count, context.workspace());
    return Step.OUTPUT;
  }

  private void give(RowBlock block, int count, Workspace w) {
    Rows part = count == block.size() ? null : w.scratch().range(rows.index(given), count);
    for (int i = 0; i < inputCount; i++) {
      output.setColumn(
          i, part == null ? block.columns[i] : Vectors.take(block.columns[i], part, w));
    }
    for (int i = 0; i < calls.length; i++) {
      output.setColumn(inputCount + i, calls[i].result(count, w));
    }
    Span noRows = w.scratch().allocate(8L * count);
    noRows.fill(0, noRows.length(), -1L);
    output.setRows(count, noRows);
    given += count;
    lent = true;
  }

  @Override
  public Chunk output() {
    return output;
  }

  @Override
  public void stop() {
    for (Evaluation call : calls) {
      call.release();
    }
    rows.release();
    given = 0;
    lent = false;
    added = false;
  }
}
