package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.exec.write.BatchSort;
import dev.eddy.exec.write.RowSort;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.live.Partitioner;
import dev.eddy.table.tail.TailBounds;
import dev.eddy.table.tail.TailChunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/// Sorts closed chunks into a file for each partition. A tail that one large commit has made too
/// large to sort goes in several rounds.
final class TailSeal extends PartRewrite {
  private final List<LiveChunk> chunks;
  private final int width;
  private final long roundRows;

  /// Null unless the rows may lie in more than one partition. If so, each has that as a last
  /// column.
  private final @Nullable Partitioner partitioner;

  private final long onlyPartition;

  /// The table's columns; with a key, each row's number in the input; and any partition.
  private final Vector[] columns;

  private final Chunk piece;
  private @Nullable BatchSort sort;
  private long sorting;
  private boolean draining;
  private boolean inputEnded;

  TailSeal(LiveContext table, PartWriter output, List<LiveChunk> chunks) {
    super(table, output);
    this.chunks = chunks;
    width = table.columns.size();
    long rows = chunks.stream().mapToLong(chunk -> chunk.rows.capacity()).sum();
    long bytes = chunks.stream().mapToLong(chunk -> chunk.rows.byteSize()).sum();
    roundRows = Math.max(1, 2 * table.sealBytes() / Math.max(1, bytes / Math.max(1, rows)));
    Partitioner periods = table.schema.partitioner();
    LongSummaryStatistics partitions = new LongSummaryStatistics();
    for (LiveChunk chunk : chunks) {
      if (periods != null && chunk.rows.rowCount() > 0) {
        TailBounds times = requireNonNull(chunk.rows.bounds(periods.column()));
        partitions.accept(periods.endOf(times.min().longAt(TailBounds.WHOLE)));
        partitions.accept(periods.endOf(times.max().longAt(TailBounds.WHOLE)));
      }
    }
    partitioner = partitions.getMin() < partitions.getMax() ? periods : null;
    onlyPartition = periods == null ? 0 : partitions.getMin();
    columns = new Vector[width + (table.key == null ? 0 : 1) + (partitioner == null ? 0 : 1)];
    piece = new Chunk(width);
  }

  @Override
  void start(Generation generation) {
    inputEnded = chunks.isEmpty();
    if (!inputEnded) {
      inputs.add(new RewriteInput(table, generation, chunks));
    }
  }

  @Override
  boolean step() {
    workspace.scratch().reset();
    if (draining) {
      drain(requireNonNull(sort));
    } else if (inputEnded) {
      output.endFile();
      return false;
    } else {
      Chunk rows = inputs.getFirst().next();
      inputEnded = rows == null;
      if (rows != null) {
        add(rows);
      }
      draining = sort != null && (inputEnded || sorting >= roundRows);
    }
    return true;
  }

  private void add(Chunk rows) {
    if (partitioner == null && table.schema.order().isEmpty()) {
      output.append(rows, onlyPartition);
      return;
    }
    int count = rows.rowCount();
    for (int i = 0; i < width; i++) {
      columns[i] = rows.column(i);
    }
    if (table.key != null) {
      columns[width] = rows.rowIndices(null, workspace.scratch());
    }
    if (partitioner != null) {
      Vector partitions = workspace.scratch().fixed(Type.I64, count);
      for (int row = 0; row < count; row++) {
        partitions
            .data()
            .setLong(8L * row, partitioner.endOf(rows.column(partitioner.column()).longAt(row)));
      }
      columns[columns.length - 1] = partitions;
    }
    if (sort == null) {
      sort = newSort();
    }
    sort.add(columns, count);
    sorting += count;
  }

  private BatchSort newSort() {
    List<TailChunk> tail = chunks.stream().map(chunk -> chunk.rows).toList();
    if (partitioner == null && tail.stream().mapToLong(TailChunk::rowCount).sum() <= roundRows) {
      BatchSort bySeries = SeriesSort.of(table, tail);
      if (bySeries != null) {
        return bySeries;
      }
    }
    List<Type> types = new ArrayList<>(table.schema.columns().types());
    types.addAll(Collections.nCopies(columns.length - width, Type.I64));
    List<FileKeys.SortColumn> order = new ArrayList<>(table.schema.order());
    if (partitioner != null) {
      order.addFirst(new FileKeys.SortColumn(columns.length - 1, false));
    }
    return new RowSort(
        types, order, "sealing " + table.store.name(), table.engine.pool, table.engine.settings);
  }

  private void drain(BatchSort sorted) {
    Chunk rows = sorted.next();
    if (rows == null) {
      closeSort();
      output.endFile();
      return;
    }
    int count = rows.rowCount();
    for (int row = 0; table.key != null && row < count; row++) {
      inputs.getFirst().moved(rows.column(width).longAt(row), output.rowCount() + row);
    }
    Vector partitions = rows.column(columns.length - 1);
    for (int from = 0, to; from < count; from = to) {
      long partition = partitioner == null ? onlyPartition : partitions.longAt(from);
      to = partitioner == null ? count : from + 1;
      while (to < count && partitions.longAt(to) == partition) {
        to++;
      }
      for (int i = 0; i < width; i++) {
        piece.setColumn(
            i,
            to - from == count
                ? rows.column(i)
                : Vectors.take(
                    rows.column(i), workspace.scratch().range(from, to - from), workspace));
      }
      piece.setRows(to - from, 0, null);
      output.append(piece, partition);
    }
  }

  private void closeSort() {
    if (sort != null) {
      sort.close();
    }
    sort = null;
    sorting = 0;
    draining = false;
  }

  @Override
  public void close() {
    try {
      closeSort();
    } finally {
      super.close();
    }
  }
}
