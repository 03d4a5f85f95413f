package dev.eddy.parquet;

import dev.eddy.ColumnData;
import dev.hardwood.Validity;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Copies of one batch's arrays, laid out as a writer takes whole columns. They last until
/// [#clear]. They are off-heap, since heap segments would slow down the writer's own.
final class Buffers implements AutoCloseable {
  private static final ValueLayout I16 = ValueLayout.JAVA_SHORT.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout I32 = ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout I64 = ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout F32 = ValueLayout.JAVA_FLOAT.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout F64 = ValueLayout.JAVA_DOUBLE.withOrder(ByteOrder.LITTLE_ENDIAN);

  /// Shared, as the writer's is. Once C2 has seen a confined segment, it guesses wrong about every
  /// loop over the writer's, and compiles it twice.
  private Arena arena = Arena.ofShared();

  /// The memory of each copy in turn. Every batch makes about the same copies, and new memory would
  /// have to be zeroed.
  private final List<MemorySegment> blocks = new ArrayList<>();

  private int blocksUsed;
  private long usedBytes;
  private long arenaBytes;

  private MemorySegment copy(Object array, ValueLayout layout, int count) {
    MemorySegment copy = allocate(layout.byteSize() * count);
    MemorySegment.copy(array, 0, copy, layout, 0, count);
    return copy;
  }

  private MemorySegment allocate(long bytes) {
    if (blocksUsed == blocks.size()) {
      blocks.add(MemorySegment.NULL);
    }
    if (blocks.get(blocksUsed).byteSize() < bytes) {
      long capacity = bytes + bytes / 4;
      blocks.set(blocksUsed, arena.allocate(capacity, Long.BYTES));
      arenaBytes += capacity;
    }
    usedBytes += bytes;
    return blocks.get(blocksUsed++).asSlice(0, bytes);
  }

  /// Takes back the copies. It keeps their memory, unless that is far more than they needed.
  void clear() {
    if (arenaBytes > 4 * usedBytes) {
      arena.close();
      arena = Arena.ofShared();
      blocks.clear();
      arenaBytes = 0;
    }
    blocksUsed = 0;
    usedBytes = 0;
  }

  MemorySegment of(byte[] values, int count) {
    return copy(values, ValueLayout.JAVA_BYTE, count);
  }

  MemorySegment of(short[] values, int count) {
    return copy(values, I16, count);
  }

  MemorySegment of(int[] values, int count) {
    return copy(values, I32, count);
  }

  MemorySegment of(long[] values, int count) {
    return copy(values, I64, count);
  }

  MemorySegment of(float[] values, int count) {
    return copy(values, F32, count);
  }

  MemorySegment of(double[] values, int count) {
    return copy(values, F64, count);
  }

  MemorySegment of(boolean[] values, int count) {
    long[] words = new long[Math.ceilDiv(count, 64)];
    for (int i = 0; i < count; i++) {
      words[i >>> 6] |= (values[i] ? 1L : 0L) << i;
    }
    return of(words, words.length);
  }

  /// The values with their nulls; null if `values` is.
  @Nullable ColumnData withNulls(@Nullable ColumnData values, Validity validity, int count) {
    return values == null || !validity.hasNulls()
        ? values
        : values.withValidity(of(validity.words(), Math.ceilDiv(count, 64)));
  }

  @Override
  public void close() {
    arena.close();
  }
}
