package dev.eddy.memory.time;

import dev.eddy.data.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Converts between counts of a unit and the classes of `java.time`.
public final class JavaTimes {
  private JavaTimes() {}

  /// `count` of `from` in another unit, rounded down.
  ///
  /// @throws ArithmeticException if that does not fit a long
  public static long convert(long count, TimeUnit from, TimeUnit to) {
    return from.compareTo(to) >= 0
        ? Math.multiplyExact(count, to.convert(1, from))
        : Math.floorDiv(count, from.convert(1, to));
  }

  public static Instant instant(long sinceEpoch, TimeUnit unit) {
    return Instant.EPOCH.plus(sinceEpoch, unit.toChronoUnit());
  }

  /// The zone that a type's wall-clock times are in: its own, or else UTC.
  public static ZoneId zoneOf(DataType type) {
    String zone = type.kind() == DataType.Kind.TIMESTAMP ? type.zone() : null;
    return zone == null ? ZoneOffset.UTC : ZoneOffsets.idOf(zone);
  }

  /// The instant that a value means beside a date or a timestamp of this type, or null if it is of
  /// a class that means none.
  public static @Nullable Instant instantOf(Object value, DataType type) {
    return switch (value) {
      case Instant instant -> instant;
      case OffsetDateTime time -> time.toInstant();
      case ZonedDateTime time -> time.toInstant();
      case LocalDateTime time -> time.atZone(zoneOf(type)).toInstant();
      case LocalDate day -> day.atStartOfDay(zoneOf(type)).toInstant();
      default -> null;
    };
  }

  /// The coarsest unit, from seconds down, that counts an instant exactly.
  public static TimeUnit unitOf(Instant instant) {
    int nanos = instant.get(ChronoField.NANO_OF_SECOND);
    if (nanos % 1_000_000 == 0) {
      return nanos == 0 ? TimeUnit.SECONDS : TimeUnit.MILLISECONDS;
    }
    return nanos % 1000 == 0 ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
  }

  /// @throws ArithmeticException if the count does not fit a long
  public static long count(Instant instant, TimeUnit unit) {
    long perSecond = unit.convert(1, TimeUnit.SECONDS);
    long fraction = unit.convert(instant.getNano(), TimeUnit.NANOSECONDS);
    // The least counts fit only if the fraction is taken off the next second.
    long borrowed = instant.getEpochSecond() < 0 && fraction > 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond() + borrowed, perSecond),
        fraction - borrowed * perSecond);
  }

  /// The exact seconds since 1970, with nine decimals.
  public static BigDecimal seconds(Instant instant) {
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9));
  }
}
