package dev.eddy.table;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.files.TableColumn;
import dev.eddy.table.part.Part;
import dev.eddy.table.part.TailPart;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Estimates for the columns of some parts, from their footers alone. Each is worked out when it is
/// first wanted, by a caller that holds a snapshot of those parts. Thread-safe.
public final class TableStatistics {
  /// Text without a dictionary is taken to repeat each value so often.
  private static final double REPEATS = 4;

  private final PartList parts;
  private final Map<ColumnPath, ColumnStatistics> known = new ConcurrentHashMap<>();

  TableStatistics(PartList parts) {
    this.parts = parts;
  }

  public double rowCount() {
    return (double) parts.rowCount();
  }

  /// For a column that the table has.
  public ColumnStatistics of(ColumnPath path) {
    return known.computeIfAbsent(path, this::estimate);
  }

  private ColumnStatistics estimate(ColumnPath path) {
    double rows = Math.max(rowCount(), 1);
    if (!path.isTopLevel()) {
      return new ColumnStatistics(rows, rows, Double.NaN, Double.NaN);
    }
    TableColumn column = parts.column(path);
    Type type = column.type();
    double[] range = {Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    double[] distinct = {column.isStored() ? rows : Math.min(rows, parts.partCount())};
    for (int i = 0; i < parts.partCount(); i++) {
      Part part = parts.part(i);
      int number = column.numberIn(part, i);
      if (part instanceof TailPart) {
        continue;
      }
      if (number >= 0 && (type.isIntegerBacked() || type.isFloat())) {
        widen(range, part, number);
      } else if (number >= 0 && i == 0) {
        distinct[0] = type.shape() == Shape.BITS ? 2 : Math.max(1, rows / REPEATS);
        part.ifOpen(file ->
            distinct[0] =
                file.file().readMetadata(root -> dictionarySize(root, number, distinct[0])));
      }
    }
    if (!(range[0] <= range[1])) {
      return new ColumnStatistics(rows, Math.max(1, distinct[0]), Double.NaN, Double.NaN);
    }
    if (type.isFloat()) {
      return new ColumnStatistics(rows, rows, range[0], range[1]);
    }
    double unit = FixedPoint.stepOf(type) * Math.pow(10, -FixedPoint.scaleOf(type));
    return new ColumnStatistics(
        rows, Math.min(rows, range[1] - range[0] + 1), range[0] * unit, range[1] * unit);
  }

  private static void widen(double[] range, Part part, int column) {
    ColumnBounds kept = part.bounds();
    ColumnBounds bounds =
        kept != null ? kept : part.withFile(file -> file.readBounds(Integer.MAX_VALUE));
    try {
      Type type = part.columns().type(column);
      @Nullable Vector[] shown = new ColumnBounds.View().show(bounds, column, type);
      Vector min = shown[Statistic.MIN.ordinal()];
      Vector max = shown[Statistic.MAX.ordinal()];
      if (min != null && max != null) {
        range[0] = Math.min(range[0], type.isFloat() ? min.doubleAt(0) : (double) min.longAt(0));
        range[1] = Math.max(range[1], type.isFloat() ? max.doubleAt(0) : (double) max.longAt(0));
      }
    } finally {
      if (kept == null) {
        bounds.release();
      }
    }
  }

  /// That of a column's first dictionary, or `otherwise` if it has none.
  private static double dictionarySize(Layout root, int column, double otherwise) {
    Layout layout = root instanceof StructLayout struct ? struct.field(column) : root;
    while (true) {
      if (layout instanceof ZonedLayout zoned) {
        layout = zoned.data();
      } else if (layout instanceof ChunkedLayout chunked && chunked.chunkCount() > 0) {
        layout = chunked.chunk(0);
      } else {
        return layout instanceof DictLayout dict ? (double) dict.values().rowCount() : otherwise;
      }
    }
  }
}
