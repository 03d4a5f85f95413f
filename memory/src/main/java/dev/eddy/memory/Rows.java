package dev.eddy.memory;

import java.util.Objects;

/// A flyweight over an off-heap list of row numbers, in any order and with any repeats.
///
/// Each is stored as an i32 distance from a base, so that a shifted list needs no copy. Whoever
/// makes a list from a file's bytes checks its range; code that receives one trusts it.
public final class Rows {
  private final Span distances = new Span();
  private int count;
  private int base;

  /// Views the start of `storage` as `count` distances from `base`.
  public Rows wrap(Span storage, int count, int base) {
    distances.wrap(storage, 0, 4L * count);
    this.count = count;
    this.base = base;
    return this;
  }

  public int count() {
    return count;
  }

  public int base() {
    return base;
  }

  public Span distances() {
    return distances;
  }

  public int get(int index) {
    return base + distances.getInt(4L * index);
  }

  public void set(int index, int row) {
    distances.setInt(4L * index, row - base);
  }

  /// Sets `count` entries from `index` to the rows that follow one another from `first`.
  public void setRange(int index, int first, int count) {
    for (int i = 0; i < count; i++) {
      set(index + i, first + i);
    }
  }

  /// The index after the stretch of rows that follow one another from that at `from`.
  public int stretchEnd(int from) {
    int shift = distances.getInt(4L * from) - from;
    for (int i = from + 1; i < count; i++) {
      if (distances.getInt(4L * i) != i + shift) {
        return i;
      }
    }
    return count;
  }

  public boolean hasAtMostStretches(int most) {
    int at = 0;
    for (int stretches = 0; stretches < most && at < count; stretches++) {
      at = stretchEnd(at);
    }
    return at == count;
  }

  public void truncate(int count) {
    this.count = Objects.checkFromToIndex(count, this.count, this.count);
  }

  /// The total, where the values are sizes.
  public long sum() {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += get(i);
    }
    return sum;
  }

  /// The lowest row; the list must not be empty.
  public int min() {
    int min = Integer.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, distances.getInt(4L * i));
    }
    return base + min;
  }

  /// The highest row; the list must not be empty.
  public int max() {
    int max = Integer.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      max = Math.max(max, distances.getInt(4L * i));
    }
    return base + max;
  }
}
