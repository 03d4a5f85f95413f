package dev.eddy.memory.batch;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Rows on their way through a pipeline: a vector for each column, and where they came from.
///
/// It borrows everything, and is refilled by its producer.
public final class Chunk {
  private final Vector[] columns;
  private int rowCount;
  private long firstRow;
  private @Nullable Rows distances;
  private @Nullable Span rowIndices;
  private @Nullable Mask live;

  public Chunk(int columnCount) {
    columns = new Vector[columnCount];
    Arrays.fill(columns, new Vector());
  }

  /// The rows lie at `distances` from table row `firstRow`; or, given null, one after another.
  public void setRows(int rowCount, long firstRow, @Nullable Rows distances) {
    this.rowCount = rowCount;
    this.firstRow = firstRow;
    this.distances = distances;
    this.rowIndices = null;
    live = null;
  }

  /// The rows have the table row numbers listed, as i64 values.
  public void setRows(int rowCount, Span rowIndices) {
    this.rowCount = rowCount;
    this.rowIndices = rowIndices;
    live = null;
  }

  /// The rows are those of `other`.
  public void setRows(Chunk other) {
    setRows(other.rowCount, other.firstRow, other.distances);
    rowIndices = other.rowIndices;
    live = other.live;
  }

  /// The rows that count, if some that failed the filter have been left in as *gaps*; or else null.
  /// Only a scan that feeds an aggregate leaves any.
  public @Nullable Mask live() {
    return live;
  }

  /// Call it after setting the rows.
  public void setLive(@Nullable Mask live) {
    this.live = live;
  }

  public int rowCount() {
    return rowCount;
  }

  public long rowIndex(int row) {
    if (rowIndices != null) {
      return rowIndices.getLong(8L * row);
    }
    return firstRow + (distances == null ? row : distances.get(row));
  }

  /// The table row numbers of the listed rows, or given null of all, as i64 values in scratch.
  public Vector rowIndices(@Nullable Rows rows, Scratch scratch) {
    int count = rows == null ? rowCount : rows.count();
    Vector numbers = scratch.fixed(Type.I64, count);
    if (rows == null && rowIndices != null) {
      numbers.data().copyFrom(0, rowIndices, 0, 8L * count);
      return numbers;
    }
    for (int i = 0; i < count; i++) {
      numbers.data().setLong(8L * i, rowIndex(rows == null ? i : rows.get(i)));
    }
    return numbers;
  }

  public int columnCount() {
    return columns.length;
  }

  public Vector column(int index) {
    return columns[index];
  }

  public void setColumn(int index, Vector vector) {
    columns[index] = vector;
  }
}
