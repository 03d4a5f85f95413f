package dev.eddy.bench.lookup;

import static dev.eddy.bench.checksum.ArrowSums.intAt;
import static dev.eddy.bench.checksum.ArrowSums.segment;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.eddy.bench.checksum.ArrowSums;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.Ticks;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// What a user of vortex-jni would write to finish one request, since it cannot read backwards or
/// aggregate. Each relies on the table's order, and so needs no hash table or sort.
interface Finisher {
  static Finisher of(Lookup lookup, Tally tally) {
    return switch (lookup) {
      case POINT, TAKE, RANGE, FEATURES -> new All(tally);
      case QUOTE -> new Tail(1, tally);
      case NEWEST -> new Tail(Lookup.NEWEST_ROWS, tally);
      case BARS -> new Bars(tally);
      case VOLUME -> new Volumes(tally);
    };
  }

  void add(VectorSchemaRoot batch);

  void finish();

  default boolean needsOrder() {
    return true;
  }

  record All(Tally tally) implements Finisher {
    @Override
    public void add(VectorSchemaRoot batch) {
      ArrowSums.add(batch, 0, batch.getRowCount(), tally);
    }

    @Override
    public void finish() {}

    @Override
    public boolean needsOrder() {
      return false;
    }
  }

  /// Keeps the checksums of the last rows in a ring.
  final class Tail implements Finisher {
    private final Tally tally;
    private final Tally oneRow = new Tally();
    private final long[] ring;
    private int seen;

    Tail(int rows, Tally tally) {
      this.tally = tally;
      ring = new long[rows];
    }

    @Override
    public void add(VectorSchemaRoot batch) {
      int rows = batch.getRowCount();
      for (int row = Math.max(0, rows - ring.length); row < rows; row++) {
        oneRow.reset();
        ArrowSums.add(batch, row, row + 1, oneRow);
        ring[seen++ % ring.length] = oneRow.checksum();
      }
    }

    @Override
    public void finish() {
      tally.addRows(Math.min(seen, ring.length));
      for (long checksum : ring) {
        tally.addSum(0, checksum);
      }
    }
  }

  /// From batches of time, price and size.
  final class Bars implements Finisher {
    private final Tally tally;
    private long minute = -1;
    private double open;
    private double high;
    private double low;
    private double close;

    Bars(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void add(VectorSchemaRoot batch) {
      MemorySegment times = segment(batch.getVector(0).getDataBuffer());
      MemorySegment prices = segment(batch.getVector(1).getDataBuffer());
      for (int row = 0; row < batch.getRowCount(); row++) {
        long time = times.getAtIndex(JAVA_LONG_UNALIGNED, row);
        double price = prices.getAtIndex(JAVA_DOUBLE_UNALIGNED, row);
        if (time - minute >= Ticks.MINUTE_NANOS) {
          finish();
          minute = time - time % Ticks.MINUTE_NANOS;
          open = high = low = price;
        }
        high = Math.max(high, price);
        low = Math.min(low, price);
        close = price;
      }
      tally.addSum(5, ArrowSums.sum(batch.getVector(2), 0, batch.getRowCount()));
    }

    @Override
    public void finish() {
      if (minute >= 0) {
        tally.addRows(1);
        tally.addSum(0, minute / 1000); // SQL gives buckets in microseconds.
        tally.addSum(1, Double.doubleToRawLongBits(open));
        tally.addSum(2, Double.doubleToRawLongBits(high));
        tally.addSum(3, Double.doubleToRawLongBits(low));
        tally.addSum(4, Double.doubleToRawLongBits(close));
      }
    }
  }

  /// From batches of symbol and size. A symbol's few letters fit in a long.
  final class Volumes implements Finisher {
    private final Tally tally;
    private long symbol;

    Volumes(Tally tally) {
      this.tally = tally;
    }

    @Override
    public void add(VectorSchemaRoot batch) {
      FieldVector symbols = batch.getVector(0);
      MemorySegment offsets = segment(symbols.getOffsetBuffer());
      MemorySegment bytes = segment(symbols.getDataBuffer());
      for (int row = 0; row < batch.getRowCount(); row++) {
        long letters = 0;
        for (int at = intAt(offsets, row), end = intAt(offsets, row + 1); at < end; at++) {
          letters = (letters << 8) | (bytes.get(JAVA_BYTE, at) & 0xFF);
        }
        if (letters != symbol) {
          symbol = letters;
          tally.addRows(1);
          tally.addSum(0, ArrowSums.sum(symbols, row, row + 1));
        }
      }
      tally.addSum(1, ArrowSums.sum(batch.getVector(1), 0, batch.getRowCount()));
    }

    @Override
    public void finish() {}
  }
}
