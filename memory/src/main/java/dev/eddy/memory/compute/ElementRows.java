package dev.eddy.memory.compute;

import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.VectorBuilder;

/// Lists the rows of the elements of some lists. Where those come in long stretches, the result
/// [says so][Rows#stretchEnds], and is then copied or unpacked a stretch at a time.
public final class ElementRows {
  /// From this mean length, a stretch at a time beats an element at a time.
  public static final int LONG_STRETCH = 12;

  private ElementRows() {}

  /// For the listed rows of a vector of fixed-size lists.
  public static Rows of(Rows lists, int size, Scratch scratch) {
    Rows elements = scratch.rows(VectorBuilder.checkLength((long) lists.count() * size));
    Rows ends = scratch.rows(lists.count());
    int stretches = 0;
    for (int i = 0; i < lists.count(); i++) {
      stretches = add(elements, i * size, lists.get(i) * size, size, ends, stretches);
    }
    return finish(elements, ends, stretches);
  }

  /// For lists that start at `starts` and have `sizes`.
  public static Rows of(Rows starts, Rows sizes, Scratch scratch) {
    Rows elements = scratch.rows(VectorBuilder.checkLength(sizes.sum()));
    Rows ends = scratch.rows(starts.count());
    int stretches = 0;
    for (int i = 0, at = 0; i < starts.count(); at += sizes.get(i++)) {
      stretches = add(elements, at, starts.get(i), sizes.get(i), ends, stretches);
    }
    return finish(elements, ends, stretches);
  }

  /// Lists `size` rows at index `at`, and returns the new number of stretches.
  private static int add(Rows elements, int at, int first, int size, Rows ends, int stretches) {
    if (size == 0) {
      return stretches;
    }
    Span rows = elements.distances();
    long two = first + ((first + 1L) << 32);
    for (long byteAt = 4L * at, end = byteAt + 4L * (size - 1); byteAt < end; byteAt += 8) {
      rows.setLong(byteAt, two);
      two += 2 + (2L << 32);
    }
    elements.set(at + size - 1, first + size - 1);
    int stretch = at > 0 && elements.get(at - 1) == first - 1 ? stretches - 1 : stretches;
    ends.set(stretch, at + size);
    return stretch + 1;
  }

  private static Rows finish(Rows elements, Rows ends, int stretches) {
    ends.truncate(stretches);
    return elements.setStretchEnds(elements.count() / LONG_STRETCH >= stretches ? ends : null);
  }
}
