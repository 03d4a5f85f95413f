package dev.eddy.memory.time;

import java.time.Month;
import java.time.Year;

/// The proleptic Gregorian calendar, in which the year before 1 is 0. A *date* is a year, a month
/// and a day packed in a long, so that it makes no garbage.
public final class CivilDate {
  public static final long DAY_SECONDS = 86_400;

  // Years are counted from March, which puts the leap day last, in eras of 400.
  private static final long ERA_DAYS = 146_097;
  private static final long DAYS_BEFORE_EPOCH = 719_468;

  private CivilDate() {}

  public static long epochDay(long year, int month, int day) {
    long marchYear = month <= 2 ? year - 1 : year;
    long days =
        daysBefore(Math.floorMod(marchYear, 400)) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return Math.floorDiv(marchYear, 400) * ERA_DAYS + days - DAYS_BEFORE_EPOCH;
  }

  /// A day of the month that lies `months` after January of year 0, or its last if it has fewer.
  public static long epochDay(long months, int day) {
    long year = Math.floorDiv(months, 12);
    int month = Math.floorMod(months, 12) + 1;
    return epochDay(year, month, Math.min(day, Month.of(month).length(Year.isLeap(year))));
  }

  public static boolean exists(long year, long month, long day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of((int) month).length(Year.isLeap(year));
  }

  private static int daysBefore(int yearOfEra) {
    return 365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100;
  }

  public static long of(long epochDay) {
    long days = epochDay + DAYS_BEFORE_EPOCH;
    long era = Math.floorDiv(days, ERA_DAYS);
    // The rest is in ints, which the first-tier compiler divides without a call.
    int dayOfEra = (int) (days - era * ERA_DAYS);
    int yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - daysBefore(yearOfEra);
    int fromMarch = (5 * dayOfYear + 2) / 153;
    int month = fromMarch < 10 ? fromMarch + 3 : fromMarch - 9;
    long year = 400 * era + yearOfEra + (month <= 2 ? 1 : 0);
    return (year << 9) | (month << 5) | (dayOfYear - (153 * fromMarch + 2) / 5 + 1);
  }

  public static long year(long date) {
    return date >> 9;
  }

  public static int month(long date) {
    return (int) (date >> 5) & 15;
  }

  public static int day(long date) {
    return (int) date & 31;
  }

  /// The months since January of year 0.
  public static long months(long date) {
    return 12 * year(date) + month(date) - 1;
  }
}
