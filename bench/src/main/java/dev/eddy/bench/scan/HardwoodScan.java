package dev.eddy.bench.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.bench.Contender;
import dev.eddy.bench.checksum.Tally;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/// Hardwood's column readers on Parquet, with the filter as loops over their arrays.
public final class HardwoodScan implements Contender {
  private final Scan scan;
  private final ParquetFileReader file;
  private final ColumnProjection projection;

  /// The rows of the batch that have passed so far.
  private int[] rows = {};

  private int count;

  public HardwoodScan(Scan scan, Path parquet) throws IOException {
    // Hardwood would log each file that it opens.
    Logger.getLogger("").setLevel(Level.WARNING);
    this.scan = scan;
    file = ParquetFileReader.open(InputFile.of(parquet));
    projection =
        ColumnProjection.columns(
            Stream.concat(scan.columns().stream(), scan.filter().stream().map(Condition::column))
                .distinct()
                .toArray(String[]::new));
  }

  @Override
  public void run(Tally tally) {
    try (ColumnReaders batch = file.buildColumnReaders(projection).build()) {
      while (batch.nextBatch()) {
        count = batch.getRecordCount();
        rows = rows.length < count ? new int[count] : rows;
        Arrays.setAll(rows, row -> row);
        scan.filter()
            .forEach(condition -> narrow(condition, batch.getColumnReader(condition.column())));
        add(batch, tally);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void narrow(Condition condition, ColumnReader column) {
    if (condition.value() instanceof String text) {
      keepText(column, text.getBytes(UTF_8), condition.test() == Condition.Test.EQUAL);
      return;
    }
    long value = stored(condition.value());
    switch (condition.test()) {
      case BELOW -> keepBetween(column, Long.MIN_VALUE, value - 1);
      case THROUGH -> keepBetween(column, value, stored(condition.requireUpper()));
      case UNTIL -> keepBetween(column, value, stored(condition.requireUpper()) - 1);
      default -> throw new IllegalArgumentException("no loop tests " + condition);
    }
  }

  private static long stored(Object constant) {
    return constant instanceof LocalDate day
        ? day.toEpochDay()
        : ((BigDecimal) constant).unscaledValue().longValue();
  }

  private static boolean holds(ColumnReader column, String physicalType) {
    return column.getColumnSchema().type().name().equals(physicalType);
  }

  private void keepBetween(ColumnReader column, long low, long high) {
    boolean narrow = holds(column, "INT32");
    int[] ints = narrow ? column.getInts() : new int[0];
    long[] longs = narrow ? new long[0] : column.getLongs();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long value = narrow ? ints[rows[i]] : longs[rows[i]];
      rows[kept] = rows[i];
      kept += (value >= low & value <= high) ? 1 : 0;
    }
    count = kept;
  }

  private void keepText(ColumnReader column, byte[] wanted, boolean whole) {
    byte[] bytes = column.getBinaryValues();
    int[] starts = column.getBinaryStarts();
    int[] ends = column.getBinaryEnds();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int begin = starts[rows[i]];
      int end = ends[rows[i]];
      rows[kept] = rows[i];
      kept +=
          (!whole || end - begin == wanted.length) && contains(bytes, begin, end, wanted) ? 1 : 0;
    }
    count = kept;
  }

  private static boolean contains(byte[] bytes, int begin, int end, byte[] wanted) {
    for (int at = begin; at + wanted.length <= end; at++) {
      if (bytes[at] == wanted[0]
          && Arrays.equals(bytes, at, at + wanted.length, wanted, 0, wanted.length)) {
        return true;
      }
    }
    return false;
  }

  private void add(ColumnReaders batch, Tally tally) {
    tally.addRows(count);
    if (scan.use() == Scan.Use.PRODUCTS) {
      long[] left = batch.getColumnReader(scan.columns().get(0)).getLongs();
      long[] right = batch.getColumnReader(scan.columns().get(1)).getLongs();
      long sum = 0;
      for (int i = 0; i < count; i++) {
        sum += left[rows[i]] * right[rows[i]];
      }
      tally.addSum(0, sum);
      return;
    }
    for (int column = 0; column < scan.columns().size(); column++) {
      tally.addSum(column, sum(batch.getColumnReader(scan.columns().get(column))));
    }
  }

  private long sum(ColumnReader column) {
    long sum = 0;
    if (holds(column, "INT32")) {
      int[] values = column.getInts();
      for (int i = 0; i < count; i++) {
        sum += values[rows[i]];
      }
    } else if (holds(column, "INT64")) {
      long[] values = column.getLongs();
      for (int i = 0; i < count; i++) {
        sum += values[rows[i]];
      }
    } else {
      byte[] bytes = column.getBinaryValues();
      int[] starts = column.getBinaryStarts();
      int[] ends = column.getBinaryEnds();
      for (int i = 0; i < count; i++) {
        sum += Tally.ofString(ends[rows[i]] - starts[rows[i]], bytes[starts[rows[i]]]);
      }
    }
    return sum;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
