package dev.eddy.parquet;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.Validity;
import dev.hardwood.schema.ColumnSchema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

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

  static Set<Integer> columnsWithNanoseconds(ParquetFileReader file) {
    return file.getFileSchema().getColumns().stream()
        .filter(column -> holds(column) && hasNanoseconds(file, column))
        .map(ColumnSchema::columnIndex)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static boolean hasNanoseconds(ParquetFileReader file, ColumnSchema column) {
    try (ColumnReader reader =
        file.buildColumnReader(column.columnIndex()).batchSize(8192).build()) {
      while (reader.nextBatch()) {
        ByteBuffer bytes = ByteBuffer.wrap(reader.getBinaryValues()).order(ByteOrder.LITTLE_ENDIAN);
        int[] offsets = reader.getBinaryOffsets();
        Validity validity = reader.getLeafValidity();
        for (int i = 0; i < reader.getValueCount(); i++) {
          if (validity.isNotNull(i) && bytes.getLong(offsets[i]) % 1000 != 0) {
            return true;
          }
        }
      }
      return false;
    }
  }

  static long sinceEpoch(ByteBuffer littleEndian, int offset, TimeUnit unit) {
    long days = littleEndian.getInt(offset + Long.BYTES) - JULIAN_EPOCH_DAY;
    return Math.addExact(
        Math.multiplyExact(days, unit.convert(1, TimeUnit.DAYS)),
        unit.convert(littleEndian.getLong(offset), TimeUnit.NANOSECONDS));
  }
}
