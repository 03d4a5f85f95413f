package dev.eddy.cli.text;

/// Spells dates and times as ISO 8601, without garbage, and for any 64-bit count: a file can hold
/// values far beyond what `java.time` accepts.
final class Times {
  private static final long DAY_SECONDS = 86_400;
  private static final int ERA_DAYS = 146_097;
  private static final int DAYS_FROM_MARCH_OF_YEAR_0 = 719_468;

  private Times() {}

  /// Counts in 400-year eras of years that start in March, so that each leap day comes last.
  static void date(long epochDay, TextBuffer out) {
    long days = epochDay + DAYS_FROM_MARCH_OF_YEAR_0;
    long era = Math.floorDiv(days, ERA_DAYS);
    int dayOfEra = (int) (days - era * ERA_DAYS);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
    int sinceMarch = (5 * dayOfYear + 2) / 153;
    int month = sinceMarch < 10 ? sinceMarch + 3 : sinceMarch - 9;
    long year = 400 * era + yearOfEra + (month <= 2 ? 1 : 0);
    out.repeat('+', year > 9999 ? 1 : 0).addSigned(year, 4).add('-').addDigits(month, 2);
    out.add('-').addDigits(dayOfYear - (153 * sinceMarch + 2) / 5 + 1, 2);
  }

  /// A count outside the day is shown as it stands: `25:00:00`, or `-00:00:01`.
  static void time(long ticks, long ticksPerSecond, TextBuffer out) {
    out.repeat('-', ticks < 0 ? 1 : 0);
    clock(Math.abs(ticks / ticksPerSecond), Math.abs(ticks % ticksPerSecond), ticksPerSecond, out);
  }

  static void timestamp(long ticks, long ticksPerSecond, TextBuffer out) {
    long seconds = Math.floorDiv(ticks, ticksPerSecond);
    date(Math.floorDiv(seconds, DAY_SECONDS), out);
    out.add('T');
    clock(
        Math.floorMod(seconds, DAY_SECONDS),
        Math.floorMod(ticks, ticksPerSecond),
        ticksPerSecond,
        out);
  }

  private static void clock(long seconds, long fraction, long ticksPerSecond, TextBuffer out) {
    out.addDigits(seconds / 3600, 2).add(':').addDigits(seconds / 60 % 60, 2);
    out.add(':').addDigits(seconds % 60, 2);
    if (fraction != 0) {
      out.add('.').addDigits(fraction * (1_000_000_000 / ticksPerSecond), 9);
      while (out.at(out.length() - 1) == '0') {
        out.truncate(out.length() - 1);
      }
    }
  }
}
