package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;
import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/// Checks the arguments of each [ScalarFunction], and gives its result DuckDB's type.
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

  Term call(String lowerCaseName, Syntax.Call node) {
    return switch (lowerCaseName) {
      case "date_trunc", "datetrunc" -> truncate(node);
      case "date_part", "datepart" -> part(partName(node), argument(node, 1, 2), node);
      case "time_bucket" -> bucket(node);
      case "length", "len", "array_length" -> length(argument(node, 0, 1), node);
      case "lower" -> call(Builtin.LOWER, Type.UTF8, text(node, 0, 1));
      case "upper" -> call(Builtin.UPPER, Type.UTF8, text(node, 0, 1));
      case "starts_with" -> startsWith(text(node, 0, 2), text(node, 1, 2), node);
      case "abs" -> abs(number(argument(node, 0, 1), node));
      case "round" -> round(node);
      case "list_contains", "array_contains" -> contains(node);
      case "is not distinct from" -> notDistinct(argument(node, 0, 2), argument(node, 1, 2), node);
      case "struct_extract" -> field(node);
      default -> {
        DatePart part = DatePart.named(lowerCaseName);
        if (part == null || !part.toString().equals(lowerCaseName)) {
          throw unknown(node);
        }
        yield part(part, argument(node, 0, 1), node);
      }
    };
  }

  private static BadQueryException unknown(Syntax.Call node) {
    return node.error(
        "unknown function "
            + node.name()
            + ". The functions are abs, coalesce, date_part, date_trunc, length, list_contains,"
            + " lower, round, row_index, starts_with, time_bucket, upper, and date parts such as year."
            + " The aggregates are avg, count, first, last, max, min and sum");
  }

  private static Term call(ScalarFunction function, Type type, Term... operands) {
    boolean nullable = false;
    for (Term operand : operands) {
      nullable |= operand.type().isNullable();
    }
    return new Term.Call(function, List.of(operands), type.withNullability(nullable));
  }

  private static Syntax written(Syntax.Call call, int index, int count) {
    if (call.arguments().size() != count) {
      throw call.error(call.name() + " takes " + (count == 1 ? "one argument" : "two arguments"));
    }
    return call.arguments().get(index);
  }

  private Term argument(Syntax.Call call, int index, int count) {
    return binder.apply(written(call, index, count));
  }

  private static BadQueryException needs(String function, String what, Term got, Syntax at) {
    return at.error(
        "type mismatch: " + function + " needs " + what + ", but got " + Coercion.describe(got));
  }

  private Term text(Syntax.Call call, int index, int count) {
    return coercion.require(argument(call, index, count), Type.UTF8, call.name(), call);
  }

  private static Term number(Term value, Syntax.Call at) {
    return switch (Family.of(Coercion.typed(value, at).type())) {
      case NULL -> Coercion.cast(value, Type.I64);
      case NUMBER -> value;
      default -> throw needs(at.name(), "a number", value, at);
    };
  }

  private static Term temporal(Term value, boolean timeWillDo, String function, Syntax at) {
    Family family = Family.of(Coercion.typed(value, at).type());
    if (family != Family.NULL
        && family != Family.INSTANT
        && !(timeWillDo && family == Family.TIME)) {
      throw needs(
          function,
          timeWillDo ? "a date, a time or a timestamp" : "a date or a timestamp",
          value,
          at);
    }
    return family == Family.NULL ? Coercion.cast(value, TIMESTAMP) : value;
  }

  /// Microseconds, in the zone of `type` if it has one.
  private static Type timestampFor(Type type) {
    return type.kind() == Kind.TIMESTAMP
        ? Type.timestamp(TimeUnit.MICROSECONDS, type.zone())
        : TIMESTAMP;
  }

  private static DatePart partName(Syntax.Call call) {
    Syntax node = written(call, 0, 2);
    String name = node instanceof Syntax.Literal literal ? literal.term().text() : null;
    DatePart part = name == null ? null : DatePart.named(name);
    if (part == null) {
      throw node.error(
          "expected the name of a date part in 'single quotes': "
              + Sql.join(List.of(DatePart.values()), ", ", DatePart::toString));
    }
    return part;
  }

  private Term truncate(Syntax.Call node) {
    DatePart part = partName(node);
    if (!part.isUnit()) {
      throw node.arguments().get(0).error(part + " is not a length of time to round to");
    }
    Term value = temporal(argument(node, 1, 2), false, node.name(), node);
    return call(new ScalarFunction.DateTrunc(part), timestampFor(value.type()), value);
  }

  private static Term part(DatePart part, Term value, Syntax.Call at) {
    return call(
        new ScalarFunction.Extract(part),
        part == DatePart.EPOCH ? Type.F64 : Type.I64,
        temporal(value, part.isOfTime(), at.name(), at));
  }

  private Term bucket(Syntax.Call node) {
    Syntax first = written(node, 0, 2);
    if (!(first instanceof Syntax.IntervalLiteral literal)) {
      throw first.error("expected the width of a bucket, such as INTERVAL '5 minutes'");
    }
    Interval width = literal.interval();
    if (width.equals(Interval.ZERO)
        || width.months() < 0
        || width.days() < 0
        || width.micros() < 0
        || (width.months() > 0 && (width.days() > 0 || width.micros() > 0))) {
      throw first.error(
          "a bucket's width must be positive, and cannot mix months with shorter units");
    }
    Term value = temporal(argument(node, 1, 2), false, node.name(), node);
    return call(
        new ScalarFunction.TimeBucket(width),
        value.type().kind() == Kind.DATE ? Type.DATE : timestampFor(value.type()),
        value);
  }

  /// Arithmetic of which one side is an interval.
  Term shift(Syntax.Arithmetic node, Interval interval, Syntax other) {
    boolean subtract =
        node.operator() == Operator.SUBTRACT && node.right() instanceof Syntax.IntervalLiteral;
    if (!subtract && node.operator() != Operator.ADD) {
      throw node.error("an interval can only be added or taken away");
    }
    Term value = temporal(binder.apply(other), true, node.operator().toString(), node);
    Type type = value.type();
    Type result =
        type.unit() == TimeUnit.NANOSECONDS
            ? type
            : type.kind() == Kind.TIME ? Type.time(TimeUnit.MICROSECONDS) : timestampFor(type);
    return call(new ScalarFunction.DateAdd(interval, subtract), result, value);
  }

  private static boolean isList(Type type) {
    return type.kind() == Kind.LIST || type.kind() == Kind.FIXED_SIZE_LIST;
  }

  private Term length(Term value, Syntax.Call at) {
    return call(
        Builtin.LENGTH,
        Type.I64,
        isList(value.type()) ? value : coercion.require(value, Type.UTF8, at.name(), at));
  }

  /// With a literal prefix it becomes a LIKE, which prunes zones and runs on encoded bytes.
  private Term startsWith(Term text, Term prefix, Syntax.Call at) {
    return prefix instanceof Term.Literal(Type _, LiteralValue.Text(String written))
        ? operations.like(
            text,
            Literals.of(written.replaceAll("[%_!]", "!$0") + "%"),
            new Matching(false, '!'),
            at)
        : call(Builtin.STARTS_WITH, Type.BOOL, text, prefix);
  }

  private static Term abs(Term value) {
    return value.type().isUnsigned() ? value : call(Builtin.ABS, value.type(), value);
  }

  private Term round(Syntax.Call node) {
    int count = node.arguments().size() <= 1 ? 1 : 2;
    Term value = number(argument(node, 0, count), node);
    int digits = count == 1 ? 0 : digits(node.arguments().get(1));
    Type type = value.type();
    if (type.kind() == Kind.DECIMAL && digits < type.scale()) {
      return call(
          new ScalarFunction.Round(digits),
          Type.decimal(type.precision(), Math.min(type.scale(), Math.max(digits, 0))),
          value);
    }
    return type.isFloat() || (type.isInteger() && digits < 0)
        ? call(new ScalarFunction.Round(digits), type, value)
        : value;
  }

  private static int digits(Syntax node) {
    Long digits = node.integerLiteral();
    if (digits != null && digits >= -100 && digits <= 100) {
      return digits.intValue();
    }
    throw node.error("the digits to round to must be written as an integer from -100 to 100");
  }

  private Term contains(Syntax.Call node) {
    Term list = argument(node, 0, 2);
    if (!isList(list.type())) {
      throw needs(node.name(), "a list", list, node);
    }
    Term wanted =
        coercion.parameter(argument(node, 1, 2), list.type().element(), "in " + node.name(), node);
    Term equality =
        operations.compare(
            Comparison.EQ,
            Builtin.element(list.type()),
            Terms.isConstant(wanted) ? wanted : Builtin.wanted(wanted.type()),
            node);
    return call(new ScalarFunction.ListContains(equality), Type.BOOL, list, wanted);
  }

  private Term notDistinct(Term left, Term right, Syntax at) {
    List<Term> sides = coercion.unify(List.of(left, right), "IS DISTINCT FROM", at);
    Coercion.comparable(sides.getFirst(), "IS DISTINCT FROM", at);
    return new Term.Call(new ScalarFunction.NotDistinct(), sides, Type.BOOL);
  }

  private Term field(Syntax.Call node) {
    if (written(node, 1, 2) instanceof Syntax.Literal name && name.term().text() != null) {
      return Names.field(argument(node, 0, 2), requireNonNull(name.term().text()), node);
    }
    throw node.error("a field's name must be written in 'single quotes'");
  }
}
