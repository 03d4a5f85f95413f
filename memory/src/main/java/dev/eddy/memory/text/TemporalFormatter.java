package dev.eddy.memory.text;

import static dev.eddy.memory.time.CivilDate.DAY_SECONDS;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.type.Type;

/// Prints dates and times, without garbage, and for any 64-bit count: a file can hold values far
/// beyond what `java.time` accepts.
public final class TemporalFormatter {
  private static final long SECOND_NANOS = 1_000_000_000;

  private TemporalFormatter() {}

  /// As ISO 8601.
  public static void date(long epochDay, TextBuffer out) {
    long date = CivilDate.of(epochDay);
    long year = CivilDate.year(date);
    monthAndDay(date, out.repeat('+', year > 9999 ? 1 : 0).addSigned(year, 4));
  }

  private static void monthAndDay(long date, TextBuffer out) {
    out.add('-').addDigits(CivilDate.month(date), 2).add('-').addDigits(CivilDate.day(date), 2);
  }

  /// A count outside the day is shown as it stands: `25:00:00`, or `-00:00:01`.
  public static void time(long ticks, long ticksPerSecond, TextBuffer out) {
    out.repeat('-', ticks < 0 ? 1 : 0);
    clock(Math.abs(ticks / ticksPerSecond), Math.abs(ticks % ticksPerSecond), ticksPerSecond, out);
  }

  /// As ISO 8601, with no zone.
  public static void timestamp(long ticks, long ticksPerSecond, TextBuffer out) {
    long seconds = Math.floorDiv(ticks, ticksPerSecond);
    date(Math.floorDiv(seconds, DAY_SECONDS), out);
    out.add('T');
    clock(
        Math.floorMod(seconds, DAY_SECONDS),
        Math.floorMod(ticks, ticksPerSecond),
        ticksPerSecond,
        out);
  }

  /// A value of any temporal type, as SQL spells it: a space comes before the time, early years are
  /// `(BC)`, and a zoned timestamp is in UTC and ends in `+00`.
  ///
  /// @param seconds since 1970, or for a time since midnight
  public static void sql(Type type, long seconds, int nanos, TextBuffer out) {
    if (type.kind() == Kind.TIME) {
      // Only a damaged file holds a negative time.
      boolean borrows = seconds < 0 && nanos > 0;
      out.repeat('-', seconds < 0 ? 1 : 0);
      clock(
          Math.abs(seconds + (borrows ? 1 : 0)),
          borrows ? SECOND_NANOS - nanos : nanos,
          SECOND_NANOS,
          out);
      return;
    }
    long date = CivilDate.of(Math.floorDiv(seconds, DAY_SECONDS));
    long year = CivilDate.year(date);
    monthAndDay(date, out.addDigits(year > 0 ? year : 1 - year, 4));
    out.addAscii(year > 0 ? "" : " (BC)");
    if (type.kind() == Kind.TIMESTAMP) {
      clock(Math.floorMod(seconds, DAY_SECONDS), nanos, SECOND_NANOS, out.add(' '));
      out.addAscii(type.zone() == null ? "" : "+00");
    }
  }

  private static void clock(long seconds, long fraction, long ticksPerSecond, TextBuffer out) {
    out.addDigits(seconds / 3600, 2).add(':').addDigits(seconds / 60 % 60, 2);
    out.add(':').addDigits(seconds % 60, 2);
    if (fraction != 0) {
      out.add('.').addDigits(fraction * (SECOND_NANOS / ticksPerSecond), 9);
      while (out.at(out.length() - 1) == '0') {
        out.truncate(out.length() - 1);
      }
    }
  }
}
