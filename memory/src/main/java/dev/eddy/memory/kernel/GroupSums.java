package dev.eddy.memory.kernel;

import java.util.Arrays;

/// Sums for a few groups, in plain longs. One thread at a time.
///
/// Neighbouring rows add to different copies of their group's sum, since each addition to one place
/// in memory must wait for the last.
public final class GroupSums {
  /// The number of a group whose sum nobody wants. All others are below it.
  public static final int NO_GROUP = 63;

  static final int COPIES = 4;

  private static final int SIZE = COPIES * (NO_GROUP + 1);

  final long[] copies = new long[SIZE];

  /// The copy of a group's sum that a row adds to. The mask spares the bounds check.
  static int place(int group, int row) {
    return (COPIES * group + (row & COPIES - 1)) & SIZE - 1;
  }

  void clear(int groupCount) {
    Arrays.fill(copies, 0, COPIES * groupCount, 0);
  }

  public long of(int group) {
    long sum = 0;
    for (int copy = 0; copy < COPIES; copy++) {
      sum += copies[COPIES * group + copy];
    }
    return sum;
  }
}
