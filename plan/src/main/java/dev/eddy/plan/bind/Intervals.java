package dev.eddy.plan.bind;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.Operand.Length;
import dev.eddy.plan.bind.Operand.Value;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TimeFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Binds arithmetic and comparisons, whose sides may be intervals.
final class Intervals {
  private static final Interval MICROSECOND = DatePart.MICROSECOND.length();

  private final Coercion coercion;
  private final Operations operations;
  private final Function<Syntax, Term> binder;

  Intervals(Coercion coercion, Operations operations, Function<Syntax, Term> binder) {
    this.coercion = coercion;
    this.operations = operations;
    this.binder = binder;
  }

  /// The term of an operand that must not be an interval.
  static Term value(Operand operand, Syntax at) {
    if (operand instanceof Value value) {
      return value.term();
    }
    throw misplaced(at);
  }

  static BadQueryException misplaced(Syntax interval) {
    return interval.error(
        interval instanceof Syntax.Arithmetic math && math.operator() == Operator.SUBTRACT
            ? "a difference of timestamps is an interval, which cannot stand here. Write"
                + " epoch(a - b) for its seconds, or date_diff('day', b, a)"
            : "an interval can only be added to a date or a time, be compared with another, or be"
                + " the width of a time_bucket");
  }

  /// The unit of a call such as `to_days(n)`, which is what `INTERVAL (n) DAY` means; else null.
  static @Nullable DatePart unitOf(Syntax.Call call) {
    String name = call.name().toLowerCase(Locale.ROOT);
    DatePart unit = name.startsWith("to_") ? DatePart.named(name.substring(3)) : null;
    boolean plural = name.endsWith("s") || name.equals("to_millennia");
    return unit != null && unit.isUnit() && plural ? unit : null;
  }

  Operand operand(Syntax node) {
    if (node instanceof Syntax.Arithmetic math) {
      return arithmetic(math, operand(math.left()), operand(math.right()));
    }
    if (node instanceof Syntax.IntervalLiteral literal) {
      return new Length(literal.interval(), null, false);
    }
    DatePart unit = node instanceof Syntax.Call call ? unitOf(call) : null;
    return unit != null ? counted(unit, (Syntax.Call) node) : new Value(binder.apply(node));
  }

  /// Seconds and milliseconds keep a fraction. Other units drop it.
  private Length counted(DatePart unit, Syntax.Call node) {
    List<Operand> operands = new ArrayList<>();
    for (Syntax argument : node.arguments()) {
      operands.add(operand(argument));
    }
    Arguments call = new Arguments(node, operands, coercion, operations);
    call.checkCount(1, 1);
    boolean fractional = unit == DatePart.SECOND || unit == DatePart.MILLISECOND;
    Term count = call.number(0, fractional ? Type.F64 : Type.I64);
    if (count.type().isInteger()) {
      return new Length(unit.length(), Coercion.cast(count, Type.I64), false);
    }
    Term real = Coercion.cast(count, Type.F64);
    Term whole =
        fractional
            ? operations.arithmetic(
                Operator.MULTIPLY, real, Literals.of(unit.length().micros()), node)
            : Arguments.call(Builtin.TRUNC, Type.F64, real);
    return new Length(
        fractional ? MICROSECOND : unit.length(), Coercion.cast(whole, Type.I64), false);
  }

  private Operand arithmetic(Syntax.Arithmetic node, Operand left, Operand right) {
    Operator operator = node.operator();
    if (left instanceof Value(Term a) && right instanceof Value(Term b)) {
      Length difference = operator == Operator.SUBTRACT ? difference(a, b, node) : null;
      return difference != null
          ? difference
          : new Value(operations.arithmetic(operator, a, b, node));
    }
    Length length = (Length) (right instanceof Length ? right : left);
    if ((right instanceof Length ? left : right) instanceof Value(Term other)) {
      boolean subtract = operator == Operator.SUBTRACT && right instanceof Length;
      if (subtract || operator == Operator.ADD) {
        Term typed = coercion.parameter(other, TimeFunctions.TIMESTAMP, "beside an interval", node);
        return new Value(
            TimeFunctions.shift(
                TimeFunctions.temporal(typed, true, operator.toString(), node), length, subtract));
      }
      if (operator == Operator.MULTIPLY
          && (other.type().isInteger() || Coercion.isUntyped(other))) {
        return multiple(length, other, node);
      }
    }
    throw node.error(
        "an interval can only be added or taken away from a date or a time, or be multiplied by an integer");
  }

  private Length multiple(Length length, Term factor, Syntax at) {
    Term times =
        Coercion.cast(coercion.parameter(factor, Type.I64, "beside an interval", at), Type.I64);
    Term count = length.count();
    return new Length(
        length.unit(),
        count == null ? times : operations.arithmetic(Operator.MULTIPLY, count, times, at),
        false);
  }

  /// Null unless one side is a timestamp, and the other a date or a timestamp.
  private @Nullable Length difference(Term left, Term right, Syntax at) {
    Term stamp = left.type().kind() == Kind.TIMESTAMP ? left : right;
    if (stamp.type().kind() != Kind.TIMESTAMP) {
      return null;
    }
    Type type = TimeFunctions.timestampFor(stamp.type());
    Term end = coercion.adapt(left, type, stamp, at);
    Term start = coercion.adapt(right, type, stamp, at);
    if (Family.of(end.type()) != Family.INSTANT || Family.of(start.type()) != Family.INSTANT) {
      return null;
    }
    Term unit = Literals.of(DatePart.MICROSECOND.toString());
    return new Length(
        MICROSECOND, TimeFunctions.between(TimeFunction.DATE_DIFF, unit, start, end), true);
  }

  Term compare(Syntax.Compare node, Operand left, Operand right) {
    if (left instanceof Value(Term a) && right instanceof Value(Term b)) {
      return operations.compare(node.comparison(), a, b, node);
    }
    return operations.compare(
        node.comparison(),
        micros(left, node.left(), node.right()),
        micros(right, node.right(), node.left()),
        node);
  }

  /// The microseconds of one side of a comparison of intervals, in which a month has 30 days.
  private Term micros(Operand side, Syntax at, Syntax otherSide) {
    if (side instanceof Length(Interval unit, Term count, boolean _)) {
      Term each = Literals.integer(unit.nominalMicros());
      return count == null
          ? each
          : unit.equals(MICROSECOND)
              ? count
              : operations.arithmetic(Operator.MULTIPLY, count, each, at);
    }
    Term value = value(side, at);
    if (Coercion.isUntyped(value)) {
      throw at.error("a parameter cannot be an interval. Give it a unit, as in INTERVAL ? SECOND");
    }
    if (!(value instanceof Term.Literal literal)
        || (literal.value() != null && literal.text() == null)) {
      throw misplaced(otherSide);
    }
    String text = literal.text();
    try {
      return text == null ? literal : Literals.integer(Interval.parse(text).nominalMicros());
    } catch (BadQueryException e) {
      throw at.error(String.valueOf(e.getMessage()));
    }
  }
}
