package dev.eddy.parquet;

import dev.eddy.TableWriter;
import dev.eddy.arrowschema.Conversion;
import dev.eddy.data.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/// Turns counts in Java's old calendar into those that have the same date and clock time in ISO's.
/// One thread at a time.
///
/// The old calendar is Julian before 15 October 1582, and knows no local mean time before 1900.
final class LegacyCalendar implements Conversion {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long YEAR_1900 = Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();

  private final DataType type;
  private final Calendar calendar;
  private final ZoneId zone;

  /// @param type a date or a timestamp
  /// @param zone where the clock times were read; UTC for dates
  LegacyCalendar(DataType type, ZoneId zone) {
    this.type = type;
    this.zone = zone;
    calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
  }

  @Override
  public DataType type() {
    return type;
  }

  @Override
  public void write(TableWriter writer, int index, long stored) {
    if (type.kind() == DataType.Kind.DATE) {
      writer.setDate(index, day(stored));
    } else {
      writer.setTimestamp(index, instant(stored, type.unit()), type.unit());
    }
  }

  private long day(long epochDay) {
    return epochDay >= FIRST_GREGORIAN_DAY
        ? epochDay
        : labelOf(TimeUnit.DAYS.toSeconds(epochDay)).toLocalDate().toEpochDay();
  }

  private long instant(long sinceEpoch, TimeUnit unit) {
    long perSecond = unit.convert(1, TimeUnit.SECONDS);
    long second = Math.floorDiv(sinceEpoch, perSecond);
    if (second >= YEAR_1900) {
      return sinceEpoch;
    }
    LocalDateTime label = labelOf(second);
    // The old calendar gives a zone its standard offset, which is the later where clocks went back.
    ZoneOffset offset = label.atZone(zone).withLaterOffsetAtOverlap().getOffset();
    return Math.addExact(sinceEpoch, (label.toEpochSecond(offset) - second) * perSecond);
  }

  private LocalDateTime labelOf(long epochSecond) {
    calendar.setTimeInMillis(Math.multiplyExact(epochSecond, 1000));
    int year = calendar.get(Calendar.YEAR);
    // A Julian 29 February that ISO lacks becomes 1 March.
    return LocalDate.of(
            calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            calendar.get(Calendar.MONTH) + 1,
            1)
        .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(
            calendar.get(Calendar.HOUR_OF_DAY),
            calendar.get(Calendar.MINUTE),
            calendar.get(Calendar.SECOND));
  }
}
