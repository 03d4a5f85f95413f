package dev.eddy.memory.text;

import dev.eddy.data.DecimalColumn;
import dev.eddy.memory.Span;

/// Prints floats and decimals without garbage. It has buffers of its own, so one thread at a time.
public final class NumberFormatter {
  /// Floats from 1e-4 up to 1e16 are written without an exponent, as DuckDB and Python do.
  private static final int MIN_PLAIN_EXPONENT = -4;

  private static final int MAX_PLAIN_EXPONENT = 15;
  private static final int GROUP_DIGITS = 9;
  private static final long GROUP = 1_000_000_000;
  private static final int LIMBS = 8;

  private final StringBuilder spelled = new StringBuilder(32);
  private final long[] words = new long[LIMBS / 2];
  private final long[] limbs = new long[LIMBS];
  private final long[] groups = new long[LIMBS + 1];

  /// The fewest digits that read back as `value`; or `NaN`, `Infinity` or `-Infinity`.
  public void f64(double value, TextBuffer out) {
    spelled.setLength(0);
    respell(spelled.append(value), out);
  }

  public void f32(float value, TextBuffer out) {
    spelled.setLength(0);
    respell(spelled.append(value), out);
  }

  /// Writes the fewest fraction digits that still round to `value`, which an f16 can hold.
  public void f16(float value, TextBuffer out) {
    short bits = Float.floatToFloat16(value);
    double shortest = value;
    for (double scale = 1; Float.isFinite(value); scale *= 10) {
      shortest = Math.rint(value * scale) / scale;
      if (Float.floatToFloat16((float) shortest) == bits) {
        break;
      }
    }
    f64(shortest, out);
  }

  /// Keeps the JDK's shortest digits, but not its habit of writing ten million as `1.0E7`.
  private static void respell(StringBuilder text, TextBuffer out) {
    int mark = text.indexOf("E");
    if (mark < 0) {
      out.addAscii(text, 0, text.length());
      return;
    }
    int exponent = Integer.parseInt(text, mark + 1, text.length(), 10);
    int point = text.indexOf(".");
    int fraction = point + 1;
    int end = text.charAt(mark - 1) == '0' ? mark - 1 : mark;
    if (exponent < MIN_PLAIN_EXPONENT || exponent > MAX_PLAIN_EXPONENT) {
      out.addAscii(text, 0, end == fraction ? point : end).add('e').add(exponent < 0 ? '-' : '+');
      out.addDigits(Math.abs(exponent), 2);
    } else if (exponent < 0) {
      out.addAscii(text, 0, point - 1).addAscii("0.").repeat('0', -exponent - 1);
      out.add(text.charAt(point - 1)).addAscii(text, fraction, end);
    } else {
      int split = Math.min(end, fraction + exponent);
      out.addAscii(text, 0, point).addAscii(text, fraction, split);
      out.repeat('0', fraction + exponent - split).add('.').addAscii(text, split, end);
      out.repeat('0', split == end ? 1 : 0);
    }
  }

  /// Writes `unscaled` with exactly `scale` fraction digits.
  public static void decimal(long unscaled, int scale, TextBuffer out) {
    out.addSigned(unscaled, scale + 1);
    if (unscaled != 0 || scale > 0) {
      applyScale(scale, out);
    }
  }

  private static void applyScale(int scale, TextBuffer out) {
    if (scale > 0) {
      out.insertPoint(scale);
    } else {
      out.repeat('0', -scale);
    }
  }

  /// A decimal whose unscaled value is the `width` bytes at `at`, in two's complement.
  public void decimal(Span bytes, long at, int width, int scale, TextBuffer out) {
    if (width <= 8) {
      int unused = 64 - 8 * width;
      decimal(bytes.getLongPadded(at) << unused >> unused, scale, out);
      return;
    }
    long sign = bytes.getLong(at + width - 8) >> 63;
    for (int i = 0; i < words.length; i++) {
      words[i] = 8 * i < width ? bytes.getLong(at + 8L * i) : sign;
    }
    wideDecimal(scale, out);
  }

  public void decimal(DecimalColumn column, int row, int scale, TextBuffer out) {
    for (int i = 0; i < words.length; i++) {
      words[i] = column.unscaledWord(row, i);
    }
    wideDecimal(scale, out);
  }

  private void wideDecimal(int scale, TextBuffer out) {
    boolean negative = words[words.length - 1] < 0;
    long carry = negative ? 1 : 0;
    for (int i = 0; i < LIMBS; i++) {
      long word = words[i / 2];
      long limb = (((negative ? ~word : word) >>> (32 * (i & 1))) & 0xFFFFFFFFL) + carry;
      limbs[i] = limb & 0xFFFFFFFFL;
      carry = limb >>> 32;
    }
    int count = splitIntoGroups();
    if (count == 0) {
      decimal(0, scale, out);
      return;
    }
    out.repeat('-', negative ? 1 : 0);
    out.addDigits(groups[count - 1], scale + 1 - GROUP_DIGITS * (count - 1));
    for (int i = count - 2; i >= 0; i--) {
      out.addDigits(groups[i], GROUP_DIGITS);
    }
    applyScale(scale, out);
  }

  /// Turns the 32-bit limbs into groups of nine digits, least significant first, and counts them.
  private int splitIntoGroups() {
    int count = 0;
    for (int top = LIMBS - 1; top >= 0; ) {
      if (limbs[top] == 0) {
        top--;
        continue;
      }
      long remainder = 0;
      for (int i = top; i >= 0; i--) {
        long part = (remainder << 32) | limbs[i];
        limbs[i] = part / GROUP;
        remainder = part % GROUP;
      }
      groups[count++] = remainder;
    }
    return count;
  }
}
