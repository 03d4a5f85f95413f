package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.Arguments.call;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.TimeFormat;
import dev.eddy.memory.text.TimeFormatParser;
import dev.eddy.memory.time.ZoneOffsets;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.Operand.Length;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TimeFunction;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Binds the functions of dates and times, and gives their results DuckDB's types.
final class TimeFunctions {
  static final Type TIMESTAMP = Type.timestamp(MICROSECONDS, null);
  private static final String UTC = "UTC";

  private TimeFunctions() {}

  static void addTo(FunctionTable table) {
    for (DatePart part : DatePart.values()) {
      table.add(1, 1, in -> part(part, in, 0), part.toString());
    }
    table.add(1, 1, in -> part(DatePart.DAY, in, 0), "dayofmonth");
    table.add(1, 1, in -> part(DatePart.DAYOFWEEK, in, 0), "weekday");
    table.add(1, 1, in -> part(DatePart.WEEK, in, 0), "weekofyear");
    table.add(2, 2, in -> part(partName(in), in, 1), "date_part", "datepart");
    table.add(2, 2, TimeFunctions::truncate, "date_trunc", "datetrunc");
    table.add(2, 2, TimeFunctions::bucket, "time_bucket");
    table.add(2, 2, TimeFunctions::add, "date_add");
    table.add(3, 3, in -> between(TimeFunction.DATE_DIFF, in), "date_diff", "datediff");
    table.add(3, 3, in -> between(TimeFunction.DATE_SUB, in), "date_sub", "datesub");
    table.add(1, 1, in -> call(TimeFunction.LAST_DAY, Type.DATE, instant(in, 0)), "last_day");

    table.add(1, 1, TimeFunctions::epochMillis, "epoch_ms");
    table.add(1, 1, in -> toCount("epoch_us", MICROSECONDS, in), "epoch_us");
    table.add(1, 1, in -> toCount("epoch_ns", NANOSECONDS, in), "epoch_ns");
    table.add(1, 1, TimeFunctions::fromMillis, "make_timestamp_ms");
    table.add(
        1,
        1,
        in -> fromCount("make_timestamp_ns", Type.timestamp(NANOSECONDS, null), in.integer(0)),
        "make_timestamp_ns");
    table.add(1, 1, TimeFunctions::fromSeconds, "to_timestamp");
    table.add(1, 3, TimeFunctions::makeDate, "make_date");
    table.add(1, 1, in -> in.operations.convert(in.value(0), Type.DATE, false, in.node), "date");
    table.add(
        3,
        3,
        in ->
            call(
                TimeFunction.MAKE_TIME,
                Type.time(MICROSECONDS),
                in.integer(0),
                in.integer(1),
                in.real(2)),
        "make_time");
    table.add(1, 6, TimeFunctions::makeTimestamp, "make_timestamp");

    table.add(
        1,
        1,
        in -> call(TimeFunction.STRFTIME, Type.UTF8, instant(in, 0), Literals.of("%A")),
        "dayname");
    table.add(
        1,
        1,
        in -> call(TimeFunction.STRFTIME, Type.UTF8, instant(in, 0), Literals.of("%B")),
        "monthname");
    table.add(2, 2, TimeFunctions::format, "strftime");
    table.add(2, 2, in -> parse(TimeFunction.STRPTIME, in), "strptime");
    table.add(2, 2, in -> parse(TimeFunction.TRY_STRPTIME, in), "try_strptime");
    table.add(2, 2, in -> inZone(in, 0, 1), "timezone");
    table.add(2, 2, in -> inZone(in, 1, 0), "at time zone");
  }

  static Term temporal(Term value, boolean timeWillDo, String function, Syntax at) {
    Family family = Family.of(value.type());
    if (family != Family.NULL
        && family != Family.INSTANT
        && !(timeWillDo && family == Family.TIME)) {
      throw Arguments.needs(
          function,
          timeWillDo ? "a date, a time or a timestamp" : "a date or a timestamp",
          value,
          at);
    }
    return family == Family.NULL ? Coercion.cast(value, TIMESTAMP) : value;
  }

  /// A parameter or a text literal is read as a timestamp.
  private static Term temporal(Arguments in, int index, boolean timeWillDo) {
    return temporal(in.adapted(index, TIMESTAMP), timeWillDo, in.node.name(), in.node);
  }

  private static Term instant(Arguments in, int index) {
    return temporal(in, index, false);
  }

  /// Microseconds, in the zone of `type` if it has one.
  static Type timestampFor(Type type) {
    return type.kind() == Kind.TIMESTAMP ? Type.timestamp(MICROSECONDS, type.zone()) : TIMESTAMP;
  }

  private static DatePart partName(Arguments in) {
    String name = in.literal(0);
    DatePart part = name == null ? null : DatePart.named(name);
    if (part == null) {
      throw in.written(0)
          .error("expected the name of a date part in 'single quotes': " + DatePart.names());
    }
    return part;
  }

  private static Term part(DatePart part, Arguments in, int index) {
    Term micros = differenceAt(in, index);
    if (micros != null) {
      return partOfDifference(part, micros, in);
    }
    return call(
        new ScalarFunction.Extract(part),
        part == DatePart.EPOCH ? Type.F64 : Type.I64,
        temporal(in, index, part.isOfTime()));
  }

  /// The microseconds of an argument that is a difference of timestamps; else null.
  private static @Nullable Term differenceAt(Arguments in, int index) {
    return in.operand(index) instanceof Length length && length.isDifference()
        ? length.count()
        : null;
  }

  /// A difference is whole days and a time of day, both with its sign.
  private static Term partOfDifference(DatePart part, Term micros, Arguments in) {
    return switch (part) {
      case EPOCH -> scaled(micros, Operator.DIVIDE, DatePart.SECOND, in);
      case DAY -> scaled(micros, Operator.QUOTIENT, part, in);
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> {
        DatePart within =
            part == DatePart.HOUR
                ? DatePart.DAY
                : part == DatePart.MINUTE ? DatePart.HOUR : DatePart.MINUTE;
        yield scaled(scaled(micros, Operator.REMAINDER, within, in), Operator.QUOTIENT, part, in);
      }
      default ->
          throw in.node.error(
              "a difference of timestamps has no unit above days. Write date_diff('month', b, a) or the like");
    };
  }

  private static Term scaled(Term value, Operator operator, DatePart unit, Arguments in) {
    return in.operations.arithmetic(
        operator, value, Literals.integer(unit.length().nominalMicros()), in.node);
  }

  private static Term truncate(Arguments in) {
    Term value = instant(in, 1);
    Type type = timestampFor(value.type());
    if (in.literal(0) == null) {
      return call(TimeFunction.DATE_TRUNC, type, in.text(0), value);
    }
    DatePart part = partName(in);
    if (!part.isUnit()) {
      throw in.written(0).error(part + " is not a length of time to round to");
    }
    return call(new ScalarFunction.DateTrunc(part), type, value);
  }

  private static Term bucket(Arguments in) {
    if (!(in.operand(0) instanceof Length length)) {
      throw in.written(0).error("expected the width of a bucket, such as INTERVAL '5 minutes'");
    }
    Interval width = length.unit();
    if (width.equals(Interval.ZERO)
        || width.months() < 0
        || width.days() < 0
        || width.micros() < 0
        || (width.months() > 0 && (width.days() > 0 || width.micros() > 0))) {
      throw in.written(0)
          .error("a bucket's width must be positive, and cannot mix months with shorter units");
    }
    Term value = instant(in, 1);
    return call(
        new ScalarFunction.TimeBucket(width),
        value.type().kind() == Kind.DATE ? Type.DATE : timestampFor(value.type()),
        withCount(value, length));
  }

  private static Term add(Arguments in) {
    if (!(in.operand(1) instanceof Length length)) {
      throw in.needs("an interval", 1);
    }
    return shift(temporal(in, 0, true), length, false);
  }

  static Term shift(Term value, Length length, boolean subtract) {
    Type type = value.type();
    Type result =
        type.unit() == NANOSECONDS
            ? type
            : type.kind() == Kind.TIME ? Type.time(MICROSECONDS) : timestampFor(type);
    return call(
        new ScalarFunction.DateAdd(length.unit(), subtract), result, withCount(value, length));
  }

  /// The operands of a calendar function of `value` and an interval.
  private static List<Term> withCount(Term value, Length length) {
    Term count = length.count();
    return count == null ? List.of(value) : List.of(value, count);
  }

  private static Term between(TimeFunction function, Arguments in) {
    boolean times = in.kind(1) == Kind.TIME || in.kind(2) == Kind.TIME;
    if (in.literal(0) != null && !partName(in).isOfTime() && times) {
      throw in.written(0).error("a time has no " + partName(in));
    }
    if (!times) {
      return between(function, in.text(0), instant(in, 1), instant(in, 2));
    }
    Type time = Type.time(MICROSECONDS);
    Term start = in.coercion.require(in.adapted(1, time), time, in.node.name(), in.node);
    Term end = in.coercion.require(in.adapted(2, time), time, in.node.name(), in.node);
    return between(function, in.text(0), start, end);
  }

  /// `date_diff` or `date_sub`, which round nanoseconds to microseconds first.
  static Term between(TimeFunction function, Term unit, Term start, Term end) {
    return call(function, Type.I64, unit, withoutNanos(start), withoutNanos(end));
  }

  private static Term withoutNanos(Term value) {
    return value.type().unit() == NANOSECONDS ? inUnit(value, MICROSECONDS) : value;
  }

  private static Term inUnit(Term value, TimeUnit unit) {
    Type type = value.type();
    return Coercion.cast(
        value,
        type.kind() == Kind.TIME
            ? Type.time(unit)
            : Type.timestamp(unit, timestampFor(type).zone()));
  }

  /// It converts in either direction, by the type of its argument.
  private static Term epochMillis(Arguments in) {
    boolean isCount =
        differenceAt(in, 0) == null && (in.kind(0) == Kind.NULL || in.value(0).type().isInteger());
    return isCount ? fromMillis(in) : toCount("epoch_ms", MILLISECONDS, in);
  }

  private static Term toCount(String name, TimeUnit unit, Arguments in) {
    Term micros = differenceAt(in, 0);
    if (micros != null) {
      return unit == MICROSECONDS
          ? micros
          : scaled(
              micros,
              unit == MILLISECONDS ? Operator.QUOTIENT : Operator.MULTIPLY,
              DatePart.MILLISECOND,
              in);
    }
    if (in.value(0).type().isInteger()) {
      throw in.node.error(
          name
              + " takes a timestamp. For the other direction, write make_timestamp"
              + (unit == NANOSECONDS ? "_ns" : ""));
    }
    Term value = temporal(in, 0, true);
    if (value.type().kind() == Kind.TIME && unit == MILLISECONDS) {
      // DuckDB rounds a timestamp to milliseconds, but cuts a time.
      return scaled(
          toCount("epoch_us", MICROSECONDS, in), Operator.QUOTIENT, DatePart.MILLISECOND, in);
    }
    return call(
        new ScalarFunction.Relabel(name),
        Type.I64,
        inUnit(unit == NANOSECONDS ? value : withoutNanos(value), unit));
  }

  private static Term fromCount(String name, Type type, Term count) {
    return call(new ScalarFunction.Relabel(name), type, count);
  }

  private static Term fromMillis(Arguments in) {
    return Coercion.cast(
        fromCount("make_timestamp_ms", Type.timestamp(MILLISECONDS, null), in.integer(0)),
        TIMESTAMP);
  }

  private static Term fromSeconds(Arguments in) {
    Term micros =
        Coercion.cast(scaled(in.real(0), Operator.MULTIPLY, DatePart.SECOND, in), Type.I64);
    return fromCount("make_timestamptz", Type.timestamp(MICROSECONDS, UTC), micros);
  }

  private static Term makeDate(Arguments in) {
    if (in.count() == 1) {
      return fromCount("make_date", Type.DATE, Coercion.cast(in.integer(0), Type.I32));
    }
    in.checkCount(3, 3);
    return call(TimeFunction.MAKE_DATE, Type.DATE, in.integer(0), in.integer(1), in.integer(2));
  }

  private static Term makeTimestamp(Arguments in) {
    if (in.count() == 1) {
      return fromCount("make_timestamp", TIMESTAMP, in.integer(0));
    }
    in.checkCount(6, 6);
    return call(
        TimeFunction.MAKE_TIMESTAMP,
        TIMESTAMP,
        in.integer(0),
        in.integer(1),
        in.integer(2),
        in.integer(3),
        in.integer(4),
        in.real(5));
  }

  /// The format may come first or last.
  private static Term format(Arguments in) {
    int value = Family.of(in.value(1).type()) == Family.INSTANT ? 1 : 0;
    return call(
        TimeFunction.STRFTIME, Type.UTF8, instant(in, value), in.text(1 - value, TimeFormat::new));
  }

  /// Only a literal format can ask for a zoned result, or for nanoseconds.
  private static Term parse(TimeFunction function, Arguments in) {
    Term format = in.text(1, text -> TimeFormatParser.check(new TimeFormat(text)));
    TimeFormat known = new TimeFormat(Objects.requireNonNullElse(in.literal(1), ""));
    Type type =
        Type.timestamp(known.has('n') ? NANOSECONDS : MICROSECONDS, known.has('z') ? UTC : null);
    return call(
        function, type.withNullability(function == TimeFunction.TRY_STRPTIME), in.text(0), format);
  }

  /// A zoned timestamp becomes the zone's local time, and a local time becomes a zoned timestamp.
  private static Term inZone(Arguments in, int zone, int index) {
    Term value = instant(in, index);
    Type type = value.type();
    boolean zoned = type.kind() == Kind.TIMESTAMP && type.zone() != null;
    TimeUnit unit = type.unit() == NANOSECONDS ? NANOSECONDS : MICROSECONDS;
    return call(
        TimeFunction.TIMEZONE,
        Type.timestamp(unit, zoned ? null : UTC),
        in.text(zone, ZoneOffsets::named),
        value);
  }
}
