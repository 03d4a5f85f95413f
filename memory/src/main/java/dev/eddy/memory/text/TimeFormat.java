package dev.eddy.memory.text;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.time.CivilDate;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/// A format of `strftime` and `strptime`, with DuckDB's specifiers. It prints without garbage.
/// Immutable.
public final class TimeFormat {
  static final List<String> DAYS =
      List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
  static final List<String> MONTHS =
      List.of(
          "January",
          "February",
          "March",
          "April",
          "May",
          "June",
          "July",
          "August",
          "September",
          "October",
          "November",
          "December");

  private static final String SPECIFIERS = "aAwudbhBmyYGHIpMSfgnzZjUVW";
  private static final String MAY_DROP_ZEROS = "dmyHIMSj";

  /// A specifier's letter, or one byte that stands for itself.
  record Step(char code, boolean isLiteral, boolean isPadded) {}

  final List<Step> steps = new ArrayList<>();

  /// @throws BadQueryException if a specifier is unknown
  public TimeFormat(String format) {
    add(new String(format.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1));
  }

  private void add(String bytes) {
    int at = 0;
    while (at < bytes.length()) {
      char code = bytes.charAt(at++);
      if (code != '%') {
        steps.add(new Step(code, true, false));
        continue;
      }
      boolean padded = !bytes.startsWith("-", at);
      at += padded ? 0 : 1;
      code = at < bytes.length() ? bytes.charAt(at++) : ' ';
      if (!(padded ? SPECIFIERS + "%cxXT" : MAY_DROP_ZEROS).contains(String.valueOf(code))) {
        throw new BadQueryException(
            "the format has an unknown specifier, %" + (padded ? "" : "-") + code);
      }
      switch (code) {
        case 'c' -> add("%x %X");
        case 'x' -> add("%Y-%m-%d");
        case 'X', 'T' -> add("%H:%M:%S");
        default -> steps.add(new Step(code == 'h' ? 'b' : code, code == '%', padded));
      }
    }
  }

  /// Whether it has the specifier of this letter.
  public boolean has(char code) {
    return steps.contains(new Step(code, false, true));
  }

  /// @param nanos since midnight
  /// @param zoned whether the time is an instant, shown in UTC
  public void print(long epochDay, long nanos, boolean zoned, TextBuffer out) {
    long date = CivilDate.of(epochDay);
    long seconds = nanos / 1_000_000_000;
    long fraction = nanos % 1_000_000_000;
    int weekday = Math.floorMod(epochDay + 4, 7);
    int sinceMonday = (weekday + 6) % 7;
    // An ISO week belongs to the year of its Thursday.
    long thursday = epochDay - sinceMonday + 3;
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step.isLiteral()) {
        out.add(step.code());
        continue;
      }
      int two = step.isPadded() ? 2 : 1;
      switch (step.code()) {
        case 'a' -> out.addAscii(DAYS.get(weekday), 0, 3);
        case 'A' -> out.addAscii(DAYS.get(weekday));
        case 'w' -> out.addDigits(weekday, 1);
        case 'u' -> out.addDigits(sinceMonday + 1, 1);
        case 'd' -> out.addDigits(CivilDate.day(date), two);
        case 'b' -> out.addAscii(MONTHS.get(CivilDate.month(date) - 1), 0, 3);
        case 'B' -> out.addAscii(MONTHS.get(CivilDate.month(date) - 1));
        case 'm' -> out.addDigits(CivilDate.month(date), two);
        case 'y' -> out.addDigits(Math.abs(CivilDate.year(date)) % 100, two);
        case 'Y' -> year(date, out);
        case 'G' -> year(CivilDate.of(thursday), out);
        case 'H' -> out.addDigits(seconds / 3600, two);
        case 'I' -> out.addDigits((seconds / 3600 + 11) % 12 + 1, two);
        case 'p' -> out.addAscii(seconds < 12 * 3600 ? "AM" : "PM");
        case 'M' -> out.addDigits(seconds / 60 % 60, two);
        case 'S' -> out.addDigits(seconds % 60, two);
        case 'g' -> out.addDigits(fraction / 1_000_000, 3);
        case 'f' -> out.addDigits(fraction / 1000, 6);
        case 'n' -> out.addDigits(fraction, 9);
        case 'z' -> out.addAscii("+00");
        case 'Z' -> out.addAscii(zoned ? "UTC" : "");
        case 'j' -> out.addDigits(daysIntoYear(epochDay) + 1, step.isPadded() ? 3 : 1);
        case 'U' -> out.addDigits((daysIntoYear(epochDay) + 7 - weekday) / 7, 2);
        case 'W' -> out.addDigits((daysIntoYear(epochDay) + 7 - sinceMonday) / 7, 2);
        case 'V' -> out.addDigits(daysIntoYear(thursday) / 7 + 1, 2);
        default -> throw new AssertionError(step);
      }
    }
  }

  private static void year(long date, TextBuffer out) {
    long year = CivilDate.year(date);
    out.addSigned(year, year < 0 ? 1 : 4);
  }

  private static long daysIntoYear(long epochDay) {
    return epochDay - CivilDate.epochDay(CivilDate.year(CivilDate.of(epochDay)), 1, 1);
  }
}
