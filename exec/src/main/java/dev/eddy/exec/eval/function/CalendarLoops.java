package dev.eddy.exec.eval.function;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.memory.number.Divisor;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.ScalarFunction;
import org.jspecify.annotations.Nullable;

/// The bulk forms of [CalendarRules], for values within the window of [DayTables].
final class CalendarLoops {
  private static final long DAY_NANOS = CalendarRules.DAY_NANOS;
  private static final long DAY_MICROS = CalendarRules.DAY_MICROS;

  interface Loop {
    /// Returns the array that holds the results. Both may be overwritten.
    ///
    /// @param ticks counted from the window's start. One outside it gives any result
    long[] apply(long[] ticks, long[] spare, int count);
  }

  private CalendarLoops() {}

  /// Null for the few calls that have no bulk form. The call does not overflow within the window.
  static @Nullable Loop of(CalendarRules rules) {
    ScalarFunction function = rules.call.function();
    if (function instanceof ScalarFunction.Extract extract) {
      DatePart part = extract.part();
      return part == DatePart.EPOCH
          ? new Epoch(rules)
          : part.isOfTime() ? new TimePart(rules, part) : new DayPart(rules, part);
    }
    if (function instanceof ScalarFunction.DateAdd add) {
      return shift(rules, add.interval(), add.subtract() ? -1 : 1);
    }
    if (function instanceof ScalarFunction.DateTrunc trunc) {
      Interval unit = trunc.unit().length();
      return buckets(rules, unit, unit.months() > 12 ? 0 : CalendarRules.BUCKET_MONTH);
    }
    return buckets(
        rules, ((ScalarFunction.TimeBucket) function).width(), CalendarRules.BUCKET_MONTH);
  }

  private static @Nullable Loop buckets(CalendarRules rules, Interval width, long originMonth) {
    if (width.months() > 0) {
      long lead = Math.floorMod(DayTables.FIRST_MONTH - originMonth, (long) width.months());
      // The window's first bucket must start within the table of months.
      return (DayTables.months()[0] + lead) / width.months() * width.months() >= lead
          ? new MonthBuckets(rules, width.months(), lead)
          : null;
    }
    long micros = DAY_MICROS * width.days() + width.micros();
    return micros > 0 && micros < 1L << 62 ? new FixedBuckets(rules, micros) : null;
  }

  private static @Nullable Loop shift(CalendarRules rules, Interval by, long sign) {
    if (rules.call.type().kind() == Kind.TIME) {
      return new Clock(rules, Math.floorMod(sign * 1000 * (by.micros() % DAY_MICROS), DAY_NANOS));
    }
    long months = sign * by.months();
    char[] table = months == 0 ? null : DayTables.months();
    boolean inTable =
        table == null
            || (table[0] + months >= 0
                && table[DayTables.DAYS - 1] + months + 1 < DayTables.MONTHS);
    return inTable && rules.outputTickNanos <= Math.min(1000, rules.inputTickNanos)
        ? new Shift(rules, (int) months)
        : null;
  }

  /// Changes the unit of values that are not negative, rounding down. One unit divides the other.
  private static final class UnitChange {
    private final long factor;
    private final Divisor divisor;

    UnitChange(long fromNanos, long toNanos) {
      factor = Math.max(1, fromNanos / toNanos);
      divisor = new Divisor(Math.max(1, toNanos / fromNanos));
    }

    void apply(long[] values, int count) {
      if (divisor.value() > 1) {
        divisor.ofPositive(values, values, count);
      } else {
        LongLoops.multiplyAdd(values, count, factor, 0);
      }
    }
  }

  /// Replaces each value by the entry of its day.
  private static void lookUp(char[] table, Divisor day, long[] ticks, int count) {
    int mask = table.length - 1;
    if (day.value() == 1) {
      for (int i = 0; i < count; i++) {
        ticks[i] = table[(int) ticks[i] & mask];
      }
    } else {
      for (int i = 0; i < count; i++) {
        ticks[i] = table[(int) day.quotient(ticks[i]) & mask];
      }
    }
  }

  private static final class DayPart implements Loop {
    private final Divisor day;
    private final char[] table;

    DayPart(CalendarRules rules, DatePart part) {
      day = new Divisor(rules.inputDayTicks);
      table = DayTables.of(part);
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      lookUp(table, day, ticks, count);
      return ticks;
    }
  }

  private static final class TimePart implements Loop {
    private final UnitChange toUnits;

    /// The units after which the part starts again.
    private final Divisor period;

    TimePart(CalendarRules rules, DatePart part) {
      long micros = part.length().micros();
      toUnits = new UnitChange(rules.inputTickNanos, 1000 * micros);
      period =
          new Divisor(
              part == DatePart.HOUR ? 24 : part == DatePart.MINUTE ? 60 : 60_000_000 / micros);
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      LongLoops.multiplyAdd(ticks, count, toUnits.factor, 0);
      for (int i = 0; i < count; i++) {
        long units = toUnits.divisor.quotient(ticks[i]);
        ticks[i] = units - period.quotient(units) * period.value();
      }
      return ticks;
    }
  }

  private static final class Epoch implements Loop {
    private final Divisor day;
    private final long tickNanos;

    Epoch(CalendarRules rules) {
      day = new Divisor(rules.inputDayTicks);
      tickNanos = rules.inputTickNanos;
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      for (int i = 0; i < count; i++) {
        long days = day.quotient(ticks[i]);
        long nanos = (ticks[i] - days * day.value()) * tickNanos;
        ticks[i] = CalendarRules.epochBits(DayTables.FIRST_DAY + days, nanos);
      }
      return ticks;
    }
  }

  private static final class FixedBuckets implements Loop {
    private final UnitChange toMicros;
    private final Divisor width;

    /// How long before the window its first bucket starts, in microseconds.
    private final long lead;

    // A bucket's number times `step`, plus `start`, is its start in microseconds or a finer unit.
    private final long step;
    private final long start;

    /// Null unless the result's unit is coarser than that.
    private final @Nullable Divisor outputTick;

    FixedBuckets(CalendarRules rules, long micros) {
      toMicros = new UnitChange(rules.inputTickNanos, 1000);
      width = new Divisor(micros);
      lead = Math.floorMod((DayTables.FIRST_DAY - CalendarRules.BUCKET_DAY) * DAY_MICROS, micros);
      long factor = Math.max(1, 1000 / rules.outputTickNanos);
      step = micros * factor;
      start = (DayTables.FIRST_DAY * DAY_MICROS - lead) * factor;
      outputTick = rules.outputTickNanos > 1000 ? new Divisor(rules.outputTickNanos / 1000) : null;
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      toMicros.apply(ticks, count);
      for (int i = 0; i < count; i++) {
        ticks[i] = width.quotient(ticks[i] + lead) * step + start;
      }
      if (outputTick != null) {
        outputTick.floor(ticks, ticks, count);
      }
      return ticks;
    }
  }

  private static final class MonthBuckets implements Loop {
    private final char[] months = DayTables.months();
    private final Divisor day;
    private final Divisor width;

    /// The months by which month 0 of the tables lies within its bucket.
    private final long lead;

    private final long outputDayTicks;

    MonthBuckets(CalendarRules rules, int width, long lead) {
      day = new Divisor(rules.inputDayTicks);
      this.width = new Divisor(width);
      this.lead = lead;
      outputDayTicks = rules.outputDayTicks;
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      lookUp(months, day, ticks, count);
      if (width.value() > 1) {
        LongLoops.multiplyAdd(ticks, count, 1, lead);
        width.floor(ticks, ticks, count);
        LongLoops.multiplyAdd(ticks, count, width.value(), -lead);
      }
      int[] starts = DayTables.monthStarts();
      for (int i = 0; i < count; i++) {
        long first = DayTables.FIRST_DAY + starts[(int) ticks[i] & (starts.length - 1)];
        ticks[i] = first * outputDayTicks;
      }
      return ticks;
    }
  }

  /// Adds an interval to dates or timestamps, in a unit that loses nothing of either.
  private static final class Shift implements Loop {
    private final int months;
    private final char @Nullable [] monthOfDay;
    private final Divisor day;
    private final long factor;

    /// The result for the window's start, less what the months add to it.
    private final long start;

    Shift(CalendarRules rules, int months) {
      this.months = months;
      monthOfDay = months == 0 ? null : DayTables.months();
      day = new Divisor(rules.inputDayTicks);
      factor = rules.inputTickNanos / rules.outputTickNanos;
      long moved = monthOfDay == null ? 0 : DayTables.monthStarts()[monthOfDay[0] + months];
      start = rules.answer(DayTables.FIRST_DAY * day.value()) - moved * rules.outputDayTicks;
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      if (monthOfDay != null) {
        addMonths(monthOfDay, ticks, count);
      }
      LongLoops.multiplyAdd(ticks, count, factor, start);
      return ticks;
    }

    private void addMonths(char[] table, long[] ticks, int count) {
      int[] starts = DayTables.monthStarts();
      int mask = starts.length - 1;
      for (int i = 0; i < count; i++) {
        int from = (int) day.quotient(ticks[i]) & (table.length - 1);
        int month = table[from];
        int sameDay = starts[(month + months) & mask] + from - starts[month & mask];
        int to = Math.min(sameDay, starts[(month + months + 1) & mask] - 1);
        ticks[i] += (to - from) * day.value();
      }
    }
  }

  /// Adds to times, which wrap at midnight.
  private static final class Clock implements Loop {
    private final Divisor day;
    private final long tickNanos;
    private final long nanos;
    private final UnitChange toOutput;

    /// @param nanos less than a day, and not negative
    Clock(CalendarRules rules, long nanos) {
      day = new Divisor(DAY_NANOS);
      tickNanos = rules.inputTickNanos;
      this.nanos = nanos;
      toOutput = new UnitChange(1, rules.outputTickNanos);
    }

    @Override
    public long[] apply(long[] ticks, long[] spare, int count) {
      LongLoops.multiplyAdd(ticks, count, tickNanos, nanos);
      day.ofPositive(ticks, spare, count);
      LongLoops.remainders(ticks, DAY_NANOS, count, spare);
      toOutput.apply(spare, count);
      return spare;
    }
  }
}
