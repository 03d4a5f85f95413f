package dev.eddy.memory.text;

import java.util.HexFormat;

/// Reads the text of bools, UUIDs and non-finite floats as DuckDB does, without garbage.
public final class ValueText {
  private static final String[] FALSE_AND_TRUE = {
    "false", "true", "f", "t", "no", "yes", "n", "y", "0", "1"
  };

  private ValueText() {}

  /// 1 for true, 0 for false, and -1 for any other text.
  public static int bool(CharSequence text) {
    for (int i = 0; i < FALSE_AND_TRUE.length; i++) {
      if (spells(text, 0, FALSE_AND_TRUE[i])) {
        return i & 1;
      }
    }
    return -1;
  }

  /// The NaN or infinity that the text names, or else 0.
  public static double nonFinite(CharSequence text) {
    char sign = text.isEmpty() ? ' ' : text.charAt(0);
    int from = sign == '-' || sign == '+' ? 1 : 0;
    if (spells(text, from, "inf") || spells(text, from, "infinity")) {
      return sign == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return spells(text, from, "nan") ? Double.NaN : 0;
  }

  /// Whether the text is 32 hexadecimal digits, with any hyphens, and perhaps in braces.
  public static boolean isUuid(CharSequence text) {
    int length = text.length();
    int braces = length >= 2 && text.charAt(0) == '{' && text.charAt(length - 1) == '}' ? 1 : 0;
    int digits = 0;
    for (int i = braces; i < length - braces; i++) {
      if (HexFormat.isHexDigit(text.charAt(i))) {
        digits++;
      } else if (text.charAt(i) != '-') {
        return false;
      }
    }
    return digits == 32;
  }

  /// The high (0) or low (1) 64 bits of text that [#isUuid].
  public static long uuidHalf(CharSequence text, int half) {
    long bits = 0;
    for (int i = 0, digits = 0; digits < 16 * (half + 1); i++) {
      if (HexFormat.isHexDigit(text.charAt(i))) {
        bits = bits << 4 | HexFormat.fromHexDigit(text.charAt(i));
        digits++;
      }
    }
    return bits;
  }

  /// Whether the rest of the text is the lower-case `word`, in either case.
  private static boolean spells(CharSequence text, int from, String word) {
    if (text.length() - from != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      char c = text.charAt(from + i);
      if ((c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
