package dev.eddy.encodings.pco;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;

/// A chunk's delta encoding. A stream that has one starts with [#seeds] values as they are, and
/// goes on with differences whose top bit is flipped.
final class Delta {
  private static final int NONE = 0;
  private static final int CONSECUTIVE = 1;
  private static final int LOOKBACK = 2;
  private static final int CONVOLUTION = 3;
  private static final int MAX_WEIGHTS = 32;

  private final int[] weights = new int[MAX_WEIGHTS];
  private int kind;
  private int seeds;
  private boolean coversSecondary;
  private long window;
  private int shift;
  private long bias;

  void read(Bits in) {
    kind = in.readInt(4);
    coversSecondary = false;
    switch (kind) {
      case NONE -> seeds = 0;
      case CONSECUTIVE -> {
        seeds = in.readInt(3);
        coversSecondary = in.read(1) != 0;
        Corrupt.unless(seeds > 0, "a pco delta encoding has order 0");
      }
      case LOOKBACK -> {
        window = 2L << in.read(5);
        seeds = 1 << in.readInt(4);
        coversSecondary = in.read(1) != 0;
        Corrupt.unless(seeds <= window, "a pco lookback's state exceeds its window");
      }
      case CONVOLUTION -> {
        shift = in.readInt(5);
        bias = in.read(64) ^ Long.MIN_VALUE;
        seeds = in.readInt(5) + 1;
        for (int i = 0; i < seeds; i++) {
          weights[i] = in.readInt(32) ^ Integer.MIN_VALUE;
        }
      }
      default ->
          throw new UnsupportedException(
              "this release of Eddy cannot read pco's delta encoding number " + kind);
    }
  }

  int seeds() {
    return seeds;
  }

  boolean coversSecondary() {
    return coversSecondary;
  }

  /// Whether pages have a stream of 32-bit distances, one for each difference.
  boolean hasLookbacks() {
    return kind == LOOKBACK;
  }

  /// Turns the first `count` values of a stream back into what was encoded.
  void undo(Latents stream, Latents lookbacks, int count) {
    Span values = stream.values();
    long top = 1L << (stream.bits() - 1);
    switch (kind) {
      case CONSECUTIVE -> {
        for (int order = seeds - 1; order >= 0; order--) {
          accumulate(values, order, count, order == seeds - 1 ? top : 0);
        }
      }
      case LOOKBACK -> lookBack(values, lookbacks.values(), count, top);
      case CONVOLUTION -> {
        Corrupt.unless(stream.bits() <= 32, "a pco convolution is applied to 64-bit numbers");
        convolve(values, count, top, Bits.mask(stream.bits()));
      }
      default -> {}
    }
  }

  private static void accumulate(Span values, int first, int count, long flip) {
    long sum = values.getLong(8L * first);
    for (int i = first + 1; i < count; i++) {
      sum += values.getLong(8L * i) ^ flip;
      values.setLong(8L * i, sum);
    }
  }

  private void lookBack(Span values, Span distances, int count, long top) {
    for (int i = seeds; i < count; i++) {
      long distance = distances.getLong(8L * (i - seeds)) & 0xFFFFFFFFL;
      Corrupt.unless(distance >= 1 && distance <= window, "a pco lookback leaves its window");
      long earlier = distance <= i ? values.getLong(8 * (i - distance)) : 0;
      values.setLong(8L * i, earlier + (values.getLong(8L * i) ^ top));
    }
  }

  private void convolve(Span values, int count, long top, long mask) {
    for (int i = seeds; i < count; i++) {
      long sum = bias;
      for (int j = 0; j < seeds; j++) {
        sum += weights[j] * values.getLong(8L * (i - seeds + j));
      }
      long predicted = Math.max(sum, 0) >> shift;
      values.setLong(8L * i, (predicted + (values.getLong(8L * i) ^ top)) & mask);
    }
  }
}
