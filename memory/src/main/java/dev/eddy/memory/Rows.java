package dev.eddy.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A flyweight over an off-heap list of row numbers, in any order and with any repeats.
///
/// Each is stored as an i32 distance from a base, so that a shifted list needs no copy. Whoever
/// makes a list from a file's bytes checks its range; code that receives one trusts it.
public final class Rows {
  /// From this length, a stretch is sooner copied or compared in bulk.
  private static final int LONG_STRETCH = 64;

  /// The ints from 0 up, made when they are first wanted.
  public static final class Ascending {
    public static final int COUNT = 8192;
    public static final Span INTS =
        new Span().wrap(Arena.global().allocate(4L * COUNT, 64), 0, 4L * COUNT);

    static {
      for (int i = 0; i < COUNT; i++) {
        INTS.setInt(4L * i, i);
      }
    }

    private Ascending() {}
  }

  private final Span distances = new Span();
  private int count;
  private int base;
  private @Nullable Rows stretchEnds;

  /// Views the start of `storage` as `count` distances from `base`.
  public Rows wrap(Span storage, int count, int base) {
    distances.wrap(storage, 0, 4L * count);
    this.count = count;
    this.base = base;
    stretchEnds = null;
    return this;
  }

  /// The index after each stretch of rows that follow one another; null unless the list's maker has
  /// said so.
  public @Nullable Rows stretchEnds() {
    return stretchEnds;
  }

  /// Borrows `ends`, which ascend from above 0 to the count. No row may be set afterwards.
  public Rows setStretchEnds(@Nullable Rows ends) {
    stretchEnds = ends;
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
    if (isInBulk(first - base, count)) {
      distances.copyFrom(4L * index, Ascending.INTS, 4L * (first - base), 4L * count);
      return;
    }
    for (int i = 0; i < count; i++) {
      set(index + i, first + i);
    }
  }

  private static boolean isInBulk(int distance, int count) {
    return count >= LONG_STRETCH && distance >= 0 && distance <= Ascending.COUNT - count;
  }

  /// The index after the stretch of rows that follow one another from that at `from`.
  public int stretchEnd(int from) {
    int shift = distances.getInt(4L * from) - from;
    int left = count - from;
    if (isInBulk(from + shift, left) && distances.getInt(4L * count - 4) == count - 1 + shift) {
      long at = distances.offset() + 4L * from;
      long ascending = 4L * (from + shift);
      long differs =
          MemorySegment.mismatch(
              distances.segment(),
              at,
              at + 4L * left,
              Ascending.INTS.segment(),
              ascending,
              ascending + 4L * left);
      return differs < 0 ? count : from + (int) (differs / 4);
    }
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
    stretchEnds = null;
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
