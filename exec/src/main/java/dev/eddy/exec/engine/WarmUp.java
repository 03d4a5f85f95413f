package dev.eddy.exec.engine;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Rehearses a query with values from its own tables, until the JIT has seen enough of it.
final class WarmUp {
  private static final int SAMPLE_ROWS = 64;
  private static final int VALUES_PER_LIST = 16;

  /// About what takes a method to the optimizing compiler.
  private static final int STEPS = 60_000;

  private static final int STEPS_PER_EXECUTION = 64;
  private static final int FEWEST_EXECUTIONS = 8;
  private static final long MOST_NANOS = 1_500_000_000L;

  /// Some rows from all over one table.
  private static final class Sample {
    /// The columns that give values.
    final List<ColumnPath> columns = new ArrayList<>();

    long[] rows = {};
    @Nullable PreparedQuery query;
    @Nullable CursorHandle cursor;
  }

  /// The column of a sample that a parameter is tested against.
  private record Origin(Sample sample, int column) {}

  private final PreparedQuery query;
  private final List<Sample> samples;
  private final Map<Integer, Origin> origins = new HashMap<>();

  WarmUp(PreparedQuery query) {
    this.query = query;
    samples = query.sources.stream().map(_ -> new Sample()).toList();
    if (query.key != null) {
      samples.getFirst().columns.addAll(query.key.columns().paths());
    }
    for (Relation.Scan scan : query.scans) {
      scan.conjuncts().forEach(conjunct -> Terms.tests(conjunct).forEach(test -> note(scan, test)));
    }
  }

  private void note(Relation.Scan scan, Term.Test test) {
    Sample sample = samples.get(scan.table());
    for (Term operand : test.condition().operands()) {
      if (operand instanceof Term.Parameter parameter
          && query
              .plan
              .parameters()
              .get(parameter.index())
              .type()
              .equals(test.column().type().nullable())) {
        ColumnPath path = scan.source(test.column());
        if (!sample.columns.contains(path)) {
          sample.columns.add(path);
        }
        origins.put(parameter.index(), new Origin(sample, sample.columns.indexOf(path)));
      }
    }
  }

  void run() {
    CursorHandle cursor = query.newCursor(false);
    try {
      // All stay on one version, whatever is swapped in meanwhile.
      try (CursorDriver.Call _ = cursor.driver().enter()) {
        cursor.driver().inputs().holdVersion();
      }
      if (IntStream.range(0, samples.size()).allMatch(table -> take(table, cursor.driver()))) {
        rehearse(cursor.driver());
      }
    } finally {
      samples.stream()
          .map(sample -> sample.query)
          .filter(Objects::nonNull)
          .forEach(PreparedQuery::close);
      cursor.driver().close();
      Reference.reachabilityFence(cursor);
    }
  }

  /// Reads a table's sample, or returns false if it has no rows.
  private boolean take(int table, CursorDriver cursor) {
    Sample sample = samples.get(table);
    long rowCount;
    try (CursorDriver.Call _ = cursor.enter()) {
      rowCount = cursor.inputs().versions.heldRows(table);
    }
    int count = (int) Math.min(rowCount, Math.min(SAMPLE_ROWS, query.engine.settings.batchRows()));
    if (count == 0) {
      return false;
    }
    sample.rows = new long[count];
    // Odd strides, so that the rows are not all the first of their zones.
    Arrays.setAll(sample.rows, i -> Math.min(rowCount - 1, i * (rowCount / count | 1)));
    sample.query = query.sources.get(table).prepareColumns(sample.columns);
    sample.cursor = sample.query.newCursor(false);
    CursorDriver sampler = sample.cursor.driver();
    try (CursorDriver.Call _ = sampler.enter()) {
      sampler.holdVersionOf(cursor);
      sampler.take(sample.rows, count);
    }
    return sampler.next();
  }

  private void rehearse(CursorDriver cursor) {
    long deadline = System.nanoTime() + MOST_NANOS;
    int steps = 0;
    for (int run = 0;
        run < FEWEST_EXECUTIONS || (steps < STEPS && System.nanoTime() - deadline < 0);
        run++) {
      for (ParameterInfo info : query.plan.parameters()) {
        bind(cursor, info, run);
      }
      if (query.key != null) {
        bindKeys(cursor, samples.getFirst(), run);
      }
      steps += rehearseOnce(cursor, run, deadline);
    }
  }

  private void bind(CursorDriver cursor, ParameterInfo info, int run) {
    Origin origin = origins.get(info.index());
    CursorHandle sampler = origin == null ? null : origin.sample.cursor;
    try (CursorDriver.Call _ = sampler == null ? null : sampler.driver().enter();
        CursorDriver.Call _ = cursor.enter()) {
      Parameters parameters = cursor.inputs().parameters();
      if (info.isList()) {
        parameters.clearList(info.index());
      }
      Vector values =
          origin == null || sampler == null ? null : sampler.view().chunk().column(origin.column);
      for (int i = 0; i < (info.isList() ? VALUES_PER_LIST : 1); i++) {
        int row = origin == null ? 0 : (run + i) % origin.sample.rows.length;
        boolean known = values != null && !values.isNull(row);
        parameters.setSample(info.index(), known ? values : null, row);
        if (info.isList() && known) {
          parameters.addToList(info.index());
        }
      }
    }
  }

  private static void bindKeys(CursorDriver cursor, Sample sample, int run) {
    CursorHandle sampler = requireNonNull(sample.cursor);
    try (CursorDriver.Call _ = sampler.driver().enter();
        CursorDriver.Call _ = cursor.enter()) {
      Chunk rows = sampler.view().chunk();
      KeyBuffer keys = cursor.inputs().keys().buffer();
      keys.clear();
      // Every other request has one key, which takes a path of its own.
      int last = run % sample.rows.length;
      for (int row = run % 2 == 0 ? last : 0; row <= last; row++) {
        for (int column = 0; column < keys.format().columnCount(); column++) {
          keys.add(rows.column(column), row);
        }
      }
    }
  }

  /// Returns the number of steps taken. A statement runs for as long as there is time, since its
  /// later pipelines start only when the first have ended.
  private int rehearseOnce(CursorDriver cursor, int run, long deadline) {
    int steps = 1;
    try {
      try (CursorDriver.Call _ = cursor.enter()) {
        if (run % 2 == 1 && onlyPicksColumns()) {
          long[] rows = samples.getFirst().rows;
          cursor.take(rows, 1 + run / 2 % rows.length);
        } else {
          cursor.execute();
        }
      }
      for (Step step = Step.PROGRESS;
          step != Step.FINISHED
              && (steps < STEPS_PER_EXECUTION
                  || (query.isStatement && System.nanoTime() - deadline < 0));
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
    return !query.isStatement
        && query.key == null
        && query.plan.keepsRowOrder()
        && !query.plan.scan().reversed()
        && query.plan.scan().conjuncts().isEmpty();
  }
}
