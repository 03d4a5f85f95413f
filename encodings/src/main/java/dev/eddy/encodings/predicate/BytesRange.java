package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;

/// An interval of text, binary or UUID values, in the order of their unsigned bytes.
public final class BytesRange extends SpanRange {
  public BytesRange(MemoryAccount memory) {
    super(memory, SpanOrder.BYTES);
  }

  /// The length in bytes of the one value that passes, if this is a plain equality; else -1.
  public int requiredLength() {
    return !negated && isPoint() ? low.length : -1;
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    if (!isPoint()) {
      super.testValid(values, mask, w);
      return;
    }
    int mark = w.scratch().mark();
    Span wanted = w.scratch().allocate(16);
    Views.set(wanted, 0, w.scratch().slice(low.bytes.span(), 0, low.length), 0, 0, low.length);
    boolean inline = low.length <= Views.INLINE_BYTES;
    long head = wanted.getLong(0);
    long tail = wanted.getLong(8);
    for (int index = 0, words = mask.wordCount(); index < words; index++) {
      long word = mask.word(index);
      long equal = sameViews(values.data(), 64 * index, word, head, tail, inline ? -1L : 0L);
      for (long rest = inline ? 0 : equal; rest != 0; rest &= rest - 1) {
        if (SpanOrder.BYTES.compare(
                values,
                64 * index + Long.numberOfTrailingZeros(rest),
                low.bytes.span(),
                0,
                low.length)
            != 0) {
          equal ^= Long.lowestOneBit(rest);
        }
      }
      mask.setWord(index, negated ? word & ~equal : equal);
    }
    w.scratch().rewind(mark);
  }

  /// The bits of `word` whose view has the length and prefix `head`, and `tail` where it counts.
  private static long sameViews(
      Span views, int firstRow, long word, long head, long tail, long tailBits) {
    long same = 0;
    for (long rest = word; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      long at = 16L * (firstRow + bit);
      long difference = (views.getLong(at) ^ head) | ((views.getLong(at + 8) ^ tail) & tailBits);
      same |= (~(difference | -difference) >>> 63) << bit;
    }
    return same;
  }
}
