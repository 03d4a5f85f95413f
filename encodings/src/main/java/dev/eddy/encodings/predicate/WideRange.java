package dev.eddy.encodings.predicate;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;

/// An interval of decimals held in 16 or 32 bytes. Its bounds have the values' own width and scale.
public final class WideRange extends SpanRange {
  public WideRange(MemoryAccount memory) {
    super(memory, SpanOrder.WIDE);
  }

  /// The same test of values that are known to fit 64 bits.
  public Range forLongs() {
    long first = Long.MIN_VALUE;
    long last = Long.MAX_VALUE;
    boolean none = empty;
    if (low.bounded && fitsLong(low)) {
      first = low.bytes.span().getLong(0);
      none |= !low.inclusive && first++ == Long.MAX_VALUE;
    } else if (low.bounded) {
      none |= !isNegative(low);
    }
    if (high.bounded && fitsLong(high)) {
      last = high.bytes.span().getLong(0);
      none |= !high.inclusive && last-- == Long.MIN_VALUE;
    } else if (high.bounded) {
      none |= isNegative(high);
    }
    Range range = none || first > last ? childRange().setEmpty() : childRange().set(first, last);
    return negated ? range.negate() : range;
  }

  private static boolean fitsLong(End end) {
    Span words = end.bytes.span();
    boolean fits = true;
    for (int at = 8; at < end.length; at += 8) {
      fits &= words.getLong(at) == words.getLong(0) >> 63;
    }
    return fits;
  }

  private static boolean isNegative(End end) {
    return end.bytes.span().getByte(end.length - 1) < 0;
  }
}
