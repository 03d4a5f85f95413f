package dev.eddy.exec.eval.function;

import static dev.eddy.exec.eval.function.CalendarRules.DAY_MICROS;
import static dev.eddy.exec.eval.function.CalendarRules.SECOND_NANOS;

import dev.eddy.data.DataType;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.exec.eval.text.Setting;
import dev.eddy.exec.eval.text.Text;
import dev.eddy.exec.eval.text.TextOutput;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.text.TimeFormat;
import dev.eddy.memory.text.TimeFormatParser;
import dev.eddy.memory.time.CivilDate;
import dev.eddy.memory.time.ZoneOffsets;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TimeFunction;

/// The functions of dates and times that go row by row.
public final class TimeNodes {
  private TimeNodes() {}

  public static ExprNode of(Term.Call call, TimeFunction function, ExprNode[] operands) {
    return switch (function) {
      case DATE_DIFF, DATE_SUB -> new TimeDifference(call, operands);
      case DATE_TRUNC -> new Truncate(call, operands);
      case LAST_DAY -> new LastDay(call, operands);
      case MAKE_DATE, MAKE_TIME, MAKE_TIMESTAMP -> new Make(call, operands);
      case STRFTIME -> new Format(call, operands);
      case STRPTIME, TRY_STRPTIME -> new Parse(call, operands);
      case TIMEZONE -> new InZone(call, operands);
    };
  }

  static DatePart part(String name) {
    DatePart part = DatePart.named(name);
    if (part == null) {
      throw new BadQueryException(
          Sql.brief(Sql.text(name)) + " is not one of the date parts: " + DatePart.names());
    }
    return part;
  }

  /// A function that gives a stored integer, and may overflow.
  abstract static class Checked extends RowNode {
    Checked(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    /// @throws ArithmeticException on overflow
    abstract long answer(int row);

    @Override
    protected final void computeRow(int row, Vector result) {
      try {
        long answer = answer(row);
        store(call.type().width() == 4 ? Math.toIntExact(answer) : answer, result, row);
      } catch (ArithmeticException e) {
        throw RowErrors.overflow(call);
      }
    }
  }

  /// See [ScalarFunction.Relabel].
  public static final class Relabel extends Checked {
    public Relabel(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    long answer(int row) {
      return integer(0, row);
    }
  }

  /// A shift or a bucket whose interval is multiplied by an operand.
  public static final class Counted extends Checked {
    private final CalendarRules rules;

    public Counted(Term.Call call, ExprNode[] operands) {
      super(call, operands);
      rules = new CalendarRules(call);
    }

    @Override
    long answer(int row) {
      long count = integer(1, row);
      if (count <= 0 && call.function() instanceof ScalarFunction.TimeBucket) {
        throw RowErrors.invalid(call, "a bucket's width must be positive");
      }
      return rules.answer(integer(0, row), count);
    }
  }

  private static final class Truncate extends Checked {
    private final CalendarRules rules;
    private final Setting<DatePart> unit = new Setting<>(TimeNodes::part);
    private final Moment moment = new Moment();

    Truncate(Term.Call call, ExprNode[] operands) {
      super(call, operands);
      rules = new CalendarRules(call, call.operands().getLast().type());
    }

    @Override
    protected void start(Vector result, Workspace w) {
      unit.start();
    }

    @Override
    long answer(int row) {
      DatePart part = unit.get(arguments[0], row);
      if (!part.isUnit()) {
        throw RowErrors.invalid(call, part + " is not a length of time to round to");
      }
      moment.load(arguments[1], row);
      return rules.truncate(part, moment.day, moment.nanos);
    }
  }

  private static final class LastDay extends Checked {
    private final Moment moment = new Moment();

    LastDay(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    long answer(int row) {
      return CivilDate.epochDay(CivilDate.months(moment.load(arguments[0], row).date()), 31);
    }
  }

  private static final class Make extends Checked {
    Make(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    long answer(int row) {
      return switch ((TimeFunction) call.function()) {
        case MAKE_DATE -> epochDay(row);
        case MAKE_TIME -> micros(0, row);
        default -> Math.addExact(Math.multiplyExact(epochDay(row), DAY_MICROS), micros(3, row));
      };
    }

    private long epochDay(int row) {
      int year = Math.toIntExact(integer(0, row));
      long month = integer(1, row);
      long day = integer(2, row);
      if (!CivilDate.exists(year, month, day)) {
        throw RowErrors.invalid(call, "there is no date " + year + "-" + month + "-" + day);
      }
      return CivilDate.epochDay(year, (int) month, (int) day);
    }

    /// The time of day of three operands. It may be 24:00:00, and a minute may have a 60th second.
    private long micros(int first, int row) {
      long hour = integer(first, row);
      long minute = integer(first + 1, row);
      double second = real(first + 2, row);
      long micros = (hour * 60 + minute) * 60_000_000 + Math.round(second * 1e6);
      if (hour < 0
          || hour > 24
          || minute < 0
          || minute > 59
          || !(second >= 0 && second < 61)
          || micros > DAY_MICROS) {
        throw RowErrors.invalid(call, "there is no time " + hour + ":" + minute + ":" + second);
      }
      return micros;
    }
  }

  private static final class InZone extends Checked {
    private final Setting<ZoneOffsets> zone = new Setting<>(ZoneOffsets::named);
    private final Moment moment = new Moment();
    private final boolean fromLocal;
    private final long tickNanos;

    InZone(Term.Call call, ExprNode[] operands) {
      super(call, operands);
      fromLocal = call.type().zone() != null;
      tickNanos = call.type().unit().toNanos(1);
    }

    @Override
    protected void start(Vector result, Workspace w) {
      zone.start();
    }

    @Override
    long answer(int row) {
      ZoneOffsets offsets = zone.get(arguments[0], row);
      moment.load(arguments[1], row);
      long second =
          Math.multiplyExact(moment.day, CivilDate.DAY_SECONDS) + moment.nanos / SECOND_NANOS;
      long moved =
          Math.addExact(
              second, fromLocal ? -offsets.atLocalTime(second) : offsets.atInstant(second));
      return Math.addExact(
          Math.multiplyExact(moved, SECOND_NANOS / tickNanos),
          moment.nanos % SECOND_NANOS / tickNanos);
    }
  }

  private static final class Format extends RowNode {
    private final Setting<TimeFormat> format = new Setting<>(TimeFormat::new);
    private final Moment moment = new Moment();
    private final TextBuffer text = new TextBuffer();
    private final TextOutput out = new TextOutput();
    private final boolean zoned;

    Format(Term.Call call, ExprNode[] operands) {
      super(call, operands);
      Type type = call.operands().getFirst().type();
      zoned = type.kind() == DataType.Kind.TIMESTAMP && type.zone() != null;
    }

    @Override
    protected void start(Vector result, Workspace w) {
      format.start();
      out.start(result, w.scratch());
    }

    @Override
    protected void computeRow(int row, Vector result) {
      moment.load(arguments[0], row);
      format.get(arguments[1], row).print(moment.day, moment.nanos, zoned, text.clear());
      out.add(text);
      out.endRow(row);
    }
  }

  private static final class Parse extends RowNode {
    private final Setting<TimeFormat> format =
        new Setting<>(written -> TimeFormatParser.check(new TimeFormat(written)));
    private final TimeFormatParser parser = new TimeFormatParser();
    private final Text text = new Text();
    private final long tickNanos;

    Parse(Term.Call call, ExprNode[] operands) {
      super(call, operands);
      tickNanos = call.type().unit().toNanos(1);
    }

    @Override
    protected void start(Vector result, Workspace w) {
      format.start();
    }

    @Override
    protected void computeRow(int row, Vector result) {
      long secondTicks = SECOND_NANOS / tickNanos;
      text.wrap(arguments[0], row);
      if (parser.read(format.get(arguments[1], row), text.bytes(), text.start(), text.end())
          && Math.abs(parser.seconds()) < Long.MAX_VALUE / secondTicks) {
        store(parser.seconds() * secondTicks + parser.nanos() / tickNanos, result, row);
      } else if (call.function() == TimeFunction.TRY_STRPTIME) {
        setNull(row);
      } else {
        throw new BadQueryException(
            "cannot read "
                + Sql.brief(Sql.text(text.toString()))
                + " as a timestamp in "
                + Sql.brief(call)
                + ". try_strptime gives null for such values");
      }
    }
  }
}
