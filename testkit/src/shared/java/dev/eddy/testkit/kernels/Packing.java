package dev.eddy.testkit.kernels;

/// The FastLanes layout, a bit at a time.
public final class Packing {
  private static final int[] ORDER = {0, 4, 2, 6, 1, 5, 3, 7};

  private Packing() {}

  /// The position in a block of a lane's row.
  public static int index(int row, int lane) {
    return 16 * ORDER[row / 8] + 128 * (row % 8) + lane;
  }

  public static int transposed(int position) {
    return 64 * (position % 16) + 8 * ORDER[position / 16 % 8] + position / 128;
  }

  /// Packs whole blocks of `width`-byte values, keeping `bitWidth` bits of each.
  public static byte[] pack(long[] values, int width, int bitWidth) {
    int bits = 8 * width;
    int lanes = 1024 / bits;
    byte[] packed = new byte[values.length * bitWidth / 8];
    for (int block = 0; block < values.length / 1024; block++) {
      for (int row = 0; row < bits; row++) {
        for (int lane = 0; lane < lanes; lane++) {
          long value = values[1024 * block + index(row, lane)];
          for (int bit = 0; bit < bitWidth; bit++) {
            int inLane = row * bitWidth + bit;
            int at =
                1024 * bitWidth * block + (inLane / bits * lanes + lane) * bits + inLane % bits;
            packed[at / 8] |= (byte) ((value >>> bit & 1) << (at % 8));
          }
        }
      }
    }
    return packed;
  }
}
