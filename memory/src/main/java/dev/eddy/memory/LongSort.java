package dev.eddy.memory;

/// Sorts and searches off-heap arrays of signed 64-bit integers, in place.
public final class LongSort {
  private static final int MOVES_PER_VALUE = 16;

  private LongSort() {}

  /// Linear if they are nearly in order; otherwise a heapsort, which has no bad input and no stack.
  public static void sort(Span values, int count) {
    if (tryInsertionSort(values, count)) {
      return;
    }
    for (int parent = count / 2 - 1; parent >= 0; parent--) {
      siftDown(values, parent, count, values.getLong(8L * parent));
    }
    for (int last = count - 1; last > 0; last--) {
      long displaced = values.getLong(8L * last);
      values.setLong(8L * last, values.getLong(0));
      siftDown(values, 0, last, displaced);
    }
  }

  /// Gives up once it has made more than a few moves for each value.
  private static boolean tryInsertionSort(Span values, int count) {
    long moves = 0;
    for (int next = 1; next < count; next++) {
      long value = values.getLong(8L * next);
      int hole = next;
      for (; hole > 0 && values.getLong(8L * hole - 8) > value; hole--) {
        values.setLong(8L * hole, values.getLong(8L * hole - 8));
      }
      if (hole < next) {
        values.setLong(8L * hole, value);
        moves += next - hole;
        if (moves > (long) MOVES_PER_VALUE * next) {
          return false;
        }
      }
    }
    return true;
  }

  private static void siftDown(Span values, long start, int count, long value) {
    long hole = start;
    for (long child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
      if (child + 1 < count && values.getLong(8 * child + 8) > values.getLong(8 * child)) {
        child++;
      }
      if (values.getLong(8 * child) <= value) {
        break;
      }
      values.setLong(8 * hole, values.getLong(8 * child));
      hole = child;
    }
    values.setLong(8 * hole, value);
  }

  /// The position of the first of `count` sorted values that is not below `target`, or `count`.
  public static int firstAtLeast(Span values, int count, long target) {
    return firstAtLeast(values, 0, count, target);
  }

  /// As above, among positions `[from, to)`.
  public static int firstAtLeast(Span values, int from, int to, long target) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (values.getLong(8L * middle) < target) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Sorts, moves each distinct value to the front once, and returns their number.
  public static int sortDistinct(Span values, int count) {
    sort(values, count);
    int kept = Math.min(count, 1);
    for (int i = 1; i < count; i++) {
      long value = values.getLong(8L * i);
      if (value != values.getLong(8L * kept - 8)) {
        values.setLong(8L * kept++, value);
      }
    }
    return kept;
  }
}
