package dev.eddy.arrow;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/// Reads integers in one byte order.
enum Endianness {
  LITTLE,
  BIG;

  static final Endianness NATIVE = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? BIG : LITTLE;

  /// The integer of 1, 2, 4 or 8 bytes that is `index` among those of its width.
  long signed(MemorySegment values, long index, int width) {
    boolean swap = this != NATIVE;
    return switch (width) {
      case 1 -> values.get(ValueLayout.JAVA_BYTE, index);
      case 2 -> {
        short value = values.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index);
        yield swap ? Short.reverseBytes(value) : value;
      }
      case 4 -> {
        int value = values.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
        yield swap ? Integer.reverseBytes(value) : value;
      }
      default -> {
        long value = values.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        yield swap ? Long.reverseBytes(value) : value;
      }
    };
  }

  /// One of 8 bytes comes as its bits.
  long unsigned(MemorySegment values, long index, int width) {
    return signed(values, index, width) & -1L >>> (Long.SIZE - Byte.SIZE * width);
  }

  /// 64 bits of a two's-complement integer of any width, counting words from the least significant.
  long word(MemorySegment values, long index, int width, int word) {
    int words = Math.max(1, width / Long.BYTES);
    int stored = Math.min(word, words - 1);
    long value =
        signed(
            values,
            index * words + (this == BIG ? words - 1 - stored : stored),
            Math.min(width, Long.BYTES));
    return word == stored ? value : value >> 63;
  }
}
