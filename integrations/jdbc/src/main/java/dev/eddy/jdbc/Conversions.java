package dev.eddy.jdbc;

import dev.eddy.memory.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Converts the values of [JdbcValues] to what a getter asks for, as the JDBC specification's
/// tables allow. Only a fraction is ever dropped: a number that does not fit is an error.
final class Conversions {
  private Conversions() {}

  static BigDecimal toDecimal(Object value) throws SQLException {
    try {
      return switch (value) {
        case BigDecimal decimal -> decimal;
        case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
        case Number _, String _ -> new BigDecimal(value.toString().strip());
        default -> throw SqlErrors.cannotConvert(value, "a number");
      };
    } catch (NumberFormatException _) {
      throw SqlErrors.cannotConvert(value, "a number");
    }
  }

  static long toLong(Object value) throws SQLException {
    if (value instanceof Long || value instanceof Integer) {
      return ((Number) value).longValue();
    }
    // A float's shortest text may end in zeros that its value lacks.
    BigDecimal number =
        (value instanceof Double || value instanceof Float)
                && Double.isFinite(((Number) value).doubleValue())
            ? new BigDecimal(((Number) value).doubleValue())
            : toDecimal(value);
    try {
      return truncate(number).longValueExact();
    } catch (ArithmeticException _) {
      throw SqlErrors.outOfRange(value, "a long");
    }
  }

  /// Text such as 1e999999999 is not written out.
  private static BigDecimal truncate(BigDecimal number) {
    return number.scale() <= 0
        ? number
        : number.precision() <= number.scale()
            ? BigDecimal.ZERO
            : number.setScale(0, RoundingMode.DOWN);
  }

  /// Returns `value`, if it fits a signed integer of this many bits.
  static int narrow(long value, int bits) throws SQLException {
    if (value >> (bits - 1) != value >> 63) {
      throw SqlErrors.outOfRange(value, "an integer of " + bits + " bits");
    }
    return (int) value;
  }

  static double toDouble(Object value) throws SQLException {
    return value instanceof Number number ? number.doubleValue() : toDecimal(value).doubleValue();
  }

  static float toFloat(double value) throws SQLException {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw SqlErrors.outOfRange(value, "a float");
    }
    return (float) value;
  }

  static boolean toBoolean(Object value) throws SQLException {
    if (value instanceof String text && text.strip().matches("(?i)true|false")) {
      return Boolean.parseBoolean(text.strip());
    }
    return value instanceof Boolean flag ? flag : toDecimal(value).signum() != 0;
  }

  /// The date and the time that a clock showed. Text is ISO 8601, perhaps with a space for the `T`.
  static LocalDateTime toLocalDateTime(Object value) throws SQLException {
    return switch (value) {
      case LocalDateTime time -> time;
      case LocalDate day -> day.atStartOfDay();
      case OffsetDateTime time -> time.toLocalDateTime();
      case String text -> toLocalDateTime(parseTimestamp(text));
      default -> throw SqlErrors.cannotConvert(value, "a date or a timestamp");
    };
  }

  /// A `LocalDate`, a `LocalDateTime` or an `OffsetDateTime`, by what the text holds.
  static Object parseTimestamp(String text) throws SQLException {
    String iso = text.strip().replaceFirst(" ", "T");
    try {
      return iso.contains("T")
          ? DateTimeFormatter.ISO_DATE_TIME.parseBest(
              iso, OffsetDateTime::from, LocalDateTime::from)
          : LocalDate.parse(iso);
    } catch (DateTimeException _) {
      throw SqlErrors.cannotConvert(text, "a date or a timestamp");
    }
  }

  static LocalTime toLocalTime(Object value) throws SQLException {
    try {
      return switch (value) {
        case LocalTime time -> time;
        case LocalDateTime _, OffsetDateTime _ -> toLocalDateTime(value).toLocalTime();
        case String text -> LocalTime.parse(text.strip());
        default -> throw SqlErrors.cannotConvert(value, "a time");
      };
    } catch (DateTimeException _) {
      throw SqlErrors.cannotConvert(value, "a time");
    }
  }

  /// @param zone that of a value that has none
  static OffsetDateTime toOffsetDateTime(Object given, ZoneId zone) throws SQLException {
    Object value = given instanceof String text ? parseTimestamp(text) : given;
    return value instanceof OffsetDateTime time
        ? time
        : toLocalDateTime(value).atZone(zone).toOffsetDateTime();
  }

  static Date toDate(Object value, @Nullable Calendar calendar) throws SQLException {
    LocalDate day = toLocalDateTime(value).toLocalDate();
    return calendar == null ? Date.valueOf(day) : new Date(millis(day.atStartOfDay(), calendar));
  }

  static Time toTime(Object value, @Nullable Calendar calendar) throws SQLException {
    return new Time(millis(toLocalTime(value).atDate(LocalDate.EPOCH), calendar));
  }

  static Timestamp toTimestamp(Object given, @Nullable Calendar calendar) throws SQLException {
    Object value = given instanceof String text ? parseTimestamp(text) : given;
    if (value instanceof OffsetDateTime time) {
      return Timestamp.from(time.toInstant());
    }
    LocalDateTime clock = toLocalDateTime(value);
    Timestamp timestamp = new Timestamp(millis(clock, calendar));
    timestamp.setNanos(clock.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  // The old classes count by the old calendar, whose early dates and offsets are not java.time's.

  private static long millis(LocalDateTime clock, @Nullable Calendar calendar) {
    Calendar fields = gregorian(calendar);
    fields.clear();
    fields.set(
        clock.getYear(),
        clock.getMonthValue() - 1,
        clock.getDayOfMonth(),
        clock.getHour(),
        clock.getMinute(),
        clock.getSecond());
    return fields.getTimeInMillis() + clock.get(ChronoField.MILLI_OF_SECOND);
  }

  /// What a clock in the calendar's zone, or else the JVM's, shows at that time.
  static LocalDateTime clockAt(long millis, @Nullable Calendar calendar) {
    Calendar fields = gregorian(calendar);
    fields.setTimeInMillis(millis);
    int year = fields.get(Calendar.YEAR);
    return LocalDateTime.of(
        fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        fields.get(Calendar.MILLISECOND) * 1_000_000);
  }

  private static Calendar gregorian(@Nullable Calendar calendar) {
    return calendar == null
        ? new GregorianCalendar()
        : new GregorianCalendar(calendar.getTimeZone());
  }

  /// For `getObject` with a class other than `String`.
  static Object to(Object value, Class<?> type) throws SQLException {
    if (type.isInstance(value)) {
      return value;
    }
    if (value instanceof SqlArray array && (type.isArray() || type == List.class)) {
      return elements((Object[]) array.getArray(), type);
    }
    if (value instanceof SqlStruct struct && type == Map.class) {
      return struct.toMap();
    }
    return switch (type.getName()) {
      case "boolean", "java.lang.Boolean" -> toBoolean(value);
      case "byte", "java.lang.Byte" -> (byte) narrow(toLong(value), Byte.SIZE);
      case "short", "java.lang.Short" -> (short) narrow(toLong(value), Short.SIZE);
      case "int", "java.lang.Integer" -> narrow(toLong(value), Integer.SIZE);
      case "long", "java.lang.Long" -> toLong(value);
      case "float", "java.lang.Float" -> toFloat(toDouble(value));
      case "double", "java.lang.Double" -> toDouble(value);
      case "java.math.BigDecimal" -> toDecimal(value);
      case "java.math.BigInteger" ->
          value instanceof String
              ? BigInteger.valueOf(toLong(value))
              : toDecimal(value).toBigInteger();
      case "java.time.LocalDate" -> toLocalDateTime(value).toLocalDate();
      case "java.time.LocalTime" -> toLocalTime(value);
      case "java.time.LocalDateTime" -> toLocalDateTime(value);
      case "java.time.OffsetDateTime" -> toOffsetDateTime(value, ZoneOffset.UTC);
      case "java.time.ZonedDateTime" -> toOffsetDateTime(value, ZoneOffset.UTC).toZonedDateTime();
      case "java.time.Instant" -> toOffsetDateTime(value, ZoneOffset.UTC).toInstant();
      case "java.sql.Date" -> toDate(value, null);
      case "java.sql.Time" -> toTime(value, null);
      case "java.sql.Timestamp", "java.util.Date" -> toTimestamp(value, null);
      case "java.util.UUID" -> toUuid(value);
      default -> throw SqlErrors.cannotConvert(value, type.getSimpleName());
    };
  }

  private static UUID toUuid(Object value) throws SQLException {
    if (value instanceof String text && ValueText.isUuid(text)) {
      return new UUID(ValueText.uuidHalf(text, 0), ValueText.uuidHalf(text, 1));
    }
    throw SqlErrors.cannotConvert(value, "a UUID");
  }

  private static Object elements(@Nullable Object[] elements, Class<?> type) throws SQLException {
    if (type == List.class) {
      return Arrays.asList(elements);
    }
    Class<?> element = type.componentType();
    Object array = java.lang.reflect.Array.newInstance(element, elements.length);
    for (int i = 0; i < elements.length; i++) {
      Object value = elements[i];
      if (value == null && element.isPrimitive()) {
        throw new SQLDataException(
            "the array has a null, which " + element + " cannot hold", "22002");
      }
      java.lang.reflect.Array.set(array, i, value == null ? null : to(value, element));
    }
    return array;
  }
}
