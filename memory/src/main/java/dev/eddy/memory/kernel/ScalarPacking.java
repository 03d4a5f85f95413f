package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import java.lang.invoke.MethodHandles;

/// [Packing], as a [Template].
final class ScalarPacking implements Packing {
  private static final int WIDTH = Template.widthOf(MethodHandles.lookup());
  private static final int BITS = 8 * WIDTH;
  private static final long LANE = Mask.lowBits(BITS);
  private static final long EACH_LANE = Long.divideUnsigned(-1L, LANE);

  @Override
  public void narrow(Span longs, int from, int count, long reference, long keep, Span out) {
    for (int i = 0; i < count; i++) {
      out.setAt(WIDTH, i, longs.getLong(8L * from + 8L * i) - reference & keep);
    }
  }

  // A long holds several lanes side by side, and they fill in step.
  @Override
  public void pack(Span block, int bitWidth, Span out, long at) {
    for (int column = 0; column < FastLanes.ROW_BYTES; column += 8) {
      long target = at + column;
      long word = 0;
      int filled = 0;
      for (int row = 0; row < BITS; row++) {
        long values = block.getLong(FastLanes.rowStart(row) * WIDTH + column);
        long fitting = (LANE >>> filled) * EACH_LANE;
        word |= (values & fitting) << filled;
        filled += bitWidth;
        if (filled >= BITS) {
          out.setLong(target, word);
          target += FastLanes.ROW_BYTES;
          filled -= BITS;
          word = (values & ~fitting) >>> (bitWidth - filled);
        }
      }
    }
  }

  @Override
  public long extremes(Span values, int from, int to, long bias, long flip) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int minRow = from;
    int maxRow = from;
    for (int row = from; row < to; row++) {
      long value = values.signedAt(WIDTH, row);
      long key = value ^ bias ^ (value >> 63 & flip);
      if (key < min) {
        min = key;
        minRow = row;
      }
      if (key > max) {
        max = key;
        maxRow = row;
      }
    }
    return minRow | (long) maxRow << 32;
  }
}
