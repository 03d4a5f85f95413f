package dev.eddy.arrow;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Copies of values, end to end in an arena that it borrows, with their offsets and validity.
final class PackedValues {
  static final ValueLayout.OfInt OFFSET = ValueLayout.JAVA_INT.withOrder(ByteOrder.LITTLE_ENDIAN);

  /// Codes and views may repeat one long value, so an array can hold far more than it stores.
  static final int MAX_BYTES = 16 << 20;

  private final Arena arena;
  private final MemorySegment offsets;
  private final int count;
  private MemorySegment bytes;
  private @Nullable MemorySegment validity;
  private int end;

  PackedValues(Arena arena, int count) {
    this.arena = arena;
    this.count = count;
    offsets = arena.allocate(OFFSET, count + 1L);
    bytes = arena.allocate(8L * count, Long.BYTES);
  }

  /// Copies value number `index`, which is the next.
  ///
  /// @throws IndexOutOfBoundsException if all of them would take more than [#MAX_BYTES]
  void add(int index, MemorySegment source, long start, int length) {
    int at = extend(index, length);
    MemorySegment.copy(source, start, bytes, at, length);
  }

  /// As [#add], for a null that takes `length` bytes.
  void addNull(int index, int length) {
    extend(index, length);
    if (validity == null) {
      validity = arena.allocate(Math.ceilDiv(count, 8)).fill((byte) -1);
    }
    byte bits = validity.get(ValueLayout.JAVA_BYTE, index >>> 3);
    validity.set(ValueLayout.JAVA_BYTE, index >>> 3, (byte) (bits & ~(1 << (index & 7))));
  }

  private int extend(int index, int length) {
    int at = Objects.checkFromIndexSize(end, length, MAX_BYTES);
    end += length;
    if (end > bytes.byteSize()) {
      bytes = arena.allocate(2L * end, Long.BYTES).copyFrom(bytes);
    }
    offsets.setAtIndex(OFFSET, index + 1L, end);
    return at;
  }

  MemorySegment offsets() {
    return offsets;
  }

  MemorySegment bytes() {
    return bytes;
  }

  /// Null if no value is.
  @Nullable MemorySegment validity() {
    return validity;
  }
}
