package dev.eddy.memory;

/// UTF-8 without garbage.
public final class Utf8 {
  private Utf8() {}

  /// The number of bytes that encode a code point.
  public static int length(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
  }

  /// The bytes of a code point, the first in the lowest eight bits.
  public static int encode(int codePoint) {
    int length = length(codePoint);
    if (length == 1) {
      return codePoint;
    }
    int bytes = 0;
    int rest = codePoint;
    for (int i = 1; i < length; i++, rest >>>= 6) {
      bytes = bytes << 8 | 0x80 | (rest & 0x3F);
    }
    return bytes << 8 | ((0xF00 >>> length) & 0xFF) | rest;
  }

  /// The bytes that [#encode(CharSequence, Span, long)] may write to.
  public static long roomFor(CharSequence text) {
    return 3L * text.length() + 4;
  }

  /// Writes `text` from `at`, and returns where it ends; or -1 if it has half a surrogate pair.
  public static long encode(CharSequence text, Span out, long at) {
    long end = at;
    for (int i = 0; i < text.length(); ) {
      int codePoint = Character.codePointAt(text, i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return -1;
      }
      out.setInt(end, encode(codePoint));
      end += length(codePoint);
      i += Character.charCount(codePoint);
    }
    return end;
  }

  /// Whether the bytes are well formed: no overlong form, surrogate, or code point above U+10FFFF.
  public static boolean isValid(Span bytes, long from, long length) {
    long end = from + length;
    for (long at = from; at < end; ) {
      long word = bytes.getLongPadded(at);
      int ascii = Long.numberOfTrailingZeros(word & 0x8080808080808080L) >>> 3;
      if (ascii > 0) {
        at += ascii;
        continue;
      }
      int size = Integer.numberOfLeadingZeros(~((int) word << 24));
      if (size < 2 || size > 4 || at + size > end) {
        return false;
      }
      int codePoint = (int) word & 0x7F >>> size;
      for (int i = 1; i < size; i++) {
        int next = (int) (word >>> (8 * i));
        if ((next & 0xC0) != 0x80) {
          return false;
        }
        codePoint = codePoint << 6 | (next & 0x3F);
      }
      if (length(codePoint) != size
          || codePoint > Character.MAX_CODE_POINT
          || codePoint >>> 11 == 0x1B) {
        return false;
      }
      at += size;
    }
    return true;
  }
}
