package dev.eddy.table.tail;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// The least and greatest values so far of one column of integers, in a chunk and in each of its
/// zones. They only widen, so a reader may use whatever it finds. A null counts as 0.
public final class TailBounds {
  public static final int ZONE_ROWS = 4096;

  /// The row of the bounds that is for the whole chunk. Those of the zones follow it.
  public static final int WHOLE = 0;

  private final Vector min;
  private final Vector max;
  private final long bias;

  TailBounds(Type type, int capacity, TailColumn.Sizing sizing) {
    int count = 1 + Math.ceilDiv(capacity, ZONE_ROWS);
    Span both = sizing.allocate(16L * count);
    min = new Vector().reset(type, count).setData(both);
    max = new Vector().reset(type, count).setData(new Span().wrap(both, 8L * count, 8L * count));
    bias = type.isUnsigned() ? Long.MIN_VALUE : 0;
  }

  public static int zoneOf(int row) {
    return 1 + row / ZONE_ROWS;
  }

  public Vector min() {
    return min;
  }

  public Vector max() {
    return max;
  }

  /// Takes in values that become the chunk's rows from `first`.
  void add(Vector values, int first) {
    for (int from = 0, to; from < values.length(); from = to) {
      int row = first + from;
      to = Math.min(values.length(), from + ZONE_ROWS - row % ZONE_ROWS);
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int i = from; i < to; i++) {
        long value = values.longAt(i) ^ bias;
        least = Math.min(least, value);
        greatest = Math.max(greatest, value);
      }
      widen(zoneOf(row), row % ZONE_ROWS == 0, least, greatest);
      widen(WHOLE, row == 0, least, greatest);
    }
  }

  private void widen(int zone, boolean isNew, long least, long greatest) {
    int width = min.type().width();
    if (isNew || least < (min.longAt(zone) ^ bias)) {
      min.data().setAt(width, zone, least ^ bias);
    }
    if (isNew || greatest > (max.longAt(zone) ^ bias)) {
      max.data().setAt(width, zone, greatest ^ bias);
    }
  }
}
