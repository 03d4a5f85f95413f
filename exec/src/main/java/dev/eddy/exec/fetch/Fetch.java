package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.RowCounts;
import dev.eddy.exec.rows.RowScope;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.Gather;
import dev.eddy.exec.scan.ScanHints;
import dev.eddy.exec.scan.TableScan;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.table.index.KeyIndex;
import dev.eddy.table.rows.RowSet;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Fetch]: reads the rows whose numbers its input has.
///
/// It sorts a chunk's requests, drops those that fail the filter, gathers the rest, and puts them
/// back in the order asked.
public final class Fetch implements Operator {
  /// A request for a row that does not exist.
  private static final long MISSING = KeyIndex.ABSENT;

  private enum Phase {
    IDLE,
    FILTERING,
    GATHERING
  }

  private final TaskContext context;
  private final TableInput table;
  private final boolean keepsMissing;
  private final @Nullable TableScan filter;
  private final RowSet candidates;
  private final RowScope candidatesOnly;
  private final Gather gather;
  private final Chunk output;

  /// The distinct rows of the input that are still wanted, ascending.
  private final GrowableBuffer wanted;

  private int wantedCount;
  private Phase phase = Phase.IDLE;

  public Fetch(
      ScanPlan plan,
      boolean keepsMissing,
      TableInput table,
      ScanContext scan,
      TaskContext context) {
    this.context = context;
    this.table = table;
    this.keepsMissing = keepsMissing;
    filter =
        plan.conjuncts().isEmpty()
            ? null
            : new TableScan(
                plan.withoutColumns(), false, RowCounts.ALL, ScanHints.NONE, table, scan);
    candidates = new RowSet(context.scratch().memory());
    context.resources().onRelease(candidates::release);
    candidatesOnly = new RowScope().set(null, candidates);
    gather = new Gather(plan.columns(), table, scan);
    output = new Chunk(plan.columns().size());
    wanted = context.resources().newBuffer();
  }

  @Override
  public Step accept(Chunk requests) {
    if (phase == Phase.IDLE) {
      startOn(requests);
    }
    if (phase == Phase.FILTERING) {
      return stepFilter(requireNonNull(filter));
    }
    Step step = gather.step();
    if (step != Step.FINISHED) {
      return step;
    }
    phase = Phase.IDLE;
    return reorder(requests);
  }

  private void startOn(Chunk requests) {
    int count = requests.rowCount();
    Span rows = wanted.reserve(8L * count);
    for (int i = 0; i < count; i++) {
      rows.setLong(8L * i, requests.rowIndex(i));
    }
    LongSort.sort(rows, count);
    wantedCount = 0;
    long previous = MISSING;
    for (int i = 0; i < count; i++) {
      long row = rows.getLong(8L * i);
      if (row != previous && table.scope().contains(row)) {
        rows.setLong(8L * wantedCount++, row);
      }
      previous = row;
    }
    if (filter == null) {
      startGather();
      return;
    }
    candidates.clear();
    for (int i = 0; i < wantedCount; i++) {
      candidates.add(rows.getLong(8L * i));
    }
    candidates.finish();
    wantedCount = 0;
    filter.start(0, previous + 1, false, candidatesOnly);
    phase = Phase.FILTERING;
  }

  private Step stepFilter(TableScan scan) {
    Step step = scan.next();
    if (step == Step.OUTPUT) {
      Chunk passed = scan.output();
      for (int row = 0; row < passed.rowCount(); row++) {
        wanted.span().setLong(8L * wantedCount++, passed.rowIndex(row));
      }
    } else if (step == Step.FINISHED) {
      startGather();
    }
    return step.asUnfinished();
  }

  private void startGather() {
    gather.start(wanted.span(), wantedCount);
    phase = Phase.GATHERING;
  }

  private Step reorder(Chunk requests) {
    Rows picks = context.scratch().rows(requests.rowCount());
    Span numbers = context.scratch().allocate(8L * requests.rowCount());
    int count = 0;
    boolean missing = false;
    for (int i = 0; i < requests.rowCount(); i++) {
      long row = requests.rowIndex(i);
      int at = LongSort.firstAtLeast(wanted.span(), wantedCount, row);
      boolean found = at < wantedCount && wanted.span().getLong(8L * at) == row;
      if (found || keepsMissing) {
        picks.set(count, found ? at : wantedCount);
        numbers.setLong(8L * count++, found ? row : MISSING);
        missing |= !found;
      }
    }
    if (count == 0) {
      return Step.NEED_INPUT;
    }
    picks.truncate(count);
    for (int i = 0; i < output.columnCount(); i++) {
      gather.column(i).appendNulls(missing ? 1 : 0);
      output.setColumn(i, Vectors.take(gather.column(i).vector(), picks, context.workspace()));
    }
    output.setRows(count, numbers);
    return Step.OUTPUT;
  }

  @Override
  public Chunk output() {
    return output;
  }

  @Override
  public void stop() {
    phase = Phase.IDLE;
    gather.stop();
  }
}
