package dev.eddy.exec.join;

import dev.eddy.exec.sort.Order;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.term.Term;
import java.lang.invoke.MethodHandles;
import java.util.List;

/// Narrows probe rows' ranges of positions by one bound. One thread at a time.
///
/// Probe rows often come in the order of their values within each key. So a search starts from
/// where the last one for the same key ended, and gallops.
final class BoundSearch {
  private static final int HINTS = 1 << 12;

  private static final OwnCompilation NARROW =
      new OwnCompilation(
          MethodHandles.lookup(),
          "narrowLoop",
          PagedBuffer.class,
          Span.class,
          int[].class,
          int[].class,
          int[].class,
          int.class);

  /// The probe side's column.
  final int column;

  final Order order;
  private final boolean upper;

  /// Whether it looks for the first value that is at least the probe's, and not the first above it.
  private final boolean stopsAtEqual;

  /// By a hash of where a range starts. Any may be stale.
  private final int[] hints = new int[HINTS];

  BoundSearch(JoinCondition.Bound bound, List<Term.Column> probed) {
    column = probed.indexOf(bound.probe());
    order = Order.of(bound.probe().type());
    upper = bound.isUpper();
    stopsAtEqual = upper == bound.isStrict();
  }

  boolean isUpper() {
    return upper;
  }

  /// @param keys the [Order] key of each probe row
  /// @param rows the probe row that each range is for
  void narrow(PagedBuffer values, Span keys, int[] rows, int[] starts, int[] ends, int count) {
    try {
      NARROW.method().invokeExact(this, values, keys, rows, starts, ends, count);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  @SuppressWarnings("unused") // It is called through NARROW.
  private void narrowLoop(
      PagedBuffer values, Span keys, int[] rows, int[] starts, int[] ends, int count) {
    int[] narrowed = upper ? ends : starts;
    for (int i = 0; i < count; i++) {
      long key = keys.getLong(8L * rows[i]);
      if (stopsAtEqual && key == Long.MIN_VALUE) {
        narrowed[i] = starts[i];
      } else {
        int slot = Hash.topBits(starts[i], Integer.numberOfTrailingZeros(HINTS));
        hints[slot] =
            firstAbove(values, starts[i], ends[i], stopsAtEqual ? key - 1 : key, hints[slot]);
        narrowed[i] = hints[slot];
      }
    }
  }

  private static int firstAbove(PagedBuffer values, int from, int to, long limit, int hint) {
    int low = from;
    int high = to;
    // How far ahead to look, for as long as it gallops.
    long step = 0;
    if (hint > from && hint <= to) {
      boolean beyond = values.getLong(hint - 1) <= limit;
      low = beyond ? hint : from;
      high = beyond ? to : hint - 1;
      step = beyond ? 4 : 0;
    }
    while (low < high) {
      int middle = step > 0 && step < high - low ? low + (int) step - 1 : (low + high) >>> 1;
      if (values.getLong(middle) <= limit) {
        low = middle + 1;
        step *= 2;
      } else {
        high = middle;
        step = 0;
      }
    }
    return low;
  }
}
