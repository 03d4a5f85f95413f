package dev.eddy.exec.fetch;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Concatenation;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A [ColumnFetcher] for any table. A live table's pinned rows cover its files and not its tail, so
/// this reads the two apart, and then puts them together. One thread at a time.
final class RowFetcher {
  private final TableInput table;
  private final Workspace workspace;
  private final ColumnFetcher main;
  private final Supplier<ColumnFetcher> tailMaker;
  private @Nullable ColumnFetcher tail;

  /// The rows of files from its start, and after all those the rows of the tail.
  private final GrowableBuffer dealt;

  private final Span tailRows = new Span();
  private Span rows = tailRows;
  private int count;
  private int inFiles;
  private Vector[] values = {};

  RowFetcher(
      List<Term.Column> columns,
      Relation.Scan scan,
      ScanPlan plan,
      TableInput table,
      ScanContext context) {
    this.table = table;
    workspace = context.workspace();
    main = new ColumnFetcher(columns, scan, plan, table, context, true);
    tailMaker = () -> new ColumnFetcher(columns, scan, plan, table, context, false);
    dealt = context.resources().newBuffer();
  }

  /// See [ColumnFetcher#start].
  void start(Span rows, int count) {
    this.rows = rows;
    this.count = count;
    long end = table.endOfPinnedRows();
    inFiles = count;
    for (int i = 0; end != Long.MAX_VALUE && i < count; i++) {
      inFiles -= rows.getLong(8L * i) >= end ? 1 : 0;
    }
    if (inFiles == count) {
      main.start(rows, count);
      return;
    }
    Span both = dealt.reserve(8L * count);
    for (int i = 0, file = 0, later = inFiles; i < count; i++) {
      long row = rows.getLong(8L * i);
      both.setLong(8L * (row < end ? file++ : later++), row);
    }
    tailRows.wrap(both, 8L * inFiles, 8L * (count - inFiles));
    if (inFiles > 0) {
      main.start(both, inFiles);
    }
  }

  /// Answers PROGRESS, WAITING or FINISHED.
  Step step() {
    Step step = inFiles > 0 ? main.step() : Step.FINISHED;
    values = main.values();
    if (step == Step.FINISHED && inFiles < count) {
      addTail();
    }
    return step;
  }

  private void addTail() {
    if (tail == null) {
      tail = tailMaker.get();
    }
    tail.start(tailRows, count - inFiles);
    while (tail.step() != Step.FINISHED) {
      // The tail is in memory, so this never waits.
    }
    if (inFiles == 0) {
      values = tail.values();
      return;
    }
    Scratch scratch = workspace.scratch();
    Rows picks = scratch.rows(count);
    long end = table.endOfPinnedRows();
    for (int i = 0, file = 0, later = inFiles; i < count; i++) {
      picks.set(i, rows.getLong(8L * i) < end ? file++ : later++);
    }
    for (int i = 0; i < values.length; i++) {
      Vector parts =
          Concatenation.parts(values[i].type(), scratch)
              .addChild(values[i])
              .addChild(tail.values()[i]);
      values[i] = Vectors.take(Concatenation.join(parts, scratch), picks, workspace);
    }
  }

  /// See [ColumnFetcher#values].
  Vector[] values() {
    return values;
  }

  void stop() {
    main.stop();
  }
}
