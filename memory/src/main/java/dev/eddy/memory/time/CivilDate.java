package dev.eddy.memory.time;

import java.time.Month;
import java.time.Year;

/// The proleptic Gregorian calendar, in which the year before 1 is 0. A *date* is a year, a month
/// and a day packed in a long, so that it makes no garbage.
public final class CivilDate {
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

  private static long daysBefore(long yearOfEra) {
    return 365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100 + yearOfEra / 400;
  }

  public static long of(long epochDay) {
    long dayOfEra = Math.floorMod(epochDay + DAYS_BEFORE_EPOCH, ERA_DAYS);
    long yearOfEra = dayOfEra / 365;
    yearOfEra -= daysBefore(yearOfEra) > dayOfEra ? 1 : 0;
    int dayOfYear = (int) (dayOfEra - daysBefore(yearOfEra));
    int fromMarch = (5 * dayOfYear + 2) / 153;
    long year =
        Math.floorDiv(epochDay + DAYS_BEFORE_EPOCH, ERA_DAYS) * 400 + yearOfEra + fromMarch / 10;
    long day = dayOfYear - (153 * fromMarch + 2) / 5 + 1;
    return (year << 9) | (((fromMarch + 2) % 12 + 1) << 5) | day;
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
