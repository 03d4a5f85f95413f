package dev.eddy.memory.kernel;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/// Decides, for one worker's calls, which kernels may run on SIMD. One thread at a time.
final class SimdGate {
  /// A scan that puts this many values through one kernel is long enough to repay training it.
  static final long LARGE_SCAN_VALUES = 1 << 20;

  /// A JVM's first large scan may be its last, and has the compiler busy already. It trains only
  /// past this many.
  static final long FIRST_SCAN_VALUES = 1 << 25;

  private static final AtomicBoolean HAD_LARGE_SCAN = new AtomicBoolean();

  /// Reading the clock costs about as much as a kernel spends on 200 values.
  private static final int VALUES_PER_CLOCK_READ = 1 << 15;

  private final long[] scalarValues = new long[KernelKind.SLOTS];

  /// The values after which this scan trains a kernel; 0 until the scan proves large.
  private long patience;

  private long valuesUntilClockRead;
  private long now;

  void startScan() {
    Arrays.fill(scalarValues, 0);
    patience = 0;
    valuesUntilClockRead = 0;
  }

  /// Whether this call may go to the SIMD twin. Only a large scan trains one that is not ready.
  boolean admits(KernelKind family, int width, int values) {
    int slot = family.slot(width);
    if (SimdWarmup.isPromoted(slot)) {
      if ((valuesUntilClockRead -= values) < 0) {
        valuesUntilClockRead = VALUES_PER_CLOCK_READ;
        now = System.nanoTime();
      }
      return SimdWarmup.confirm(slot, now);
    }
    if ((scalarValues[slot] += values) >= LARGE_SCAN_VALUES) {
      if (patience == 0) {
        patience = HAD_LARGE_SCAN.getAndSet(true) ? LARGE_SCAN_VALUES : FIRST_SCAN_VALUES;
      }
      if (scalarValues[slot] >= patience) {
        SimdWarmup.advance(family, width);
      }
    }
    return false;
  }
}
