package dev.eddy.exec.eval.function;

import static dev.eddy.exec.eval.function.CalendarRules.DAY_MICROS;

import dev.eddy.data.DataType;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.text.Setting;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TimeFunction;

/// `date_diff`, which counts the boundaries between two times, and `date_sub`, which counts the
/// whole units.
final class TimeDifference extends TimeNodes.Checked {
  private final Setting<DatePart> unit = new Setting<>(TimeNodes::part);
  private final Moment start = new Moment();
  private final Moment end = new Moment();

  TimeDifference(Term.Call call, ExprNode[] operands) {
    super(call, operands);
  }

  @Override
  protected void start(Vector result, Workspace w) {
    unit.start();
  }

  @Override
  long answer(int row) {
    DatePart part = unit.get(arguments[0], row);
    if (!part.isOfTime() && arguments[1].type().kind() == DataType.Kind.TIME) {
      throw RowErrors.invalid(call, "a time has no " + part);
    }
    start.load(arguments[1], row);
    end.load(arguments[2], row);
    Interval length =
        switch (part) {
          case ISOYEAR -> DatePart.YEAR.length();
          case DAYOFWEEK, ISODOW, DAYOFYEAR -> DatePart.DAY.length();
          case EPOCH -> DatePart.SECOND.length();
          default -> part.length();
        };
    if (call.function() == TimeFunction.DATE_DIFF) {
      return boundaries(part, length);
    }
    return start.isAfter(end) ? -wholeUnits(length, end, start) : wholeUnits(length, start, end);
  }

  /// As in DuckDB, weeks are whole sevens of days, and a century starts with a year that ends in
  /// 00.
  private long boundaries(DatePart part, Interval length) {
    if (length.micros() > 0) {
      long nanos = 1000 * length.micros();
      return Math.addExact(
          Math.multiplyExact(end.day - start.day, DAY_MICROS / length.micros()),
          end.nanos / nanos - start.nanos / nanos);
    }
    if (length.days() > 0) {
      return (end.day - start.day) / length.days();
    }
    if (length.months() < 12) {
      return Math.floorDiv(CivilDate.months(end.date()), length.months())
          - Math.floorDiv(CivilDate.months(start.date()), length.months());
    }
    DatePart year = part == DatePart.ISOYEAR ? part : DatePart.YEAR;
    int years = length.months() / 12;
    return CalendarRules.part(year, end.day, 0) / years
        - CalendarRules.part(year, start.day, 0) / years;
  }

  private static long wholeUnits(Interval length, Moment first, Moment last) {
    if (length.months() == 0) {
      long micros =
          Math.addExact(
              Math.multiplyExact(last.day - first.day, DAY_MICROS),
              (last.nanos - first.nanos) / 1000);
      return micros / (length.days() * DAY_MICROS + length.micros());
    }
    // The last month is whole once it reaches the first's day, or its own last day if that is
    // sooner.
    long lastMonth = CivilDate.months(last.date());
    long due = CivilDate.epochDay(lastMonth, CivilDate.day(first.date()));
    boolean whole = last.day > due || (last.day == due && last.nanos >= first.nanos);
    return (lastMonth - CivilDate.months(first.date()) - (whole ? 0 : 1)) / length.months();
  }
}
