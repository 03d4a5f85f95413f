package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.Gather;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.pin.Pinned;
import dev.eddy.table.pin.PinnedSegments;
import dev.eddy.table.pin.RowCopyReader;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads some stored columns for rows that come in any order, each column in the quickest way that
/// the table allows: from its pinned rows, from its pinned pieces, or through the cache. One thread
/// at a time.
final class ColumnFetcher {
  private final TableInput table;
  private final Workspace workspace;
  private final boolean usesPins;
  private final ColumnPath[] paths;
  private final RowCopyReader copies;
  private final Gather gather;
  private final PinnedGather pinnedGather;
  private final PinnedValues pinnedValues;
  private final Type[] types;
  private final Vector[] values;

  /// Held from the start of a read to its end.
  private @Nullable Pinned pinned;

  /// What was pinned when the way to read each column was chosen.
  private @Nullable Pinned planned;

  private final @Nullable PinnedSegments[] pieces;

  /// How many of the columns the pinned rows have.
  private int copied;

  // The columns that the pinned rows lack, and those of them that `pinnedValues` cannot read.
  private final BitSet uncopied = new BitSet();
  private final BitSet unsuited = new BitSet();

  /// One of those two: the columns that this read gathers, from rows that ascend.
  private BitSet inOrder = uncopied;

  private Span rows = new Span();
  private int count;

  /// The same rows, ascending and each once, if any column needs that and they did not come so.
  private final GrowableBuffer sortedRows;

  private Span ascending = rows;
  private int ascendingCount;
  private boolean gathered;

  ColumnFetcher(
      List<Term.Column> columns,
      Relation.Scan scan,
      ScanPlan plan,
      TableInput table,
      ScanContext context,
      boolean usesPins) {
    this.table = table;
    this.usesPins = usesPins;
    workspace = context.workspace();
    paths = columns.stream().map(scan::source).toArray(ColumnPath[]::new);
    copies =
        new RowCopyReader(
            List.of(paths),
            columns.stream().map(Term::type).toList(),
            context.resources()::newBuilder);
    gather =
        new Gather(
            columns.stream().map(column -> requireNonNull(plan.sources().get(column))).toList(),
            table,
            context);
    pinnedGather = new PinnedGather(paths.length, gather, workspace);
    pinnedValues = new PinnedValues(paths.length, workspace);
    types = columns.stream().map(Term::type).toArray(Type[]::new);
    uncopied.set(0, paths.length);
    values = new Vector[paths.length];
    pieces = new PinnedSegments[paths.length];
    sortedRows = context.resources().newBuffer();
  }

  /// Borrows at least one i64 row number, until it has finished.
  void start(Span rows, int count) {
    this.rows = rows;
    this.count = count;
    pinned = usesPins ? table.acquirePinned() : null;
    if (pinned != planned) {
      plan();
    }
    inOrder = pinnedValues.isQuickerFor(count) ? unsuited : uncopied;
    gathered = inOrder.isEmpty();
    if (gathered) {
      return;
    }
    sort();
    gather.start(ascending, ascendingCount);
    pinnedGather.start();
    for (int i = inOrder.nextSetBit(0); i >= 0; i = inOrder.nextSetBit(i + 1)) {
      PinnedSegments column = pieces[i];
      if (column != null) {
        pinnedGather.want(i, column);
      } else {
        gather.want(i);
      }
    }
  }

  private void plan() {
    planned = pinned;
    copies.setFormat(pinned == null ? null : pinned.rowFormat());
    copied = 0;
    pinnedValues.clear();
    for (int i = 0; i < paths.length; i++) {
      PinnedSegments column =
          pinned == null || copies.reads(i) ? null : pinned.segmentsOf(paths[i]);
      pieces[i] = column != null && column.pieceCount() > 0 ? column : null;
      copied += copies.reads(i) ? 1 : 0;
      boolean alone = column != null && PinnedValues.suits(column, types[i]);
      if (column != null && alone) {
        pinnedValues.add(i, types[i], column);
      }
      uncopied.set(i, !copies.reads(i));
      unsuited.set(i, !copies.reads(i) && !alone);
    }
  }

  private void sort() {
    ascending = rows;
    ascendingCount = 1;
    while (ascendingCount < count
        && rows.getLong(8L * ascendingCount - 8) < rows.getLong(8L * ascendingCount)) {
      ascendingCount++;
    }
    if (ascendingCount < count) {
      ascending = sortedRows.reserve(8L * count);
      ascending.copyFrom(0, rows, 0, 8L * count);
      ascendingCount = LongSort.sortDistinct(ascending, count);
    }
  }

  /// Answers PROGRESS, WAITING or FINISHED.
  Step step() {
    if (!gathered) {
      Step step = gather.step();
      if (step != Step.FINISHED) {
        return step;
      }
      gathered = true;
    }
    if (!inOrder.isEmpty()) {
      if (!pinnedGather.step(ascending, ascendingCount)) {
        return Step.PROGRESS;
      }
      takeGathered();
    }
    if (inOrder == unsuited) {
      pinnedValues.read(rows, count, values);
    }
    if (copied > 0) {
      copies.read(
          table.parts(), requireNonNull(pinned).rowCopies(), rows, count, values, workspace);
    }
    releasePinned();
    return Step.FINISHED;
  }

  /// Puts the gathered values in the order of the rows.
  private void takeGathered() {
    Rows picks = ascending == rows ? null : workspace.scratch().rows(count);
    for (int i = 0; picks != null && i < count; i++) {
      picks.set(i, LongSort.firstAtLeast(ascending, ascendingCount, rows.getLong(8L * i)));
    }
    for (int i = inOrder.nextSetBit(0); i >= 0; i = inOrder.nextSetBit(i + 1)) {
      Vector column = gather.column(i).vector();
      values[i] = picks == null ? column : Vectors.take(column, picks, workspace);
    }
  }

  /// A flat vector for each column, once a step has FINISHED. They last until scratch memory is
  /// rewound, or it starts again.
  Vector[] values() {
    return values;
  }

  private void releasePinned() {
    if (pinned != null) {
      pinned.release();
      pinned = null;
    }
  }

  void stop() {
    releasePinned();
    gather.stop();
  }
}
