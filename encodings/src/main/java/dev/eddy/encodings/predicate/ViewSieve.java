package dev.eddy.encodings.predicate;

import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Views;

/// Rules out, from their views alone, most of the strings that cannot match a LIKE pattern.
final class ViewSieve {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /// Up to four bytes that every match starts with, where they lie in a view, and their bits.
  private long prefix;

  private long prefixBits;

  /// Two bytes that every match has side by side, in each byte of a word. A zero mask stands for
  /// any byte.
  private long first;

  private long second;
  private long firstMask;
  private long secondMask;

  /// If case is ignored, the high bits: other letters than ASCII's may lower to those.
  private long unsure;

  void set(LikePattern pattern, boolean ignoreCase) {
    long kept = ignoreCase ? ~(0x20 * ONES) : -1L;
    unsure = ignoreCase ? HIGH_BITS : 0;
    int length = Math.min(pattern.prefixLength(), 4);
    prefixBits = length == 0 ? 0 : (Mask.lowBits(8 * length) & kept) << 32;
    prefix = length == 0 ? 0 : pattern.items().getLongPadded(0) << 32;
    firstMask = 0;
    secondMask = 0;
    // The last pair is the least likely to repeat the prefix.
    for (int run = 0, at = 0; at < pattern.itemCount(); at++) {
      while (at >= pattern.runEnd(run)) {
        run++;
      }
      boolean paired = at + 1 < pattern.runEnd(run) && !pattern.isAny(at + 1);
      if (!pattern.isAny(at) && (paired || secondMask == 0)) {
        first = (pattern.item(at) & 0xFF) * ONES;
        firstMask = kept;
        second = paired ? (pattern.item(at + 1) & 0xFF) * ONES : 0;
        secondMask = paired ? kept : 0;
      }
    }
  }

  /// A bit for each of `count` views, up to 64, that may match.
  ///
  /// @param views two words for each
  long candidates(long[] views, int count) {
    long found = 0;
    for (int i = 0; i < count; i++) {
      long head = views[2 * i];
      long tail = views[2 * i + 1];
      long low = head >>> 32 | tail << 32;
      long pairs =
          zeroBytes(
                  ((low ^ first) & firstMask)
                      | (((head >>> 40 | tail << 24) ^ second) & secondMask))
              | zeroBytes(((tail ^ first) & firstMask) | ((tail >>> 8 ^ second) & secondMask))
              | ((low | tail) & unsure);
      long wrongStart = ((head ^ prefix) & prefixBits) >>> 32;
      long unsureStart = (head & unsure) >>> 32;
      long hasPair = pairs | -pairs | (Views.INLINE_BYTES - (int) head);
      found |= ((hasPair & ((wrongStart - 1) | -unsureStart)) >>> 63) << i;
    }
    return found;
  }

  /// Not zero if any byte is zero.
  private static long zeroBytes(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
