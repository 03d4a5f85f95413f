package dev.eddy.plan.term;

import dev.eddy.memory.text.Sql;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A field of a date or a time, and for most, also a length of time.
public enum DatePart {
  MILLENNIUM(12_000, 0, 0, "millennia"),
  CENTURY(1200, 0, 0, "centuries"),
  DECADE(120, 0, 0),
  YEAR(12, 0, 0, "y", "yr"),
  QUARTER(3, 0, 0),
  MONTH(1, 0, 0, "mon"),
  WEEK(0, 7, 0, "w", "weekofyear"),
  DAY(0, 1, 0, "d", "dayofmonth"),
  HOUR(0, 0, 3_600_000_000L, "h", "hr"),
  MINUTE(0, 0, 60_000_000, "m", "min"),
  SECOND(0, 0, 1_000_000, "s", "sec"),
  MILLISECOND(0, 0, 1000, "ms", "msec"),
  MICROSECOND(0, 0, 1, "us", "usec"),
  ISOYEAR(0, 0, 0),
  DAYOFWEEK(0, 0, 0, "dow", "weekday"),
  ISODOW(0, 0, 0),
  DAYOFYEAR(0, 0, 0, "doy"),
  EPOCH(0, 0, 0);

  private final Interval length;

  private final List<String> otherNames;

  DatePart(int months, int days, long micros, String... otherNames) {
    length = new Interval(months, days, micros);
    this.otherNames = List.of(otherNames);
  }

  /// Takes any case, and plurals.
  public static @Nullable DatePart named(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    DatePart part = spelt(lower);
    return part == null && lower.length() > 2 && lower.endsWith("s")
        ? spelt(lower.substring(0, lower.length() - 1))
        : part;
  }

  /// All of them, for a message.
  public static String names() {
    return Sql.join(List.of(values()), ", ", DatePart::toString);
  }

  private static @Nullable DatePart spelt(String name) {
    for (DatePart part : values()) {
      if (part.toString().equals(name) || part.otherNames.contains(name)) {
        return part;
      }
    }
    return null;
  }

  /// Zero, unless this [#isUnit].
  public Interval length() {
    return length;
  }

  public boolean isUnit() {
    return !length.equals(Interval.ZERO);
  }

  /// Whether a time of day has this part.
  public boolean isOfTime() {
    return length.micros() > 0 || this == EPOCH;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
