package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// An interval of decimals held in 16 or 32 bytes. Its bounds have the values' own width and scale.
public final class WideRange extends SpanRange {
  public WideRange(MemoryAccount memory) {
    super(memory, SpanOrder.WIDE);
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    if (empty || negated || values.type().width() != 16) {
      super.testValid(values, mask, w);
      return;
    }
    if (low.bounded) {
      keepSide(values.data(), low, 0, mask);
    }
    if (high.bounded) {
      keepSide(values.data(), high, -1, mask);
    }
  }

  /// Keeps the values of 16 bytes that are on the inner side of one end, with no branch on them.
  ///
  /// @param flip 0 to keep those above it, or -1 to keep those below, whose complements are above
  private static void keepSide(Span values, End end, long flip, Mask mask) {
    long boundLow = end.bytes.span().getLong(0) ^ flip;
    long boundHigh = end.bytes.span().getLong(8) ^ flip;
    long equalPasses = end.inclusive ? -1 : 0;
    for (int index = 0, words = mask.wordCount(); index < words; index++) {
      long passing = 0;
      for (long rest = mask.word(index); rest != 0; rest &= rest - 1) {
        long at = 16 * (64L * index + Long.numberOfTrailingZeros(rest));
        long lowWord = values.getLong(at) ^ flip;
        long highWord = values.getLong(at + 8) ^ flip;
        // The bound less the value, less one if equal values pass, is negative for those that do.
        long lower = boundLow - lowWord + equalPasses;
        long borrow = ((~boundLow & lowWord) | (~(boundLow ^ lowWord) & lower)) >> 63;
        long upper = boundHigh - highWord + borrow;
        long negative = upper ^ ((boundHigh ^ highWord) & (upper ^ boundHigh));
        passing |= rest & -rest & (negative >> 63);
      }
      mask.setWord(index, passing);
    }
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
