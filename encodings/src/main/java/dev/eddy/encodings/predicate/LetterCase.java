package dev.eddy.encodings.predicate;

import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;

/// Changes the case of UTF-8 text one code point at a time, as DuckDB does.
public enum LetterCase {
  LOWER('A'),
  UPPER('a');
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  // Adding these to ASCII bytes sets the top bit of those from the first letter that changes, and
  // of those after the last.
  private final long fromFirst;
  private final long afterLast;

  LetterCase(char first) {
    fromFirst = ONES * (0x80 - first);
    afterLast = ONES * (0x80 - first - 26);
  }

  /// The bits that change in eight bytes, as far as the first that is not ASCII.
  public long flips(long word) {
    return ((word + fromFirst) & ~(word + afterLast) & HIGH_BITS) >>> 2;
  }

  /// The room that [#copy] needs for `length` bytes, since a two-byte letter may change to three.
  public static long room(int length) {
    return length + length / 2L + 8;
  }

  /// Writes the changed text from `to`, and returns where it ends. Stray bytes are copied
  /// unchanged.
  public long copy(Span source, long from, int length, Span target, long to) {
    long end = from + length;
    long out = to;
    for (long at = from; at < end; ) {
      long word = source.getLongPadded(at);
      int ascii = (int) Math.min(end - at, Long.numberOfTrailingZeros(word & HIGH_BITS) >>> 3);
      if (ascii > 0) {
        target.setLong(out, word ^ flips(word));
        at += ascii;
        out += ascii;
        continue;
      }
      int size = sequenceLength((byte) word);
      if (size == 1 || at + size > end) {
        target.setByte(out++, (byte) word);
        at++;
        continue;
      }
      int codePoint = (int) word & (0x7F >>> size);
      for (int i = 1; i < size; i++) {
        codePoint = codePoint << 6 | ((int) (word >>> (8 * i)) & 0x3F);
      }
      int changed =
          this == LOWER
              ? Character.toLowerCase(codePoint)
              : codePoint == 'ß' ? 'ẞ' : Character.toUpperCase(codePoint);
      target.setInt(out, Utf8.encode(changed));
      at += size;
      out += Utf8.length(changed);
    }
    return out;
  }

  /// The bytes in the sequence that `lead` starts; 1 if it starts none.
  static int sequenceLength(byte lead) {
    int ones = Integer.numberOfLeadingZeros(~(lead << 24));
    return ones >= 2 && ones <= 4 ? ones : 1;
  }
}
