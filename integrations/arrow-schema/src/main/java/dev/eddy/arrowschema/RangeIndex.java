package dev.eddy.arrowschema;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// A named index of evenly spaced integers, which pandas stores in a file's metadata alone. It
/// becomes the last column, as an index that pandas stores with the data is.
public record RangeIndex(String name, long start, long step) {
  /// Returns null if the file has none. A range of another length than the file's describes some
  /// other table, such as the whole of which this file is a partition; pandas ignores it too.
  ///
  /// @param columns the names of the stored columns
  public static @Nullable RangeIndex of(
      Map<String, String> metadata, Collection<String> columns, LongSupplier rowCount) {
    for (Json index : PandasColumns.parse(metadata).get("index_columns").elements()) {
      if (index.get("kind").text().equals("range")
          && index.get("name").value() != null
          && index.get("start").value() instanceof Number start
          && index.get("stop").value() instanceof Number stop
          && index.get("step").value() instanceof Number step
          && spans(start.longValue(), stop.longValue(), step.longValue(), rowCount.getAsLong())) {
        String name = index.get("name").text();
        // This is what pandas calls a stored index whose name a column has.
        for (int level = 0; columns.contains(name); level++) {
          name = "__index_level_" + level + "__";
        }
        return new RangeIndex(name, start.longValue(), step.longValue());
      }
    }
    return null;
  }

  /// Whether Python's `range(start, stop, step)` has `rows` values.
  private static boolean spans(long start, long stop, long step, long rows) {
    if (step == 0 || (step > 0 ? stop <= start : stop >= start)) {
      return rows == 0;
    }
    BigInteger distance = BigInteger.valueOf(stop).subtract(BigInteger.valueOf(start)).abs();
    BigInteger lastRow = distance.subtract(BigInteger.ONE).divide(BigInteger.valueOf(step).abs());
    return lastRow.equals(BigInteger.valueOf(rows - 1));
  }

  /// The columns, and then the index if there is one. It is nullable, as a stored index is.
  public static Schema after(Schema.Builder columns, @Nullable RangeIndex index) {
    return (index == null ? columns : columns.add(index.name, DataType.i64().nullable())).build();
  }

  long valueAt(long row) {
    return start + row * step;
  }
}
