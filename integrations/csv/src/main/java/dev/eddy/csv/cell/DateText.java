package dev.eddy.csv.cell;

import dev.eddy.memory.time.CivilDate;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Locale;
import java.util.stream.Stream;

/// Reads a date, a time of day or both as people write them, and holds it until the next is read.
public final class DateText {
  /// What [#epochDay] gives for a day that no calendar has.
  public static final long INVALID = Long.MIN_VALUE;

  private static final String[] MONTHS = lowerCaseNames(Month.values());
  private static final String[] WEEKDAYS = lowerCaseNames(DayOfWeek.values());

  private Cell cell = new Cell();
  private int at;

  /// The number of digits that [#number] last read.
  private int width;

  /// The numbers of the date, as written if the order is open, and else as year, month and day.
  private int first;

  private int second;
  private int third;
  private boolean hasDate;
  private boolean orderIsOpen;
  private boolean shortYear;
  private boolean needsOrder;
  private char punctuation;
  private boolean hasTime;
  private long nanoOfDay;
  private boolean hasOffset;
  private int offsetSeconds;

  private static String[] lowerCaseNames(Enum<?>[] values) {
    return Stream.of(values).map(v -> v.name().toLowerCase(Locale.ROOT)).toArray(String[]::new);
  }

  /// Whether a trimmed cell is written as a date or time. The day may still not exist.
  public boolean parse(Cell text) {
    cell = text;
    at = offsetSeconds = 0;
    nanoOfDay = 0;
    punctuation = 0;
    hasTime = hasOffset = orderIsOpen = shortYear = needsOrder = false;
    hasDate = cell.peek(1) != ':' && cell.peek(2) != ':';
    if (!hasDate) {
      return readTime() && at == cell.length();
    }
    if (!readDate()) {
      return false;
    }
    if (at == cell.length()) {
      return true;
    }
    accept(',');
    boolean apart = accept('T') || skipSpaces();
    return apart && readTime() && readOffset() && at == cell.length();
  }

  private boolean readDate() {
    if (word(WEEKDAYS) > 0) {
      accept(',');
      skipSpaces();
    }
    int month = word(MONTHS);
    if (month > 0) {
      skipPunctuation();
      int day = number(2);
      skipOrdinal();
      return day > 0 && skipPunctuation() && readYear(month, day);
    }
    boolean beforeYearZero = accept('-');
    boolean signed = beforeYearZero || accept('+');
    first = number(8);
    int firstWidth = width;
    if (firstWidth == 8 && !signed) {
      needsOrder = true;
      return setDate(first / 10_000, first / 100 % 100, first % 100);
    }
    if (firstWidth == 4 || (signed && firstWidth > 4 && firstWidth < 7)) {
      return readMonthAndDay(beforeYearZero ? -first : first);
    }
    return !signed && firstWidth > 0 && firstWidth <= 2 && readAfterSmallNumber(firstWidth);
  }

  private boolean readMonthAndDay(int year) {
    char mark = cell.peek(at++);
    int month = Cell.isDigit(cell.peek(at)) ? number(2) : word(MONTHS);
    if (!isDateMark(mark) || month <= 0 || !accept(mark)) {
      return false;
    }
    int day = number(2);
    return day >= 0 && setDate(year, month, day);
  }

  private boolean readAfterSmallNumber(int firstWidth) {
    char mark = cell.peek(at);
    if (!isDateMark(mark) || !Cell.isDigit(cell.peek(at + 1))) {
      skipOrdinal();
      skipPunctuation();
      int month = word(MONTHS);
      skipPunctuation();
      return month > 0 && readYear(month, first);
    }
    at++;
    second = number(2);
    boolean twoDigitsEach = firstWidth == 2 && width == 2;
    if (!accept(mark)) {
      return false;
    }
    third = number(4);
    orderIsOpen = true;
    punctuation = mark;
    shortYear = width == 2;
    // "1.2.10" is more often a version, and "10-11-12" a code.
    needsOrder = shortYear && (mark == '-' || (mark == '.' && !twoDigitsEach));
    return width == 2 || width == 4;
  }

  private boolean readYear(int month, int day) {
    int year = number(4);
    shortYear = width == 2;
    return (shortYear || width == 4) && setDate(shortYear ? fullYear(year) : year, month, day);
  }

  private boolean setDate(int year, int month, int day) {
    first = year;
    second = month;
    third = day;
    return true;
  }

  private boolean readTime() {
    int hour = number(2);
    int minute = accept(':') ? number(2) : -1;
    if (hour < 0 || minute < 0 || width != 2) {
      return false;
    }
    boolean hasSeconds = accept(':');
    int seconds = hasSeconds ? number(2) : 0;
    if (width != 2 || minute > 59 || seconds > 59) {
      return false;
    }
    long nanos = 0;
    if (hasSeconds && (accept('.') || accept(','))) {
      nanos = number(9);
      if (nanos < 0) {
        return false;
      }
      nanos *= Math.powExact(10L, 9 - width);
      while (accept('0')) {}
    }
    skipSpaces();
    boolean morning = acceptWord("am") || acceptWord("a.m.");
    if (morning || acceptWord("pm") || acceptWord("p.m.")) {
      hour = hour < 1 || hour > 12 ? 24 : hour % 12 + (morning ? 0 : 12);
    }
    hasTime = true;
    nanoOfDay = ((hour * 60L + minute) * 60 + seconds) * 1_000_000_000 + nanos;
    return hour < 24;
  }

  private boolean readOffset() {
    skipSpaces();
    hasOffset = acceptWord("z") || acceptWord("utc") || acceptWord("gmt");
    boolean west = accept('-');
    if (!west && !accept('+')) {
      return true;
    }
    int hours = number(2);
    int minutes = accept(':') || at < cell.length() ? number(2) : 0;
    hasOffset = true;
    offsetSeconds = (hours * 60 + minutes) * (west ? -60 : 60);
    return hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60;
  }

  /// Reads up to `limit` digits, and returns their value or -1.
  private int number(int limit) {
    int value = 0;
    for (width = 0; width < limit && Cell.isDigit(cell.peek(at)); width++) {
      value = value * 10 + cell.peek(at++) - '0';
    }
    return width == 0 ? -1 : value;
  }

  /// Reads a name or its first three or more letters, and returns its number from 1; or 0.
  private int word(String[] names) {
    int end = at;
    while (Character.isLetter(cell.peek(end))) {
      end++;
    }
    for (int i = 0; end - at >= 3 && i < names.length; i++) {
      if (cell.begins(at, end, names[i])) {
        at = end;
        return i + 1;
      }
    }
    return 0;
  }

  private static boolean isDateMark(char c) {
    return c == '-' || c == '/' || c == '.';
  }

  private boolean skipPunctuation() {
    int from = at;
    at += isDateMark(cell.peek(at)) || cell.peek(at) == ',' ? 1 : 0;
    skipSpaces();
    return at > from;
  }

  private void skipOrdinal() {
    var _ = acceptWord("st") || acceptWord("nd") || acceptWord("rd") || acceptWord("th");
  }

  private boolean skipSpaces() {
    int from = at;
    while (Cell.isSpace(cell.peek(at))) {
      at++;
    }
    return at > from;
  }

  private boolean accept(char c) {
    boolean found = cell.peek(at) == c;
    at += found ? 1 : 0;
    return found;
  }

  private boolean acceptWord(String word) {
    boolean found = at < cell.length() && cell.has(at, at + word.length(), word);
    at += found ? word.length() : 0;
    return found;
  }

  public boolean hasDate() {
    return hasDate;
  }

  /// Whether the date depends on the order of day and month.
  public boolean orderIsOpen() {
    return orderIsOpen;
  }

  /// Whether this is a date only if someone says that it is.
  public boolean needsOrder() {
    return needsOrder;
  }

  /// Whether the date is written with points, which no country does with the month first.
  public boolean isDotted() {
    return punctuation == '.';
  }

  public boolean hasShortYear() {
    return shortYear;
  }

  /// The first number of a date whose order is open.
  public int firstNumber() {
    return first;
  }

  /// The last number of a date whose order is open.
  public int lastNumber() {
    return third;
  }

  /// The days since 1970-01-01, or [#INVALID].
  public long epochDay(DateFieldOrder order) {
    if (!orderIsOpen) {
      return epochDay(first, second, third);
    }
    int year = shortYear ? fullYear(third) : third;
    return switch (order) {
      case DMY -> epochDay(year, second, first);
      case MDY -> epochDay(year, first, second);
      case YMD -> shortYear ? epochDay(fullYear(first), second, third) : INVALID;
    };
  }

  /// As POSIX has it: from 1969 to 2068.
  private static int fullYear(int twoDigits) {
    return twoDigits + (twoDigits < 69 ? 2000 : 1900);
  }

  private static long epochDay(int year, int month, int day) {
    return CivilDate.exists(year, month, day) ? CivilDate.epochDay(year, month, day) : INVALID;
  }

  public boolean hasTime() {
    return hasTime;
  }

  public long nanoOfDay() {
    return nanoOfDay;
  }

  public boolean hasOffset() {
    return hasOffset;
  }

  public int offsetSeconds() {
    return offsetSeconds;
  }
}
