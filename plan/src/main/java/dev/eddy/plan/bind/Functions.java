package dev.eddy.plan.bind;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.Syntax.Form;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/// Checks the arguments of each [Builtin], and gives its result DuckDB's type.
final class Functions {
  private static final Type TIMESTAMP = Type.timestamp(TimeUnit.MICROSECONDS, null);

  private final Coercion coercion;
  private final Operations operations;
  private final Function<Syntax, Term> binder;

  Functions(Coercion coercion, Operations operations, Function<Syntax, Term> binder) {
    this.coercion = coercion;
    this.operations = operations;
    this.binder = binder;
  }

  Term call(String lowerCaseName, Syntax node) {
    return switch (lowerCaseName) {
      case "date_trunc", "datetrunc" -> truncate(node);
      case "date_part", "datepart" -> part(partName(node), argument(node, 1, 2), node);
      case "time_bucket" -> bucket(node);
      case "length", "len", "array_length" -> length(argument(node, 0, 1), node);
      case "lower" -> call(Builtin.LOWER, "", Type.UTF8, text(node, 0, 1));
      case "upper" -> call(Builtin.UPPER, "", Type.UTF8, text(node, 0, 1));
      case "starts_with" -> startsWith(text(node, 0, 2), text(node, 1, 2), node);
      case "abs" -> abs(number(argument(node, 0, 1), node));
      case "round" -> round(node);
      case "list_contains", "array_contains" -> contains(node);
      default -> {
        DatePart part = DatePart.named(lowerCaseName);
        if (part == null || !part.toString().equals(lowerCaseName)) {
          throw node.error(
              "unknown function "
                  + node.detail()
                  + ". The functions are abs, coalesce, date_part, date_trunc, length, list_contains,"
                  + " lower, round, row_index, starts_with, time_bucket, upper, and date parts such as year."
                  + " The aggregates are avg, count, first, last, max, min and sum");
        }
        yield part(part, argument(node, 0, 1), node);
      }
    };
  }

  private static Term call(Builtin function, Object option, Type type, Term... operands) {
    boolean nullable = Arrays.stream(operands).anyMatch(operand -> operand.type().isNullable());
    return new Term.Call(function, option, List.of(operands), type.withNullability(nullable));
  }

  private static Syntax written(Syntax call, int index, int count) {
    if (call.operands().size() != count) {
      throw call.error(call.detail() + " takes " + (count == 1 ? "one argument" : "two arguments"));
    }
    return call.operand(index);
  }

  private Term argument(Syntax call, int index, int count) {
    return binder.apply(written(call, index, count));
  }

  private static BadQueryException needs(String what, Term got, Syntax at) {
    return at.error(
        "type mismatch: " + at.detail() + " needs " + what + ", but got " + Coercion.describe(got));
  }

  private Term text(Syntax call, int index, int count) {
    return coercion.require(argument(call, index, count), Type.UTF8, (String) call.detail(), call);
  }

  private static Term number(Term value, Syntax at) {
    return switch (Family.of(Coercion.typed(value, at).type())) {
      case NULL -> Coercion.cast(value, Type.I64);
      case NUMBER -> value;
      default -> throw needs("a number", value, at);
    };
  }

  private static Term temporal(Term value, boolean timeWillDo, Syntax at) {
    Family family = Family.of(Coercion.typed(value, at).type());
    if (family != Family.NULL
        && family != Family.INSTANT
        && !(timeWillDo && family == Family.TIME)) {
      throw needs(
          timeWillDo ? "a date, a time or a timestamp" : "a date or a timestamp", value, at);
    }
    return family == Family.NULL ? Coercion.cast(value, TIMESTAMP) : value;
  }

  /// Microseconds, in the zone of `type` if it has one.
  private static Type timestampFor(Type type) {
    return type.kind() == Kind.TIMESTAMP
        ? Type.timestamp(TimeUnit.MICROSECONDS, type.zone())
        : TIMESTAMP;
  }

  private static DatePart partName(Syntax call) {
    Syntax node = written(call, 0, 2);
    DatePart part =
        node.detail() instanceof Term.Literal(Type _, String name) ? DatePart.named(name) : null;
    if (part == null) {
      throw node.error(
          "expected the name of a date part in 'single quotes': "
              + Sql.join(List.of(DatePart.values()), ", ", DatePart::toString));
    }
    return part;
  }

  private Term truncate(Syntax node) {
    DatePart part = partName(node);
    if (!part.isUnit()) {
      throw node.operand(0).error(part + " is not a length of time to round to");
    }
    Term value = temporal(argument(node, 1, 2), false, node);
    return call(Builtin.DATE_TRUNC, part, timestampFor(value.type()), value);
  }

  private static Term part(DatePart part, Term value, Syntax at) {
    return call(
        Builtin.DATE_PART,
        part,
        part == DatePart.EPOCH ? Type.F64 : Type.I64,
        temporal(value, part.isOfTime(), at));
  }

  private Term bucket(Syntax node) {
    Syntax first = written(node, 0, 2);
    if (!(first.detail() instanceof Interval width)) {
      throw first.error("expected the width of a bucket, such as INTERVAL '5 minutes'");
    }
    if (width.equals(Interval.ZERO)
        || width.months() < 0
        || width.days() < 0
        || width.micros() < 0
        || (width.months() > 0 && (width.days() > 0 || width.micros() > 0))) {
      throw first.error(
          "a bucket's width must be positive, and cannot mix months with shorter units");
    }
    Term value = temporal(argument(node, 1, 2), false, node);
    return call(
        Builtin.TIME_BUCKET,
        width,
        value.type().kind() == Kind.DATE ? Type.DATE : timestampFor(value.type()),
        value);
  }

  /// Arithmetic of which one side is an interval.
  Term shift(Syntax node) {
    int side = node.operand(1).form() == Form.INTERVAL ? 1 : 0;
    boolean adds = node.detail() == Operator.ADD;
    if (!adds && (node.detail() != Operator.SUBTRACT || side == 0)) {
      throw node.error("an interval can only be added or taken away");
    }
    Term value = temporal(binder.apply(node.operand(1 - side)), true, node);
    Type type = value.type();
    Type result =
        type.unit() == TimeUnit.NANOSECONDS
            ? type
            : type.kind() == Kind.TIME ? Type.time(TimeUnit.MICROSECONDS) : timestampFor(type);
    return call(
        adds ? Builtin.DATE_ADD : Builtin.DATE_SUBTRACT,
        node.operand(side).detail(),
        result,
        value);
  }

  private static boolean isList(Type type) {
    return type.kind() == Kind.LIST || type.kind() == Kind.FIXED_SIZE_LIST;
  }

  private Term length(Term value, Syntax at) {
    return call(
        Builtin.LENGTH,
        "",
        Type.I64,
        isList(value.type())
            ? value
            : coercion.require(value, Type.UTF8, (String) at.detail(), at));
  }

  /// With a literal prefix it becomes a LIKE, which prunes zones and runs on encoded bytes.
  private Term startsWith(Term text, Term prefix, Syntax at) {
    return prefix instanceof Term.Literal(Type _, String written)
        ? operations.like(
            text,
            Literals.of(written.replaceAll("[%_!]", "!$0") + "%"),
            new Matching(false, '!'),
            at)
        : call(Builtin.STARTS_WITH, "", Type.BOOL, text, prefix);
  }

  private static Term abs(Term value) {
    return value.type().isUnsigned() ? value : call(Builtin.ABS, "", value.type(), value);
  }

  private Term round(Syntax node) {
    int count = node.operands().size() <= 1 ? 1 : 2;
    Term value = number(argument(node, 0, count), node);
    int digits = count == 1 ? 0 : digits(node.operand(1));
    Type type = value.type();
    if (type.kind() == Kind.DECIMAL && digits < type.scale()) {
      return call(
          Builtin.ROUND,
          digits,
          Type.decimal(type.precision(), Math.min(type.scale(), Math.max(digits, 0))),
          value);
    }
    return type.isFloat() || (type.isInteger() && digits < 0)
        ? call(Builtin.ROUND, digits, type, value)
        : value;
  }

  private static int digits(Syntax node) {
    if (node.detail() instanceof Term.Literal(Type type, BigDecimal value)
        && type.isInteger()
        && Math.abs(value.doubleValue()) <= 100) {
      return value.intValue();
    }
    throw node.error("the digits to round to must be written as an integer from -100 to 100");
  }

  private Term contains(Syntax node) {
    Term list = argument(node, 0, 2);
    if (!isList(list.type())) {
      throw needs("a list", list, node);
    }
    Term wanted =
        coercion.parameter(
            argument(node, 1, 2), list.type().element(), "in " + node.detail(), node);
    Term equality =
        operations.compare(
            Comparison.EQ,
            Builtin.element(list.type()),
            Terms.isConstant(wanted) ? wanted : Builtin.wanted(wanted.type()),
            node);
    return call(Builtin.LIST_CONTAINS, equality, Type.BOOL, list, wanted);
  }
}
