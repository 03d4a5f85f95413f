package dev.eddy.plan.bind;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The bound arguments of one call, and the checks that functions share.
final class Arguments {
  private static final List<String> COUNTS =
      List.of("no", "one", "two", "three", "four", "five", "six");

  final Syntax.Call node;
  final Coercion coercion;
  final Operations operations;
  private final List<Operand> operands;

  Arguments(Syntax.Call node, List<Operand> operands, Coercion coercion, Operations operations) {
    this.node = node;
    this.operands = operands;
    this.coercion = coercion;
    this.operations = operations;
  }

  /// A call that is nullable if `type` or any operand is.
  static Term call(ScalarFunction function, Type type, Term... operands) {
    return call(function, type, List.of(operands));
  }

  static Term call(ScalarFunction function, Type type, List<Term> operands) {
    boolean nullable = type.isNullable();
    for (Term operand : operands) {
      nullable |= operand.type().isNullable();
    }
    return new Term.Call(function, operands, type.withNullability(nullable));
  }

  int count() {
    return operands.size();
  }

  /// Throws unless there are from `least` to `most` arguments.
  void checkCount(int least, int most) {
    if (count() >= least && count() <= most) {
      return;
    }
    boolean open = most == Integer.MAX_VALUE;
    String range =
        least == most
            ? ""
            : open ? "at least " : COUNTS.get(least) + (least + 1 == most ? " or " : " to ");
    int last = open ? least : most;
    throw node.error(
        node.name()
            + " takes "
            + range
            + COUNTS.get(last)
            + (last == 1 ? " argument" : " arguments"));
  }

  Syntax written(int index) {
    return node.arguments().get(index);
  }

  Operand operand(int index) {
    return operands.get(index);
  }

  /// It may be a parameter that has no type yet.
  Term value(int index) {
    return Intervals.value(operands.get(index), written(index));
  }

  List<Term> values() {
    List<Term> values = new ArrayList<>(count());
    for (int i = 0; i < count(); i++) {
      values.add(value(i));
    }
    return values;
  }

  Kind kind(int index) {
    return value(index).type().kind();
  }

  /// The argument's text, if it is a literal.
  @Nullable String literal(int index) {
    return value(index) instanceof Term.Literal literal ? literal.text() : null;
  }

  Term text(int index) {
    return coercion.require(value(index), Type.UTF8, node.name(), node);
  }

  /// Text such as a format or a zone. A literal is read now, so that a mistake in it is marked.
  Term text(int index, Consumer<String> reader) {
    String literal = literal(index);
    try {
      if (literal != null) {
        reader.accept(literal);
      }
    } catch (BadQueryException e) {
      throw written(index).error(String.valueOf(e.getMessage()));
    }
    return text(index);
  }

  /// An argument in which a parameter, a text literal or NULL is read as `type`.
  Term adapted(int index, Type type) {
    Term value = coercion.parameter(value(index), type, "of " + node.name(), node);
    return value.type().kind() == Kind.NULL
        ? Coercion.cast(value, type)
        : coercion.adapt(value, type, value, written(index));
  }

  /// A number of any type.
  ///
  /// @param otherwise the type of a parameter or NULL
  Term number(int index, Type otherwise) {
    Term value = adapted(index, otherwise);
    if (Family.of(value.type()) != Family.NUMBER) {
      throw needs("a number", index);
    }
    return value;
  }

  /// Any number, as an f64.
  Term real(int index) {
    return Coercion.cast(number(index, Type.F64), Type.F64);
  }

  Term anyInteger(int index) {
    Term value = adapted(index, Type.I64);
    if (!value.type().isInteger()) {
      throw needs("an integer", index);
    }
    return value;
  }

  /// Any integer, as an i64.
  Term integer(int index) {
    Term value = anyInteger(index);
    return value instanceof Term.Literal literal
        ? new Term.Literal(Type.I64.withNullability(literal.value() == null), literal.value())
        : Coercion.cast(value, Type.I64);
  }

  /// Compares stand-ins for two values, for a [ScalarFunction.Matcher]. A literal or a parameter
  /// stands for itself, so that it counts exactly, as in any comparison.
  Term equality(Term.Column searched, Term wanted) {
    boolean written = wanted instanceof Term.Literal || wanted instanceof Term.Parameter;
    return operations.compare(
        Comparison.EQ, searched, written ? wanted : ScalarFunction.Matcher.wanted(wanted), node);
  }

  BadQueryException needs(String what, int index) {
    return needs(node.name(), what, value(index), node);
  }

  static BadQueryException needs(String function, String what, Term got, Syntax at) {
    return at.error(
        "type mismatch: " + function + " needs " + what + ", but got " + Coercion.describe(got));
  }
}
