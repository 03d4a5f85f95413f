package dev.eddy.encodings.predicate;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// Passes the strings or wide decimals within an interval, or those outside it.
///
/// Start from [#setAll], narrow it with any number of bounds, and [#negate] it last.
public abstract class SpanRange extends RowPredicate {
  private final SpanOrder order;
  final End low;
  final End high;
  boolean empty = true;

  /// One end of the interval, which owns a copy of its bound.
  final class End {
    final GrowableBuffer bytes;

    /// 1 if values above the bound are inside, -1 if those below are.
    private final int inward;

    int length;
    boolean bounded;
    boolean inclusive;

    /// The bound's first four bytes as a number, which settles most comparisons from a view alone.
    private int prefix;

    End(MemoryAccount memory, int inward) {
      this.bytes = new GrowableBuffer(memory);
      this.inward = inward;
    }

    void narrow(Span bound, boolean includeBound) {
      int size = Math.toIntExact(bound.length());
      int depth = bounded ? inward * order.compare(bound, 0, size, bytes.span(), 0, length) : 1;
      if (depth > 0) {
        bytes.reserve(size).copyFrom(0, bound, 0, size);
        length = size;
        prefix = Integer.reverseBytes((int) bound.getLongPadded(0));
        bounded = true;
      }
      inclusive = depth > 0 ? includeBound : inclusive && (depth < 0 || includeBound);
    }

    boolean admits(Vector values, int row) {
      if (!bounded) {
        return true;
      }
      int side =
          order == SpanOrder.BYTES
              ? Integer.compareUnsigned(
                  Integer.reverseBytes(values.data().getInt(16L * row + 4)), prefix)
              : 0;
      int depth = inward * (side != 0 ? side : order.compare(values, row, bytes.span(), 0, length));
      return depth > 0 || (depth == 0 && inclusive);
    }
  }

  SpanRange(MemoryAccount memory, SpanOrder order) {
    this.order = order;
    low = new End(memory, 1);
    high = new End(memory, -1);
  }

  public final void setAll() {
    low.bounded = false;
    high.bounded = false;
    empty = false;
    negated = false;
  }

  @Override
  public final void setEmpty() {
    setAll();
    empty = true;
  }

  /// Keeps only the values above all the bytes of `bound`, which are copied.
  public final void above(Span bound, boolean inclusive) {
    low.narrow(bound, inclusive);
    empty |= isCrossed();
  }

  /// Keeps only the values below all the bytes of `bound`, which are copied.
  public final void below(Span bound, boolean inclusive) {
    high.narrow(bound, inclusive);
    empty |= isCrossed();
  }

  private boolean isCrossed() {
    return gap() < (low.inclusive && high.inclusive ? 0 : 1);
  }

  /// Whether exactly one value matches.
  public final boolean isPoint() {
    return !empty && gap() == 0;
  }

  /// For one that [#isPoint]: holds that value's [#pointLength] bytes, from its start.
  public final Span point() {
    return low.bytes.span();
  }

  public final int pointLength() {
    return low.length;
  }

  private int gap() {
    return low.bounded && high.bounded
        ? order.compare(high.bytes.span(), 0, high.length, low.bytes.span(), 0, low.length)
        : 1;
  }

  @Override
  final boolean matches(Vector values, int row) {
    return !empty && low.admits(values, row) && high.admits(values, row);
  }

  @Override
  public final boolean suitsSearch() {
    return true;
  }

  @Override
  final Verdict proveMatch(Vector min, Vector max, int zone) {
    if (empty || !low.admits(max, zone) || !high.admits(min, zone)) {
      return Verdict.NONE;
    }
    return low.admits(min, zone) && high.admits(max, zone) ? Verdict.ALL : Verdict.SOME;
  }

  @Override
  public final void release() {
    setEmpty();
    low.bytes.release();
    high.bytes.release();
  }
}
