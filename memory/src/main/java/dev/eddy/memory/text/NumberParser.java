package dev.eddy.memory.text;

import dev.eddy.memory.number.MutableInteger;

/// Reads the text of a number exactly, without garbage: a sign, digits with `_` between them, a
/// point and an exponent; or for an integer, `0x` or `0b` and digits.
public final class NumberParser {
  /// Enough to round any double rightly. A last 1 stands for any further digits that are not zero.
  private static final int KEPT_DIGITS = 780;

  /// Beyond this scale, a number of that many digits is zero or too large for every type.
  private static final int MAX_SCALE = KEPT_DIGITS + 400;

  public final MutableInteger unscaled = new MutableInteger();
  public int scale;
  public boolean negative;

  private int at;
  private int kept;
  private long exponent;
  private boolean truncated;

  /// Says whether all the text was a number, and if so leaves it in the fields.
  public boolean read(AsciiText text, boolean allowRadix) {
    unscaled.set(0);
    scale = 0;
    negative = text.peek(0) == '-';
    int marker = text.peek(0) == '0' ? text.peek(1) | 0x20 : 0;
    if (allowRadix && (marker == 'x' || marker == 'b')) {
      at = 2;
      return digits(text, marker == 'x' ? 16 : 2, false) && at == text.length();
    }
    at = negative || text.peek(0) == '+' ? 1 : 0;
    boolean any = digits(text, 10, false);
    if (text.peek(at) == '.') {
      at++;
      any |= digits(text, 10, true);
    }
    if ((text.peek(at) | 0x20) == 'e' && !readExponent(text)) {
      return false;
    }
    if (truncated) {
      unscaled.multiplyAdd(10, 1);
      exponent--;
    }
    scale = Math.clamp(-exponent, -MAX_SCALE, MAX_SCALE);
    if (negative) {
      unscaled.negate();
    }
    return any && at == text.length();
  }

  private boolean digits(AsciiText text, int radix, boolean fraction) {
    if (!fraction) {
      kept = 0;
      exponent = 0;
      truncated = false;
    }
    int start = at;
    for (int digit = digit(text, start, radix); digit >= 0; digit = digit(text, start, radix)) {
      if (kept < KEPT_DIGITS) {
        kept += unscaled.multiplyAdd(radix, digit).signum();
        exponent -= fraction ? 1 : 0;
      } else {
        truncated |= digit != 0;
        exponent += fraction ? 0 : 1;
      }
    }
    return at > start;
  }

  private boolean readExponent(AsciiText text) {
    char sign = text.peek(++at);
    at += sign == '-' || sign == '+' ? 1 : 0;
    int start = at;
    long size = 0;
    for (int digit = digit(text, start, 10); digit >= 0; digit = digit(text, start, 10)) {
      size = Math.min(size * 10 + digit, 1L << 40);
    }
    exponent += sign == '-' ? -size : size;
    return at > start;
  }

  /// Consumes the next digit of a run that began at `start`, with any `_` before it; or gives -1.
  private int digit(AsciiText text, int start, int radix) {
    int next = at > start && text.peek(at) == '_' ? at + 1 : at;
    int digit = Character.digit(text.peek(next), radix);
    at = digit >= 0 ? next + 1 : at;
    return digit;
  }
}
