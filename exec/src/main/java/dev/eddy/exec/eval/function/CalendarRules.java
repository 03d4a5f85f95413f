package dev.eddy.exec.eval.function;

import dev.eddy.data.DataType;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// What a function of a date, a time or a timestamp gives for any one value, in UTC. Each value is
/// first split into a day and the nanoseconds within it, which no unit overflows. Immutable.
final class CalendarRules {
  static final long SECOND_NANOS = 1_000_000_000;
  static final long DAY_NANOS = FixedPoint.DAY * SECOND_NANOS;
  static final long DAY_MICROS = DAY_NANOS / 1000;

  /// Buckets count from Monday 3 January 2000, or if they are months, from the start of that year.
  static final long BUCKET_DAY = 10_959;

  static final long BUCKET_MONTH = 2000 * 12;

  final Term.Call call;
  final long inputTickNanos;
  final long inputDayTicks;
  final long outputTickNanos;
  final long outputDayTicks;

  CalendarRules(Term.Call call) {
    this(call, call.operands().getFirst().type());
  }

  CalendarRules(Term.Call call, Type input) {
    this.call = call;
    inputTickNanos = input.unit().toNanos(1);
    inputDayTicks = DAY_NANOS / inputTickNanos;
    outputTickNanos = call.type().isTemporal() ? call.type().unit().toNanos(1) : 1;
    outputDayTicks = DAY_NANOS / outputTickNanos;
  }

  /// The stored result for a stored value.
  ///
  /// @throws ArithmeticException on overflow
  long answer(long ticks) {
    return answer(ticks, 1);
  }

  /// As [#answer(long)], with the function's interval taken `count` times.
  long answer(long ticks, long count) {
    long day = Math.floorDiv(ticks, inputDayTicks);
    long answer = apply(day, (ticks - day * inputDayTicks) * inputTickNanos, count);
    return call.type().width() == 4 ? Math.toIntExact(answer) : answer;
  }

  private long apply(long day, long nanos, long count) {
    ScalarFunction function = call.function();
    if (function instanceof ScalarFunction.Extract extract) {
      return part(extract.part(), day, nanos);
    }
    if (function instanceof ScalarFunction.DateTrunc trunc) {
      return truncate(trunc.unit(), day, nanos);
    }
    if (function instanceof ScalarFunction.DateAdd add) {
      return shift(add.interval(), add.subtract() ? Math.negateExact(count) : count, day, nanos);
    }
    return bucket(((ScalarFunction.TimeBucket) function).width(), count, day, nanos);
  }

  /// So many months or days, which an interval holds in 32 bits.
  private static long times(int amount, long count) {
    return Math.toIntExact(Math.multiplyExact(count, amount));
  }

  private long join(long day, long nanos) {
    return Math.addExact(
        Math.multiplyExact(day, outputDayTicks), Math.floorDiv(nanos, outputTickNanos));
  }

  /// From 0 on Monday.
  private static int weekday(long day) {
    return Math.floorMod(day + 3, 7);
  }

  private static long dayOfYear(long day) {
    return day - CivilDate.epochDay(CivilDate.year(CivilDate.of(day)), 1, 1) + 1;
  }

  /// The year 1 starts period 1, and the year before it ends period -1.
  private static long period(long day, int years) {
    long year = CivilDate.year(CivilDate.of(day));
    return year > 0 ? (year - 1) / years + 1 : year / years - 1;
  }

  /// An ISO week belongs to the year of its Thursday.
  static long part(DatePart part, long day, long nanos) {
    return switch (part) {
      case MILLENNIUM -> period(day, 1000);
      case CENTURY -> period(day, 100);
      case DECADE -> CivilDate.year(CivilDate.of(day)) / 10;
      case YEAR -> CivilDate.year(CivilDate.of(day));
      case QUARTER -> (CivilDate.month(CivilDate.of(day)) + 2) / 3;
      case MONTH -> CivilDate.month(CivilDate.of(day));
      case WEEK -> (dayOfYear(day - weekday(day) + 3) + 6) / 7;
      case DAY -> CivilDate.day(CivilDate.of(day));
      case HOUR -> nanos / (3600 * SECOND_NANOS);
      case MINUTE -> nanos / (60 * SECOND_NANOS) % 60;
      case SECOND, MILLISECOND, MICROSECOND ->
          nanos % (60 * SECOND_NANOS) / 1000 / part.length().micros();
      case ISOYEAR -> CivilDate.year(CivilDate.of(day - weekday(day) + 3));
      case DAYOFWEEK -> (weekday(day) + 1) % 7;
      case ISODOW -> weekday(day) + 1;
      case DAYOFYEAR -> dayOfYear(day);
      case EPOCH -> epochBits(day, nanos);
    };
  }

  /// The seconds since 1970, as the bits of a double.
  static long epochBits(long day, long nanos) {
    return Double.doubleToRawLongBits(
        (double) day * FixedPoint.DAY + (double) nanos / SECOND_NANOS);
  }

  long truncate(DatePart part, long day, long nanos) {
    Interval unit = part.length();
    if (unit.months() > 12) {
      int years = unit.months() / 12;
      return join(CivilDate.epochDay(CivilDate.year(CivilDate.of(day)) / years * years, 1, 1), 0);
    }
    return unit.micros() > 0
        ? join(day, nanos - nanos % (1000 * unit.micros()))
        : bucket(unit, 1, day, nanos);
  }

  private long bucket(Interval width, long count, long day, long nanos) {
    if (width.months() > 0) {
      long months = CivilDate.months(CivilDate.of(day));
      return join(
          CivilDate.epochDay(
              months - Math.floorMod(months - BUCKET_MONTH, times(width.months(), count)), 1),
          0);
    }
    long span =
        Math.multiplyExact(
            count, Math.addExact(Math.multiplyExact(DAY_MICROS, width.days()), width.micros()));
    long micros = Math.addExact(Math.multiplyExact(day - BUCKET_DAY, DAY_MICROS), nanos / 1000);
    long start = Math.subtractExact(micros, Math.floorMod(micros, span));
    return join(
        BUCKET_DAY + Math.floorDiv(start, DAY_MICROS), 1000 * Math.floorMod(start, DAY_MICROS));
  }

  /// A day that its new month lacks becomes that month's last. A time wraps around midnight.
  private long shift(Interval by, long count, long day, long nanos) {
    long micros = Math.multiplyExact(count, by.micros());
    long time = nanos + 1000 * (micros % DAY_MICROS);
    if (call.type().kind() == DataType.Kind.TIME) {
      return join(0, Math.floorMod(time, DAY_NANOS));
    }
    long moved =
        by.months() == 0
            ? day
            : CivilDate.epochDay(
                CivilDate.months(CivilDate.of(day)) + times(by.months(), count),
                CivilDate.day(CivilDate.of(day)));
    return join(moved + times(by.days(), count) + micros / DAY_MICROS, time);
  }
}
