package dev.eddy.bench.checksum;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;

/// Adds the values of a peer's Arrow batches to a tally, straight from their buffers.
public final class ArrowSums {
  private ArrowSums() {}

  public static void add(VectorSchemaRoot batch, int begin, int end, Tally tally) {
    tally.addRows(end - begin);
    int column = 0;
    for (FieldVector vector : batch.getFieldVectors()) {
      tally.addSum(column++, sum(vector, begin, end));
    }
  }

  public static long sum(FieldVector vector, int begin, int end) {
    return switch (vector) {
      case VarCharVector strings -> sumStrings(strings, begin, end);
      case ListVector lists -> {
        MemorySegment offsets = segment(lists.getOffsetBuffer());
        yield sum(lists.getDataVector(), intAt(offsets, begin), intAt(offsets, end));
      }
      default -> sumFixed((BaseFixedWidthVector) vector, begin, end);
    };
  }

  /// A decimal's fifteen digits fit in its low half.
  private static long sumFixed(BaseFixedWidthVector vector, int begin, int end) {
    MemorySegment values = segment(vector.getDataBuffer());
    long width = vector.getTypeWidth();
    boolean nullable = vector.getField().isNullable();
    MemorySegment validity = segment(vector.getValidityBuffer());
    if (!nullable) {
      return width == 4
          ? sumInts(values, begin, end)
          : width == 8 ? sumLongs(values, begin, end) : sumDecimals(values, begin, end);
    }
    long sum = 0;
    for (int row = begin; row < end; row++) {
      if (isValid(validity, row)) {
        sum += width == 4 ? intAt(values, row) : values.get(JAVA_LONG_UNALIGNED, row * width);
      }
    }
    return sum;
  }

  private static long sumInts(MemorySegment values, int begin, int end) {
    long sum = 0;
    for (int row = begin; row < end; row++) {
      sum += intAt(values, row);
    }
    return sum;
  }

  private static long sumLongs(MemorySegment values, int begin, int end) {
    long sum = 0;
    for (int row = begin; row < end; row++) {
      sum += values.getAtIndex(JAVA_LONG_UNALIGNED, row);
    }
    return sum;
  }

  private static long sumDecimals(MemorySegment values, int begin, int end) {
    long sum = 0;
    for (int row = begin; row < end; row++) {
      sum += values.get(JAVA_LONG_UNALIGNED, 16L * row);
    }
    return sum;
  }

  /// Adds the products of a batch's two decimal columns.
  public static void addProducts(VectorSchemaRoot batch, Tally tally) {
    MemorySegment left = segment(batch.getVector(0).getDataBuffer());
    MemorySegment right = segment(batch.getVector(1).getDataBuffer());
    int rows = batch.getRowCount();
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += left.get(JAVA_LONG_UNALIGNED, 16L * row) * right.get(JAVA_LONG_UNALIGNED, 16L * row);
    }
    tally.addRows(rows);
    tally.addSum(0, sum);
  }

  private static long sumStrings(VarCharVector strings, int begin, int end) {
    MemorySegment offsets = segment(strings.getOffsetBuffer());
    MemorySegment bytes = segment(strings.getDataBuffer());
    long sum = 0;
    for (int row = begin; row < end; row++) {
      int offset = intAt(offsets, row);
      int length = intAt(offsets, row + 1) - offset;
      sum += length == 0 ? 0 : Tally.ofString(length, bytes.get(JAVA_BYTE, offset));
    }
    return sum;
  }

  public static boolean isValid(MemorySegment validity, int row) {
    return (validity.get(JAVA_BYTE, row >>> 3) & (1 << (row & 7))) != 0;
  }

  public static int intAt(MemorySegment values, int index) {
    return values.getAtIndex(JAVA_INT_UNALIGNED, index);
  }

  /// `ArrowBuf`'s getters check its reference count for every value.
  @SuppressWarnings("restricted")
  public static MemorySegment segment(ArrowBuf buffer) {
    return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
  }
}
