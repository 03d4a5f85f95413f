package dev.eddy.memory.time;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;

/// Reads dates, times and timestamps in DuckDB's ISO forms, without garbage.
///
/// One thread at a time.
public final class TemporalParser {
  private CharSequence text = "";
  private int at;
  private int end;
  private long seconds;
  private int nanos;

  /// Seconds since 1970, or for a time since midnight.
  public long seconds() {
    return seconds;
  }

  public int nanos() {
    return nanos;
  }

  /// Reads a value of a temporal type, and says whether the text was one. A date drops any time of
  /// day, a time drops any date, and only a zoned timestamp heeds an offset.
  public boolean read(CharSequence source, Type type) {
    text = source;
    at = 0;
    end = source.length();
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    skipSpaces();
    int start = at;
    nanos = 0;
    boolean dated = readDate();
    long midnight = seconds;
    seconds = 0;
    if (!dated && type.kind() != Kind.TIME) {
      return false;
    }
    if (!dated) {
      at = start;
    }
    if (!dated || at < end) {
      if (dated && !accept('T') && !accept(' ')) {
        return false;
      }
      skipSpaces();
      if (!readTime() || !readOffset(type.kind() == Kind.TIMESTAMP && type.zone() != null)) {
        return false;
      }
    }
    if (type.kind() == Kind.DATE) {
      seconds = 0;
      nanos = 0;
    }
    seconds += type.kind() == Kind.TIME ? 0 : midnight;
    return at == end;
  }

  private boolean readDate() {
    boolean negative = accept('-');
    int start = at;
    long year = digits(9);
    if (year < 0 || (at - start < 2 && !negative) || at == end) {
      return false;
    }
    char separator = text.charAt(at++);
    long month = separator == '-' || separator == '/' ? digits(2) : -1;
    long day = accept(separator) ? digits(2) : -1;
    year = accept(" (BC)") ? 1 - year : negative ? -year : year;
    if (!CivilDate.exists(year, month, day)) {
      return false;
    }
    seconds = CivilDate.epochDay(year, (int) month, (int) day) * CivilDate.DAY_SECONDS;
    return true;
  }

  private boolean readTime() {
    long hour = digits(2);
    long minute = accept(':') ? digits(2) : -1;
    long second = 0;
    if (accept(':')) {
      second = digits(2);
      if (accept('.')) {
        for (int worth = 100_000_000; isDigit(); worth /= 10) {
          nanos += worth * (text.charAt(at++) - '0');
        }
      }
    }
    seconds = hour * 3600 + minute * 60 + second;
    return hour >= 0
        && minute >= 0
        && minute < 60
        && second >= 0
        && second < 60
        && (seconds < CivilDate.DAY_SECONDS || (seconds == CivilDate.DAY_SECONDS && nanos == 0));
  }

  private boolean readOffset(boolean heeded) {
    if (at == end || accept('Z') || accept(" UTC")) {
      return true;
    }
    int sign = accept('-') ? -1 : accept('+') ? 1 : 0;
    long hours = digits(2);
    long minutes = accept(':') || at < end ? digits(2) : 0;
    seconds -= heeded ? sign * (hours * 3600 + minutes * 60) : 0;
    return sign != 0 && hours >= 0 && minutes >= 0 && minutes < 60;
  }

  /// The value of up to `most` digits, or -1 if there is none.
  private long digits(int most) {
    long value = isDigit() ? 0 : -1;
    for (int i = 0; i < most && isDigit(); i++) {
      value = value * 10 + text.charAt(at++) - '0';
    }
    return value;
  }

  private boolean isDigit() {
    return at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private void skipSpaces() {
    while (at < end && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private boolean accept(char expected) {
    boolean found = at < end && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean accept(String expected) {
    int start = at;
    for (int i = 0; i < expected.length(); i++) {
      if (!accept(expected.charAt(i))) {
        at = start;
        return false;
      }
    }
    return true;
  }
}
