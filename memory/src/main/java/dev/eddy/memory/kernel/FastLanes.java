package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Span;

/// The geometry of a FastLanes block: 1,024 values of `T` bits, seen as `T` rows of 128 bytes.
///
/// Packed at `W` bits, a block is `W` rows of words. Lane `l` of those rows is one bit string,
/// which holds lane `l` of each unpacked row in turn.
public final class FastLanes {
  public static final int BLOCK = 1024;
  public static final int ROW_BYTES = 128;

  /// The order of each group of eight rows, a nibble each. It is its own inverse.
  private static final int GROUP_ORDER = 0x73516240;

  private FastLanes() {}

  /// The position in its block of the first value of `row`; the rest of the row follows it.
  public static int rowStart(int row) {
    return 16 * groupOrder(row >>> 3) + 128 * (row & 7);
  }

  /// Where the delta encoding puts the value at `position` of a block.
  public static int transposed(int position) {
    return 64 * (position & 15) + 8 * groupOrder((position >>> 4) & 7) + (position >>> 7);
  }

  /// The inverse of [#transposed].
  public static int untransposed(int position) {
    return (position >>> 6) + 16 * groupOrder((position >>> 3) & 7) + 128 * (position & 7);
  }

  private static int groupOrder(int group) {
    return GROUP_ORDER >>> (4 * group) & 7;
  }

  /// The value at `position` of blocks packed at `bitWidth` (at least 1) from `width`-byte values.
  public static long valueAt(Span packed, long at, int width, int bitWidth, long position) {
    int laneShift = 3 + Integer.numberOfTrailingZeros(width);
    int laneBits = 1 << laneShift;
    int lane = (int) position & (BLOCK >>> laneShift) - 1;
    int firstBit = rowOf(position, lane) * bitWidth;
    int shift = firstBit & laneBits - 1;
    // Whole aligned longs are loaded, so that no width needs a branch and none reads past the
    // block.
    long base = at + (position >>> 10) * ROW_BYTES * bitWidth + (lane * width & -8);
    int inLong = 8 * (lane * width & 7);
    long low =
        packed.getLong(base + ROW_BYTES * (firstBit >>> laneShift)) >>> inLong
            & Mask.lowBits(laneBits);
    long high =
        packed.getLong(base + ROW_BYTES * ((firstBit + bitWidth - 1) >>> laneShift)) >>> inLong;
    return (low >>> shift | high << 1 << (laneBits - 1 - shift)) & Mask.lowBits(bitWidth);
  }

  /// Lists what [#valueAt] reads.
  public static void prefetch(
      Span packed, long at, int width, int bitWidth, long position, Prefetcher into) {
    int laneShift = 3 + Integer.numberOfTrailingZeros(width);
    int lane = (int) position & (BLOCK >>> laneShift) - 1;
    int firstBit = rowOf(position, lane) * bitWidth;
    long base = at + (position >>> 10) * ROW_BYTES * bitWidth + (long) lane * width;
    into.add(packed, base + (long) ROW_BYTES * (firstBit >>> laneShift));
    into.add(packed, base + (long) ROW_BYTES * ((firstBit + bitWidth - 1) >>> laneShift));
  }

  private static int rowOf(long position, int lane) {
    int inBlock = (int) position & BLOCK - 1;
    return 8 * groupOrder(((inBlock & 127) - lane) >>> 4) + (inBlock >>> 7);
  }
}
