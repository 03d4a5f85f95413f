package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.index.KeyList;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.bind.Statement;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Rehearses a query with values from its own table, until the JIT has seen enough of it.
final class WarmUp {
  private static final int SAMPLE_ROWS = 64;
  private static final int VALUES_PER_LIST = 16;

  /// About what takes a method to the optimizing compiler.
  private static final int STEPS = 60_000;

  private static final int STEPS_PER_EXECUTION = 64;
  private static final int FEWEST_EXECUTIONS = 8;
  private static final long MOST_NANOS = 1_500_000_000L;

  private final Query query;
  private final Table table;

  /// The columns that give values, and which of them each parameter is tested against.
  private final List<Term.Column> sampled = new ArrayList<>();

  private final Map<Integer, Integer> columnOfParameter = new HashMap<>();
  private final long[] rows;

  WarmUp(Query query) {
    this.query = query;
    table = query.table();
    if (query.key != null) {
      sampled.add(query.key);
    }
    for (Term conjunct : query.statement.conjuncts()) {
      for (Term.Test test : Terms.tests(conjunct)) {
        for (Term operand : test.condition().operands()) {
          if (operand instanceof Term.Parameter parameter
              && parameter.type().equals(test.column().type().nullable())) {
            columnOfParameter.put(parameter.index(), sampled.size());
            sampled.add(test.column());
          }
        }
      }
    }
    int count =
        (int) Math.min(table.rowCount(), Math.min(SAMPLE_ROWS, table.engine.settings.batchRows()));
    rows = new long[count];
    // Odd strides, so that the rows are not all the first of their zones.
    Arrays.setAll(rows, i -> Math.min(table.rowCount() - 1, i * (table.rowCount() / count | 1)));
  }

  void run() {
    if (rows.length == 0) {
      return;
    }
    try (Query columns = query.sibling(Statement.ofColumns(sampled));
        Cursor sampler = columns.cursor(false);
        Cursor cursor = query.cursor(false)) {
      try {
        sampler.take(rows, rows.length).next();
      } catch (IndexOutOfBoundsException e) {
        // A shorter table has been swapped in.
        return;
      }
      long start = System.nanoTime();
      int steps = 0;
      for (int run = 0;
          run < FEWEST_EXECUTIONS || (steps < STEPS && System.nanoTime() - start < MOST_NANOS);
          run++) {
        synchronized (sampler.driver) {
          sampler.driver.checkUsable();
          bind(cursor, sampler.driver.view.chunk(), run);
        }
        steps += rehearse(cursor, run);
      }
    }
  }

  private void bind(Cursor cursor, Chunk sample, int run) {
    synchronized (cursor.driver) {
      cursor.driver.checkUsable();
      for (ParameterInfo info : query.statement.parameters()) {
        Integer column = columnOfParameter.get(info.index());
        if (info.isList()) {
          cursor.parameters.clearList(info.index());
        }
        for (int i = 0; i < (info.isList() ? VALUES_PER_LIST : 1); i++) {
          int row = (run + i) % rows.length;
          boolean known = column != null && !sample.column(column).isNull(row);
          cursor.parameters.setSample(
              info.index(), known ? sample.column(requireNonNull(column)) : null, row);
          if (info.isList() && known) {
            cursor.parameters.addToList(info.index());
          }
        }
      }
      if (query.key != null) {
        KeyList keys = cursor.keys();
        keys.clear();
        for (int row = 0; row <= run % rows.length; row++) {
          if (!sample.column(0).isNull(row)) {
            keys.add(sample.column(0), row);
          }
        }
      }
    }
  }

  /// Returns the number of steps taken.
  private int rehearse(Cursor cursor, int run) {
    int steps = 1;
    try {
      if (run % 2 == 1 && query.key == null && query.statement.isBareProjection()) {
        cursor.take(rows, 1 + run / 2 % rows.length);
      } else {
        cursor.execute();
      }
      for (Step step = Step.PROGRESS;
          step != Step.FINISHED && steps < STEPS_PER_EXECUTION;
          steps++) {
        step = cursor.driver.stepOrWait();
      }
    } catch (BadQueryException | IndexOutOfBoundsException e) {
      // Made-up values may overflow where real ones do not, and a shorter table may be swapped in.
    }
    return steps;
  }
}
