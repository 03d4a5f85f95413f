package dev.eddy.bench.checksum;

import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.FloatColumn;
import dev.eddy.data.ListColumn;
import dev.eddy.data.LongColumn;
import dev.eddy.data.Schema;
import dev.eddy.data.StringColumn;
import java.util.Arrays;

/// Adds every value of Eddy's batches to a tally, and allocates nothing.
public final class BatchSums {
  private final DataType.Kind[] kinds;

  /// Which columns are decimals that a long cannot hold. Their low 64 bits count.
  private final boolean[] wide;

  private final int doubleScale;

  public BatchSums(Schema schema) {
    this(schema, 0);
  }

  /// @param doubleScale a double counts as the nearest integer to this multiple of it; if 0, as its
  ///   bits
  public BatchSums(Schema schema, int doubleScale) {
    this.doubleScale = doubleScale;
    kinds = new DataType.Kind[schema.size()];
    Arrays.setAll(kinds, column -> schema.type(column).kind());
    wide = new boolean[kinds.length];
    for (int column = 0; column < kinds.length; column++) {
      wide[column] = kinds[column] == DataType.Kind.DECIMAL && schema.type(column).precision() > 18;
    }
  }

  public void add(Batch batch, Tally tally) {
    int rows = batch.rowCount();
    tally.addRows(rows);
    for (int column = 0; column < kinds.length; column++) {
      tally.addSum(column, sum(batch, column, rows));
    }
  }

  private long sum(Batch batch, int column, int rows) {
    return switch (kinds[column]) {
      case UTF8 -> sum(batch.strings(column), rows);
      case F32 -> sum(batch.floats(column), 0, rows);
      case F64 ->
          doubleScale == 0
              ? sum(batch.doubles(column), rows)
              : sum(batch.doubles(column), rows, doubleScale);
      case LIST -> sum(batch.lists(column), rows);
      default -> wide[column] ? sum(batch.decimals(column), rows) : sum(batch.longs(column), rows);
    };
  }

  /// As [#add], for a batch of one row, whose floats need no loop.
  public void addOne(Batch batch, Tally tally) {
    tally.addRows(1);
    for (int column = 0; column < kinds.length; column++) {
      tally.addSum(
          column,
          kinds[column] == DataType.Kind.F32
              ? Float.floatToRawIntBits(batch.floats(column).get(0))
              : sum(batch, column, 1));
    }
  }

  public static int misses(Batch batch) {
    int misses = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      misses += batch.rowIndex(row) < 0 ? 1 : 0;
    }
    return misses;
  }

  /// Adds the products of a batch's two decimal columns.
  public static void addProducts(Batch batch, Tally tally) {
    LongColumn left = batch.longs(0);
    LongColumn right = batch.longs(1);
    int rows = batch.rowCount();
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += left.get(row) * right.get(row);
    }
    tally.addRows(rows);
    tally.addSum(0, sum);
  }

  private static long sum(DecimalColumn values, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += values.unscaledWord(row, 0);
    }
    return sum;
  }

  private static long sum(LongColumn values, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += values.get(row);
    }
    return sum;
  }

  private static long sum(DoubleColumn values, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += Double.doubleToRawLongBits(values.get(row));
    }
    return sum;
  }

  private static long sum(DoubleColumn values, int rows, double scale) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += (long) Math.rint(values.get(row) * scale);
    }
    return sum;
  }

  private static long sum(FloatColumn values, int begin, int end) {
    long sum = 0;
    for (int row = begin; row < end; row++) {
      sum += Float.floatToRawIntBits(values.get(row));
    }
    return sum;
  }

  private static long sum(ListColumn lists, int rows) {
    FloatColumn elements = lists.elements().asFloats();
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      int begin = lists.offset(row);
      sum += sum(elements, begin, begin + lists.length(row));
    }
    return sum;
  }

  private static long sum(StringColumn strings, int rows) {
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      int length = strings.length(row);
      sum += length == 0 ? 0 : Tally.ofString(length, strings.byteAt(row, 0));
    }
    return sum;
  }
}
