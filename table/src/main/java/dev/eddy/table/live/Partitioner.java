package dev.eddy.table.live;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Cuts a column of timestamps or dates into periods of the calendar, in UTC. Weeks start on
/// Monday. A *partition* is known by the second at which it ends. Immutable.
public record Partitioner(int column, TimeUnit columnUnit, ChronoUnit period) {
  /// In the order of their numbers in the manifest.
  public static final List<ChronoUnit> PERIODS =
      List.of(
          ChronoUnit.SECONDS,
          ChronoUnit.MINUTES,
          ChronoUnit.HOURS,
          ChronoUnit.DAYS,
          ChronoUnit.WEEKS,
          ChronoUnit.MONTHS,
          ChronoUnit.YEARS);

  private static final long DAY = 86_400;

  /// Times that are further from 1970 than about 100,000 years share a partition.
  private static final long FARTHEST = 36_500_000 * DAY;

  /// The partition of a value of the column.
  public long endOf(long value) {
    long perSecond = columnUnit.convert(1, TimeUnit.SECONDS);
    long second =
        Math.clamp(
            perSecond == 0 ? columnUnit.toSeconds(value) : Math.floorDiv(value, perSecond),
            -FARTHEST,
            FARTHEST);
    if (period == ChronoUnit.MONTHS || period == ChronoUnit.YEARS) {
      LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(second, DAY));
      LocalDate start = period == ChronoUnit.MONTHS ? day.withDayOfMonth(1) : day.withDayOfYear(1);
      return start.plus(1, period).toEpochDay() * DAY;
    }
    long length = period.getDuration().toSeconds();
    // The first Monday was four days after the epoch.
    long origin = period == ChronoUnit.WEEKS ? 4 * DAY : 0;
    return second - Math.floorMod(second - origin, length) + length;
  }
}
