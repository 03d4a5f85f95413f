package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.operator.ColumnEvaluator;
import dev.eddy.exec.operator.Conjunction;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.index.KeyIndex;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Runs a [Relation.Fetch]: reads the rows whose numbers its input has, in that order.
///
/// It reads the filter's columns and drops the rows that fail, and then reads the other columns for
/// the rows that are left. Terms are computed last, so it makes no difference where a column came
/// from.
public final class Fetch implements Operator {
  /// A request for a row that does not exist.
  private static final long MISSING = KeyIndex.ABSENT;

  private enum Phase {
    IDLE,
    FILTERING,
    READING
  }

  private record Filter(RowFetcher columns, Conjunction conjuncts) {}

  private final TaskContext context;
  private final TableInput table;
  private final boolean keepsMissing;
  private final @Nullable Filter filter;
  private final RowFetcher columns;
  private final List<Type> types;

  /// For each output: which of the columns it is, unless it has an evaluator.
  private final int[] picks;

  private final @Nullable ColumnEvaluator[] evaluators;
  private final Chunk output;

  /// The rows of the input that are still wanted, in its order.
  private final GrowableBuffer wanted;

  /// Where each of those is in the input, as an i32.
  private final GrowableBuffer positions;

  private int wantedCount;
  private Phase phase = Phase.IDLE;

  /// @param conjuncts those of the plan that it must test
  public Fetch(
      Relation.Scan scan,
      ScanPlan plan,
      List<ScanPlan.Conjunct> conjuncts,
      boolean keepsMissing,
      TableInput table,
      ScanContext reads,
      TaskContext context) {
    this.context = context;
    this.table = table;
    this.keepsMissing = keepsMissing;
    // As in a scan, those that can fail see only the rows that the others have kept.
    List<Term> tests =
        conjuncts.stream()
            .sorted(Comparator.comparing(ScanPlan.Conjunct::canFail))
            .map(ScanPlan.Conjunct::term)
            .toList();
    List<Term.Column> tested = columnsOf(tests);
    filter =
        tests.isEmpty()
            ? null
            : new Filter(
                new RowFetcher(tested, scan, plan, table, reads),
                new Conjunction(tests, tested, context.parameters()));
    List<Term> outputs = scan.outputs().stream().map(Relation.Definition::term).toList();
    List<Term.Column> read = columnsOf(outputs);
    columns = new RowFetcher(read, scan, plan, table, reads);
    types = outputs.stream().map(Term::type).toList();
    picks = new int[outputs.size()];
    evaluators = new ColumnEvaluator[picks.length];
    Map<Term.Column, Integer> known = ColumnEvaluator.positionsOf(read);
    for (int i = 0; i < picks.length; i++) {
      if (outputs.get(i) instanceof Term.Column column) {
        picks[i] = requireNonNull(known.get(column));
      } else {
        evaluators[i] = new ColumnEvaluator(outputs.get(i), known, context.parameters());
      }
    }
    output = new Chunk(picks.length);
    wanted = context.resources().newBuffer();
    positions = context.resources().newBuffer();
  }

  private static List<Term.Column> columnsOf(List<Term> terms) {
    return terms.stream().flatMap(term -> Terms.columns(term).stream()).distinct().toList();
  }

  @Override
  public Step accept(Chunk requests) {
    if (phase == Phase.IDLE) {
      listWanted(requests);
      if (filter != null && wantedCount > 0) {
        phase = Phase.FILTERING;
        filter.columns.start(wanted.span(), wantedCount);
      }
    }
    if (phase == Phase.FILTERING) {
      Step step = requireNonNull(filter).columns.step();
      if (step != Step.FINISHED) {
        return step;
      }
      keep(filter.conjuncts.test(filter.columns.values(), wantedCount, context.workspace()));
    }
    if (wantedCount > 0) {
      if (phase != Phase.READING) {
        phase = Phase.READING;
        columns.start(wanted.span(), wantedCount);
      }
      Step step = columns.step();
      if (step != Step.FINISHED) {
        return step;
      }
      compute();
    }
    phase = Phase.IDLE;
    if (keepsMissing && wantedCount < requests.rowCount()) {
      addMissing(requests.rowCount());
      return Step.OUTPUT;
    }
    return wantedCount > 0 ? Step.OUTPUT : Step.NEED_INPUT;
  }

  private void listWanted(Chunk requests) {
    int count = requests.rowCount();
    Span rows = wanted.reserve(8L * count);
    Span places = positions.reserve(4L * count);
    wantedCount = 0;
    for (int i = 0; i < count; i++) {
      long row = requests.rowIndex(i);
      if (row != MISSING && table.scope().contains(row)) {
        places.setInt(4L * wantedCount, i);
        rows.setLong(8L * wantedCount++, row);
      }
    }
  }

  private void keep(Mask passed) {
    wantedCount = 0;
    for (int i = passed.nextSet(0); i < passed.length(); i = passed.nextSet(i + 1)) {
      positions.span().setInt(4L * wantedCount, positions.span().getInt(4L * i));
      wanted.span().setLong(8L * wantedCount++, wanted.span().getLong(8L * i));
    }
  }

  private void compute() {
    Workspace w = context.workspace();
    Vector[] values = columns.values();
    for (int i = 0; i < picks.length; i++) {
      ColumnEvaluator evaluator = evaluators[i];
      output.setColumn(
          i,
          evaluator == null
              ? values[picks[i]]
              : evaluator.evaluate(values, w.scratch().mask(wantedCount).fill(true), w));
    }
    output.setRows(wantedCount, w.scratch().slice(wanted.span(), 0, 8L * wantedCount));
  }

  /// Spreads the output over `count` rows, with nulls in those that were not found.
  private void addMissing(int count) {
    Workspace w = context.workspace();
    Scratch scratch = w.scratch();
    Span numbers = scratch.allocate(8L * count);
    numbers.fill(0, 8L * count, MISSING);
    Span sources = scratch.allocate(4L * count);
    sources.fill(0, 4L * count, 0);
    Mask found = scratch.mask(count).fill(false);
    for (int i = 0; i < wantedCount; i++) {
      int position = positions.span().getInt(4L * i);
      numbers.setLong(8L * position, wanted.span().getLong(8L * i));
      sources.setInt(4L * position, i);
      found.set(position);
    }
    Rows spread = scratch.rows(sources, count);
    for (int i = 0; i < picks.length; i++) {
      output.setColumn(
          i,
          wantedCount == 0
              ? Vectors.nulls(types.get(i), count, scratch)
              : Vectors.take(Vectors.flatten(output.column(i), w), spread, w)
                  .addNulls(found, scratch));
    }
    output.setRows(count, numbers);
  }

  @Override
  public Chunk output() {
    return output;
  }

  @Override
  public void stop() {
    if (phase == Phase.FILTERING) {
      requireNonNull(filter).columns.stop();
    }
    if (phase != Phase.IDLE) {
      columns.stop();
    }
    phase = Phase.IDLE;
  }
}
