package dev.eddy.csv.cell;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/// Reads a number as people write it, and holds it exactly until the next is read.
///
/// Its value is its digits, times ten to the power of minus its scale.
public final class NumberText {
  private static final int MAX_DIGITS = 1100;
  private static final String[] NOT_A_NUMBER = {"nan", "-nan"};
  private static final String[] INFINITY = {"inf", "+inf", "infinity", "+infinity"};
  private static final String[] MINUS_INFINITY = {"-inf", "-infinity"};
  private static final String MAX_UNSIGNED = Long.toUnsignedString(-1);
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(0, 22).mapToDouble(n -> Double.parseDouble("1e" + n)).toArray();

  /// Without leading zeros.
  private final char[] digits = new char[MAX_DIGITS];

  private int count;

  /// The digits as an unsigned integer, if they fit.
  private long magnitude;

  private int scale;
  private boolean negative;
  private double special;
  private boolean marked;
  private boolean exponent;
  private char grouping;

  /// The number of thousands separators.
  private int groups;

  private boolean identifier;
  private boolean currency;
  private boolean bracketed;

  /// Whether a trimmed cell is a number, when `mark` is the decimal mark.
  public boolean parse(Cell cell, char mark) {
    count = scale = groups = 0;
    magnitude = 0;
    special = 0;
    grouping = 0;
    negative = marked = exponent = identifier = currency = bracketed = false;
    int at = 0;
    int end = cell.length();
    if (end == 0) {
      return false;
    }
    if (!Cell.isDigit(cell.peek(end - 1))) {
      if (isSpecial(cell)) {
        return true;
      }
      bracketed = cell.peek(0) == '(' && cell.peek(end - 1) == ')';
      negative = bracketed || cell.peek(end - 1) == '-';
      at += bracketed ? 1 : 0;
      end -= negative ? 1 : 0;
      if (end > at && isCurrency(cell.peek(end - 1))) {
        currency = true;
        end -= end - 1 > at && Cell.isSpace(cell.peek(end - 2)) ? 2 : 1;
      }
    }
    boolean plus = cell.peek(at) == '+' && !negative;
    at += plus ? 1 : 0;
    if (!Cell.isDigit(cell.peek(at))) {
      at = plus ? at : readPrefix(cell, at);
    }
    int first = at;
    at = readWholePart(cell, at, end, mark);
    if (at < 0) {
      return false;
    }
    // A leading zero or the plus of a telephone number would be lost in a number.
    identifier = cell.peek(first) == '0' && at - first > 1;
    boolean any = at > first;
    if (at < end && cell.peek(at) == mark) {
      marked = true;
      for (at++; at < end && Cell.isDigit(cell.peek(at)) && push(cell.peek(at)); at++) {
        scale++;
        any = true;
      }
    }
    identifier |= plus && !marked && count >= 7;
    return any && (at == end || (grouping == 0 && readExponent(cell, at, end)));
  }

  private boolean isSpecial(Cell cell) {
    special =
        cell.isAnyOf(NOT_A_NUMBER)
            ? Double.NaN
            : cell.isAnyOf(INFINITY)
                ? Double.POSITIVE_INFINITY
                : cell.isAnyOf(MINUS_INFINITY) ? Double.NEGATIVE_INFINITY : 0;
    return !isFinite();
  }

  /// Reads a minus and a currency symbol, in either order.
  private int readPrefix(Cell cell, int from) {
    int at = from;
    while (true) {
      char c = cell.peek(at);
      if ((c == '-' || c == '\u2212') && !negative) {
        negative = true;
      } else if (isCurrency(c) && !currency) {
        currency = true;
        at += Cell.isSpace(cell.peek(at + 1)) ? 1 : 0;
      } else {
        return at;
      }
      at++;
    }
  }

  private static boolean isCurrency(char c) {
    return Character.getType(c) == Character.CURRENCY_SYMBOL;
  }

  /// Returns where the digits and their thousands separators end, or -1 if they are misgrouped.
  private int readWholePart(Cell cell, int from, int end, char mark) {
    int group = 0;
    int previous = 0;
    int at = from;
    for (; at < end; at++) {
      char c = cell.peek(at);
      if (Cell.isDigit(c)) {
        if (!push(c)) {
          return -1;
        }
        group++;
      } else if (c != mark && separatesThousands(c)) {
        // India groups by two, above the first thousand.
        boolean indian = group == 2 && c == ',' && previous <= 2;
        boolean fits =
            grouping == 0
                ? group >= 1 && group <= 3 && cell.peek(from) != '0'
                : c == grouping && (indian || (group == 3 && (groups == 1 || previous == 3)));
        if (!fits) {
          return -1;
        }
        grouping = c;
        groups++;
        previous = group;
        group = 0;
      } else {
        break;
      }
    }
    return grouping == 0 || group == 3 ? at : -1;
  }

  private static boolean separatesThousands(char c) {
    return c == ',' || c == '.' || c == '\'' || c == '\u2019' || (c != '\t' && Cell.isSpace(c));
  }

  private boolean readExponent(Cell cell, int from, int end) {
    if (from > end || (cell.peek(from) | 0x20) != 'e') {
      return false;
    }
    char sign = cell.peek(from + 1);
    int at = from + (sign == '-' || sign == '+' ? 2 : 1);
    if (at >= end || end - at > 4) {
      return false;
    }
    int power = 0;
    for (; at < end; at++) {
      if (!Cell.isDigit(cell.peek(at))) {
        return false;
      }
      power = power * 10 + cell.peek(at) - '0';
    }
    scale += sign == '-' ? power : -power;
    exponent = true;
    // Programs write a mark or a sign; "12E3" is a seat, a well or a hash.
    identifier |= !marked && Cell.isDigit(sign) && count > 1;
    return true;
  }

  private boolean push(char digit) {
    if (count == MAX_DIGITS) {
      return false;
    }
    if (count > 0 || digit != '0') {
      digits[count++] = digit;
      magnitude = magnitude * 10 + digit - '0';
    }
    return true;
  }

  public boolean isFinite() {
    return Double.isFinite(special);
  }

  public boolean isNegative() {
    return negative;
  }

  /// Whether it has a decimal mark.
  public boolean isMarked() {
    return marked;
  }

  public boolean isWrittenAsInteger() {
    return !marked && !exponent && isFinite();
  }

  /// The character between thousands, or 0.
  public char grouping() {
    return grouping;
  }

  /// Whether it has three or more groups of digits, and nothing else.
  public boolean isOnlyGroups() {
    return groups >= 2 && isWrittenAsInteger() && !negative && !currency;
  }

  /// Whether each group could be a byte, as in a network address or a colour. Only an address, with
  /// its four groups, is ever padded with zeros.
  public boolean hasGroupsOfBytes() {
    if (groups > 3) {
      return false;
    }
    long rest = magnitude;
    for (; rest >= 1000; rest /= 1000) {
      if (rest % 1000 > 255 || (rest % 1000 < 100 && groups < 3)) {
        return false;
      }
    }
    return rest <= 255;
  }

  /// Whether it is written as codes are, in a way that a number would lose.
  public boolean isIdentifier() {
    return identifier;
  }

  public boolean hasCurrency() {
    return currency;
  }

  public boolean isBracketed() {
    return bracketed;
  }

  public int scale() {
    return scale;
  }

  /// The number of digits before the decimal mark.
  public int wholeDigits() {
    return count == 0 ? 0 : Math.max(0, count - scale);
  }

  /// Whether [#magnitude] holds all the digits.
  public boolean fitsUnsigned() {
    return count < 20 || (count == 20 && new String(digits, 0, 20).compareTo(MAX_UNSIGNED) <= 0);
  }

  /// Whether [#unscaled] holds all the digits.
  public boolean fitsSigned() {
    return count < 20 && (magnitude >= 0 || (negative && magnitude == Long.MIN_VALUE));
  }

  public long unscaled() {
    return negative ? -magnitude : magnitude;
  }

  /// Whether the nearest double gives these digits back.
  public boolean survivesAsDouble() {
    if (count == 0 || (count <= 15 && Math.abs(scale) < 290)) {
      return true;
    }
    double nearest = toDouble();
    if (!Double.isFinite(nearest)) {
      return false;
    }
    BigDecimal written = toBigDecimal();
    // Programs print a double with the fewest digits that identify it, or with a fixed number.
    return written.compareTo(BigDecimal.valueOf(nearest)) == 0
        || written.compareTo(
                new BigDecimal(nearest).round(new MathContext(count, RoundingMode.HALF_EVEN)))
            == 0;
  }

  public double toDouble() {
    if (!isFinite()) {
      return special;
    }
    double size;
    if (count <= 15 && Math.abs(scale) < POWERS_OF_TEN.length) {
      // Both operands are exact, so the one rounding is the right one.
      double whole = (double) magnitude;
      size = scale >= 0 ? whole / POWERS_OF_TEN[scale] : whole * POWERS_OF_TEN[-scale];
    } else {
      size = Double.parseDouble(unsignedText());
    }
    return negative ? -size : size;
  }

  /// Rounded once, which going through a double is not.
  public float toFloat() {
    return isFinite() ? (negative ? -1 : 1) * Float.parseFloat(unsignedText()) : (float) special;
  }

  public BigDecimal toBigDecimal() {
    if (fitsSigned()) {
      return BigDecimal.valueOf(unscaled(), scale);
    }
    BigDecimal size = new BigDecimal(digits, 0, count).scaleByPowerOfTen(-scale);
    return negative ? size.negate() : size;
  }

  private String unsignedText() {
    return "0" + new String(digits, 0, count) + "e" + -scale;
  }
}
