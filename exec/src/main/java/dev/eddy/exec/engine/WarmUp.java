package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.fetch.KeyList;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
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

  private final PreparedQuery query;

  /// The columns that give values, and which of them each parameter is tested against.
  private final List<ColumnPath> sampled = new ArrayList<>();

  private final Map<Integer, Integer> columnOfParameter = new HashMap<>();
  private long[] rows = {};

  WarmUp(PreparedQuery query) {
    this.query = query;
    if (query.key != null) {
      sampled.add(query.key.path());
    }
    Relation.Scan scan = query.plan.scan();
    for (Term conjunct : scan.conjuncts()) {
      for (Term.Test test : Terms.tests(conjunct)) {
        for (Term operand : test.condition().operands()) {
          if (operand instanceof Term.Parameter parameter
              && parameter.type().equals(test.column().type().nullable())) {
            ColumnPath path = scan.source(test.column());
            if (!sampled.contains(path)) {
              sampled.add(path);
            }
            columnOfParameter.put(parameter.index(), sampled.indexOf(path));
          }
        }
      }
    }
  }

  void run() {
    PreparedQuery columns = query.source.prepareColumns(sampled);
    CursorHandle cursor = query.newCursor(false);
    try {
      rehearse(columns.newCursor(false), cursor.driver());
    } finally {
      columns.close();
      cursor.driver().close();
    }
  }

  private void rehearse(CursorHandle sampler, CursorDriver cursor) {
    // Both stay on one version, whatever is swapped in meanwhile.
    try (CursorDriver.Call _ = cursor.enter()) {
      cursor.inputs().holdVersion();
      chooseRows(requireNonNull(cursor.inputs().versions.held()).parts().rowCount());
    }
    if (rows.length == 0) {
      return;
    }
    try (CursorDriver.Call _ = sampler.driver().enter()) {
      sampler.driver().holdVersionOf(cursor);
      sampler.driver().take(rows, rows.length);
    }
    sampler.driver().next();
    long start = System.nanoTime();
    int steps = 0;
    for (int run = 0;
        run < FEWEST_EXECUTIONS || (steps < STEPS && System.nanoTime() - start < MOST_NANOS);
        run++) {
      try (CursorDriver.Call _ = sampler.driver().enter()) {
        bind(cursor, sampler.view().chunk(), run);
      }
      steps += rehearseOnce(cursor, run);
    }
  }

  private void chooseRows(long rowCount) {
    int batchRows = query.source.engine.settings.batchRows();
    int count = (int) Math.min(rowCount, Math.min(SAMPLE_ROWS, batchRows));
    rows = new long[count];
    // Odd strides, so that the rows are not all the first of their zones.
    Arrays.setAll(rows, i -> Math.min(rowCount - 1, i * (rowCount / count | 1)));
  }

  private void bind(CursorDriver cursor, Chunk sample, int run) {
    try (CursorDriver.Call _ = cursor.enter()) {
      for (ParameterInfo info : query.plan.parameters()) {
        Integer column = columnOfParameter.get(info.index());
        if (info.isList()) {
          cursor.inputs().parameters().clearList(info.index());
        }
        for (int i = 0; i < (info.isList() ? VALUES_PER_LIST : 1); i++) {
          int row = (run + i) % rows.length;
          boolean known = column != null && !sample.column(column).isNull(row);
          cursor
              .inputs()
              .parameters()
              .setSample(info.index(), known ? sample.column(requireNonNull(column)) : null, row);
          if (info.isList() && known) {
            cursor.inputs().parameters().addToList(info.index());
          }
        }
      }
      if (query.key != null) {
        KeyList keys = cursor.inputs().keys();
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
  private int rehearseOnce(CursorDriver cursor, int run) {
    int steps = 1;
    try {
      try (CursorDriver.Call _ = cursor.enter()) {
        if (run % 2 == 1 && query.key == null && onlyPicksColumns()) {
          cursor.take(rows, 1 + run / 2 % rows.length);
        } else {
          cursor.execute();
        }
      }
      for (Step step = Step.PROGRESS;
          step != Step.FINISHED && steps < STEPS_PER_EXECUTION;
          steps++) {
        step = cursor.stepOrWait();
      }
    } catch (BadQueryException e) {
      // Made-up values may overflow where real ones do not.
    }
    return steps;
  }

  /// Whether it is like most queries that are run by `take`.
  private boolean onlyPicksColumns() {
    Relation.Scan scan = query.plan.scan();
    return query.plan.keepsRowOrder() && !scan.reversed() && scan.conjuncts().isEmpty();
  }
}
