package dev.eddy.memory.text;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Powers;
import dev.eddy.memory.time.CivilDate;
import java.util.List;

/// Reads text by a [TimeFormat], as `strptime` does, without garbage. One thread at a time.
public final class TimeFormatParser {
  private static final String ONLY_PRINTED = "wuGUVWZ";
  private static final List<String> HALVES = List.of("AM", "PM");
  private static final int ABSENT = -1;

  private Span bytes = new Span();
  private long at;
  private long end;
  private boolean failed;

  private int year;
  private int month;
  private int day;
  private int dayOfYear;
  private int hour;
  private int half;
  private int minute;
  private int second;
  private int nanos;
  private int offset;

  /// Returns `format`, or throws if it has a specifier that cannot be read.
  public static TimeFormat check(TimeFormat format) {
    for (int i = 0; i < ONLY_PRINTED.length(); i++) {
      if (format.has(ONLY_PRINTED.charAt(i))) {
        throw new BadQueryException("strptime cannot read %" + ONLY_PRINTED.charAt(i));
      }
    }
    return format;
  }

  /// Seconds since 1970, in UTC if the text had an offset.
  public long seconds() {
    long epochDay =
        dayOfYear == ABSENT
            ? CivilDate.epochDay(year, month, day)
            : CivilDate.epochDay(year, 1, 1) + dayOfYear - 1;
    int hours = half == ABSENT ? hour : hour % 12 + 12 * half;
    return epochDay * CivilDate.DAY_SECONDS + 3600L * hours + 60L * minute + second - offset;
  }

  public int nanos() {
    return nanos;
  }

  /// Says whether the text fits a format that has passed [#check]. What the format lacks is taken
  /// from the start of 1900.
  public boolean read(TimeFormat format, Span text, long from, long to) {
    bytes = text;
    at = from;
    end = to;
    failed = false;
    year = 1900;
    month = day = 1;
    dayOfYear = half = ABSENT;
    hour = minute = second = nanos = offset = 0;
    skipSpaces();
    // A run of spaces in the format takes any run in the text.
    boolean afterSpace = true;
    for (int i = 0; i < format.steps.size() && !failed; i++) {
      TimeFormat.Step step = format.steps.get(i);
      boolean isSpace = step.isLiteral() && isSpace(step.code());
      if (isSpace) {
        failed = !skipSpaces() && !afterSpace;
      } else if (step.isLiteral()) {
        failed = !accept(step.code());
      } else {
        readField(step.code());
      }
      afterSpace = isSpace;
    }
    skipSpaces();
    return !failed
        && at == end
        && CivilDate.exists(year, month, day)
        && (half == ABSENT || hour <= 12);
  }

  private void readField(char code) {
    switch (code) {
      case 'a', 'A' -> name(TimeFormat.DAYS, code == 'a');
      case 'b', 'B' -> month = name(TimeFormat.MONTHS, code == 'b') + 1;
      case 'p' -> half = name(HALVES, false);
      case 'd' -> day = number(2, 1, 31);
      case 'm' -> month = number(2, 1, 12);
      case 'y' -> year = 1969 + (number(2, 0, 99) + 31) % 100;
      case 'Y' -> year = number(4, 0, 9999);
      case 'j' -> dayOfYear = number(3, 1, 366);
      case 'H' -> hour = number(2, 0, 23);
      case 'I' -> hour = number(2, 1, 12);
      case 'M' -> minute = number(2, 0, 59);
      case 'S' -> second = number(2, 0, 59);
      case 'g' -> nanos = fraction(3);
      case 'f' -> nanos = fraction(6);
      case 'n' -> nanos = fraction(9);
      case 'z' -> offset = offset();
      default -> throw new AssertionError(code);
    }
  }

  /// The index of the name that comes next, in any letter case.
  private int name(List<String> names, boolean abbreviated) {
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      int length = abbreviated ? 3 : name.length();
      int same = 0;
      while (same < length && (peek(same) | 0x20) == (name.charAt(same) | 0x20)) {
        same++;
      }
      if (same == length) {
        at += length;
        return index;
      }
    }
    failed = true;
    return 0;
  }

  private int number(int mostDigits, int least, int most) {
    long start = at;
    int value = 0;
    while (at - start < mostDigits && isDigit()) {
      value = 10 * value + bytes.getByte(at++) - '0';
    }
    failed |= at == start || value < least || value > most;
    return value;
  }

  private int fraction(int mostDigits) {
    long start = at;
    int value = number(mostDigits, 0, Integer.MAX_VALUE);
    return value * (int) Powers.asLong(9 - (int) (at - start));
  }

  /// `+HH`, `+HHMM`, `+HH:MM` or `+HH:MM:SS`, in seconds.
  private int offset() {
    boolean negative = accept('-');
    failed |= !negative && !accept('+');
    int seconds = 3600 * twoDigits();
    if (accept(':') || isDigit()) {
      seconds += 60 * twoDigits();
      seconds += accept(':') ? twoDigits() : 0;
    }
    return negative ? -seconds : seconds;
  }

  private int twoDigits() {
    return 10 * number(1, 0, 9) + number(1, 0, 9);
  }

  /// The byte so far ahead, or -1 past the end.
  private int peek(int ahead) {
    return at + ahead < end ? bytes.getByte(at + ahead) & 0xFF : -1;
  }

  private boolean isDigit() {
    return peek(0) >= '0' && peek(0) <= '9';
  }

  private static boolean isSpace(int code) {
    return code == ' ' || (code >= '\t' && code <= '\r');
  }

  private boolean skipSpaces() {
    long start = at;
    while (isSpace(peek(0))) {
      at++;
    }
    return at > start;
  }

  private boolean accept(char expected) {
    boolean found = peek(0) == expected;
    at += found ? 1 : 0;
    return found;
  }
}
