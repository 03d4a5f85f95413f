package dev.eddy.arrowschema;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.error.UnsupportedException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// pandas' periods, which are stored as their number since 1970. Each becomes its start: a date, or
/// a timestamp if periods are shorter than a day.
///
/// Period `n` starts `first + n * length` steps after 1970-01-01.
record Period(Step step, int length, int first) implements Conversion {
  enum Step {
    MONTHS(TimeUnit.DAYS),
    BUSINESS_DAYS(TimeUnit.DAYS),
    DAYS(TimeUnit.DAYS),
    SECONDS(TimeUnit.SECONDS),
    MILLISECONDS(TimeUnit.MILLISECONDS),
    MICROSECONDS(TimeUnit.MICROSECONDS),
    NANOSECONDS(TimeUnit.NANOSECONDS);

    /// What the start of a period is counted in.
    final TimeUnit unit;

    Step(TimeUnit unit) {
      this.unit = unit;
    }
  }

  /// A multiple, as in `2M`, does not change how periods are numbered. The anchor ends each year or
  /// week.
  private static final Pattern FREQUENCY = Pattern.compile("\\d*([A-Za-z]+)(?:-([A-Z]{3}))?");

  private static final List<String> MONTHS =
      List.of("DEC", "NOV", "OCT", "SEP", "AUG", "JUL", "JUN", "MAY", "APR", "MAR", "FEB", "JAN");
  private static final List<String> WEEKDAYS =
      List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");

  /// The Monday before 1970-01-01, where business day -3 and week 1 of `W-SUN` start.
  private static final int FIRST_MONDAY = -3;

  /// Takes the names of pandas 2.2, and the older ones.
  static Period of(String frequency, String column) {
    Matcher parts = FREQUENCY.matcher(frequency);
    String base = parts.matches() ? parts.group(1) : "";
    String anchor = base.isEmpty() ? null : parts.group(2);
    int monthsEarly = anchor == null ? 0 : MONTHS.indexOf(anchor);
    int daysLate = anchor == null ? 0 : WEEKDAYS.indexOf(anchor);
    Period period =
        switch (base) {
          case "Y", "YE", "A" -> monthsEarly < 0 ? null : new Period(Step.MONTHS, 12, -monthsEarly);
          case "Q", "QE" -> monthsEarly < 0 ? null : new Period(Step.MONTHS, 3, -monthsEarly);
          case "M", "ME" -> new Period(Step.MONTHS, 1, 0);
          case "W" -> daysLate < 0 ? null : new Period(Step.DAYS, 7, FIRST_MONDAY - 7 + daysLate);
          case "B" -> new Period(Step.BUSINESS_DAYS, 1, 0);
          case "D" -> new Period(Step.DAYS, 1, 0);
          case "h", "H" -> new Period(Step.SECONDS, 3600, 0);
          case "min", "T" -> new Period(Step.SECONDS, 60, 0);
          case "s", "S" -> new Period(Step.SECONDS, 1, 0);
          case "ms", "L" -> new Period(Step.MILLISECONDS, 1, 0);
          case "us", "U" -> new Period(Step.MICROSECONDS, 1, 0);
          case "ns", "N" -> new Period(Step.NANOSECONDS, 1, 0);
          default -> null;
        };
    if (period == null) {
      throw new UnsupportedException(
          "column \"%s\" has pandas periods of the frequency \"%s\", which cannot be read"
              .formatted(column, frequency));
    }
    return period;
  }

  private static long businessDay(long number) {
    long sinceMonday = Math.subtractExact(number, FIRST_MONDAY);
    return Math.multiplyExact(Math.floorDiv(sinceMonday, 5), 7)
        + Math.floorMod(sinceMonday, 5)
        + FIRST_MONDAY;
  }

  @Override
  public DataType type() {
    return step.unit == TimeUnit.DAYS ? DataType.date() : DataType.timestamp(step.unit);
  }

  @Override
  public void write(TableWriter writer, int index, long stored) {
    try {
      long steps = Math.addExact(Math.multiplyExact(stored, length), first);
      switch (step) {
        case MONTHS -> writer.setDate(index, LocalDate.EPOCH.plusMonths(steps).toEpochDay());
        case BUSINESS_DAYS -> writer.setDate(index, businessDay(steps));
        case DAYS -> writer.setDate(index, steps);
        default -> writer.setTimestamp(index, steps, step.unit);
      }
    } catch (ArithmeticException | DateTimeException e) {
      throw new UnsupportedException("the period " + stored + " is beyond any " + type(), e);
    }
  }
}
