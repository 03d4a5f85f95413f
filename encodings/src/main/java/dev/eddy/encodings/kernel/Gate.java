package dev.eddy.encodings.kernel;

import java.util.Arrays;

/// Decides, for one worker's calls, which kernels may run on SIMD. One thread at a time.
final class Gate {
  /// A scan that puts this many values through one kernel is long enough to repay training it.
  static final long LARGE_SCAN_VALUES = 1 << 20;

  /// Reading the clock costs about as much as a kernel spends on 200 values.
  private static final int VALUES_PER_CLOCK_READ = 1 << 15;

  private final long[] scalarValues = new long[Family.SLOTS];
  private long valuesUntilClockRead;
  private long now;

  void startScan() {
    Arrays.fill(scalarValues, 0);
    valuesUntilClockRead = 0;
  }

  /// Whether this call may go to the SIMD twin. Only a large scan trains one that is not ready.
  boolean admits(Family family, int width, int values) {
    int slot = family.slot(width);
    if (Promotion.isPromoted(slot)) {
      if ((valuesUntilClockRead -= values) < 0) {
        valuesUntilClockRead = VALUES_PER_CLOCK_READ;
        now = System.nanoTime();
      }
      return Promotion.confirm(slot, now);
    }
    if ((scalarValues[slot] += values) >= LARGE_SCAN_VALUES) {
      Promotion.advance(family, width);
    }
    return false;
  }
}
