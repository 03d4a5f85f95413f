package dev.eddy.parquet;

import dev.eddy.error.UnsupportedException;
import dev.hardwood.Validity;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/// The timestamps of Spark, Hive and Impala: nanoseconds of the day, then a Julian day.
///
/// No 64-bit count holds them all. Microseconds reach the years 1 and 9999, which such tables use
/// for "always"; so nanoseconds are kept only where a column has some.
final class Int96 {
  private static final long JULIAN_EPOCH_DAY = 2_440_588;

  private Int96() {}

  static boolean holds(ColumnSchema column) {
    return column.type() == PhysicalType.INT96;
  }

  /// The unit of each INT96 column, by its index. Reads those whose unit is not chosen.
  ///
  /// @param chosen by the name of the top-level column
  static Map<Integer, TimeUnit> units(ParquetFileReader file, Map<String, TimeUnit> chosen)
      throws IOException {
    Map<Integer, TimeUnit> units = new HashMap<>();
    for (ColumnSchema column : file.getFileSchema().getColumns()) {
      if (holds(column)) {
        TimeUnit unit = chosen.get(column.fieldPath().elements().getFirst());
        if (unit == null) {
          unit = hasNanoseconds(file, column) ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
        }
        units.put(column.columnIndex(), unit);
      }
    }
    return units;
  }

  private static boolean hasNanoseconds(ParquetFileReader file, ColumnSchema column)
      throws IOException {
    try (ColumnReader reader =
        file.buildColumnReader(column.columnIndex()).batchSize(8192).build()) {
      while (reader.nextBatch()) {
        ByteBuffer bytes = ByteBuffer.wrap(reader.getBinaryValues()).order(ByteOrder.LITTLE_ENDIAN);
        int[] starts = reader.getBinaryStarts();
        Validity validity = reader.getLeafValidity();
        for (int i = 0; i < reader.getValueCount(); i++) {
          if (validity.isNotNull(i) && bytes.getLong(starts[i]) % 1000 != 0) {
            return true;
          }
        }
      }
      return false;
    }
  }

  /// Drops digits that are finer than `unit`.
  static long sinceEpoch(ByteBuffer littleEndian, int offset, TimeUnit unit, ColumnSchema column) {
    int julianDay = littleEndian.getInt(offset + Long.BYTES);
    long days = julianDay - JULIAN_EPOCH_DAY;
    long perDay = unit.convert(1, TimeUnit.DAYS);
    long sinceMidnight = Math.floorDiv(littleEndian.getLong(offset), unit.toNanos(1));
    if (julianDay < 0 && unit == TimeUnit.MICROSECONDS) {
      // Spark's own sum wraps around in its last six thousand years, and this one wraps back.
      return days * perDay + sinceMidnight;
    }
    try {
      // The start of the first day that fits in part does not fit.
      return days < 0
          ? Math.addExact(Math.multiplyExact(days + 1, perDay), sinceMidnight - perDay)
          : Math.addExact(Math.multiplyExact(days, perDay), sinceMidnight);
    } catch (ArithmeticException e) {
      throw new UnsupportedException(beyondRange(unit, column.fieldPath().elements()), e);
    }
  }

  private static String beyondRange(TimeUnit unit, List<String> path) {
    if (unit != TimeUnit.NANOSECONDS) {
      return "an INT96 timestamp is too far from 1970 for its unit";
    }
    return "INT96 timestamps cannot keep both nanoseconds and a year outside 1677 to 2262. "
        + (path.size() == 1
            ? "To drop the nanoseconds, use --type '%s=timestamp(us)'".formatted(path.getFirst())
            : "To drop the nanoseconds, give ParquetInput.open a unit for the column");
  }
}
