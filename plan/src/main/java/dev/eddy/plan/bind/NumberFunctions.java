package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.Arguments.call;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.BitFunction;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.MathFunction;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// Binds the functions of numbers, and gives their results DuckDB's types.
final class NumberFunctions {
  private NumberFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(1, 1, in -> abs(in.number(0, Type.I64)), "abs");
    table.add(1, 2, NumberFunctions::round, "round");
    table.add(1, 1, in -> whole(Builtin.CEIL, in.number(0, Type.F64)), "ceil", "ceiling");
    table.add(1, 1, in -> whole(Builtin.FLOOR, in.number(0, Type.F64)), "floor");
    table.add(1, 1, in -> whole(Builtin.TRUNC, exactIfNull(in)), "trunc");
    table.add(1, 1, in -> call(Builtin.SIGN, Type.I8, in.number(0, Type.F64)), "sign");
    table.add(
        2,
        2,
        in -> in.operations.arithmetic(Operator.REMAINDER, in.value(0), in.value(1), in.node),
        "mod");
    table.add(0, 0, _ -> new Term.Cast(Literals.of(Math.PI), Type.F64, false), "pi");
    table.add(1, 2, in -> math(in.count() == 1 ? MathFunction.LOG10 : MathFunction.LOG, in), "log");
    table.add(2, 2, in -> math(MathFunction.POW, in), "power");
    for (MathFunction function : MathFunction.values()) {
      int count = function.isBinary() ? 2 : 1;
      if (function != MathFunction.LOG) {
        table.add(count, count, in -> math(function, in), function.sqlName());
      }
    }
    for (BitFunction function : BitFunction.values()) {
      int count = function.isBinary() ? 2 : 1;
      table.add(count, count, in -> bits(function, in), function.sqlName());
    }
  }

  private static Term exactIfNull(Arguments in) {
    return in.number(0, Coercion.isUntyped(in.value(0)) ? Type.F64 : Type.I64);
  }

  private static Term abs(Term value) {
    return value.type().isUnsigned() ? value : call(Builtin.ABS, value.type(), value);
  }

  private static Term round(Arguments in) {
    Term value = exactIfNull(in);
    if (in.count() == 2
        && in.written(1).integerLiteral() == null
        && value.type().kind() != Kind.DECIMAL) {
      return call(Builtin.ROUND, value.type(), value, in.integer(1));
    }
    int digits = in.count() == 1 ? 0 : digits(in.written(1));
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
    if (digits != null
        && digits >= -ScalarFunction.Round.MAX_DIGITS
        && digits <= ScalarFunction.Round.MAX_DIGITS) {
      return digits.intValue();
    }
    throw node.error("the digits to round to must be written as an integer from -100 to 100");
  }

  private static Term whole(Builtin function, Term value) {
    Type type = value.type();
    if (type.isInteger()) {
      return function == Builtin.TRUNC ? value : Coercion.cast(value, Type.F64);
    }
    if (type.isFloat()) {
      return call(function, type, value);
    }
    return type.scale() <= 0 ? value : call(function, Type.decimal(type.precision(), 0), value);
  }

  private static Term math(MathFunction function, Arguments in) {
    return function.isBinary()
        ? call(function, Type.F64, in.real(0), in.real(1))
        : call(function, function.isTest() ? Type.BOOL : Type.F64, in.real(0));
  }

  /// Two operands are converted to the type that their sum would have.
  private static Term bits(BitFunction function, Arguments in) {
    if (!function.isBinary()) {
      Term value = in.anyInteger(0);
      return call(function, function == BitFunction.NOT ? value.type() : Type.I8, value);
    }
    Term left = integerBeside(in, 0, 1);
    Term right = integerBeside(in, 1, 0);
    Type type = in.operations.arithmetic(Operator.ADD, left, right, in.node).type();
    if (!type.isInteger()) {
      throw Coercion.mismatch("no integer type holds both", left, "and", right, in.node);
    }
    return call(function, type, Coercion.cast(left, type), Coercion.cast(right, type));
  }

  private static Term integerBeside(Arguments in, int index, int other) {
    Type beside = in.value(other).type();
    boolean adopts =
        Coercion.isUntyped(in.value(index))
            ? beside.kind() == Kind.U64
            : in.kind(index) == Kind.NULL && beside.isInteger();
    return adopts ? in.adapted(index, beside) : in.anyInteger(index);
  }
}
