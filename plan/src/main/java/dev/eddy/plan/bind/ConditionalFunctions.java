package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.FunctionTable.ANY;

import dev.eddy.data.DataType;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Binds the functions that choose among their arguments, or compare them.
final class ConditionalFunctions {
  private ConditionalFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(2, 2, ConditionalFunctions::nullIf, "nullif");
    table.add(2, 2, ConditionalFunctions::ifNull, "ifnull");
    table.add(3, 3, ConditionalFunctions::choose, "if");
    table.add(1, ANY, in -> extreme(Builtin.GREATEST, in), "greatest");
    table.add(1, ANY, in -> extreme(Builtin.LEAST, in), "least");
    table.add(2, 2, ConditionalFunctions::notDistinct, "is not distinct from");
  }

  private static Term nullIf(Arguments in) {
    Term other = in.value(1);
    Term value = in.coercion.parameter(in.value(0), other.type(), "of nullif", in.node);
    if (Coercion.typed(value, in.node).type().kind() == DataType.Kind.NULL) {
      return value;
    }
    Coercion.comparable(value, "nullif", in.node);
    Term wanted = in.coercion.parameter(other, value.type(), "of nullif", in.node);
    // A text literal is read as the type of the other side, which a stand-in would prevent.
    Term equality =
        Coercion.isTextLiteral(value)
            ? in.operations.compare(
                Comparison.EQ, value, ScalarFunction.Matcher.wanted(wanted), in.node)
            : in.equality(ScalarFunction.Matcher.searched(value.type(), Sql.brief(value)), wanted);
    return Arguments.call(
        new ScalarFunction.NullIf(equality), value.type().nullable(), value, wanted);
  }

  private static Term ifNull(Arguments in) {
    List<Term> values = in.coercion.unify(in.values(), "ifnull", in.node);
    return new Term.Coalesce(values, firstThatIsNotNull(values));
  }

  /// The type of a choice among `values` that is null only where all of them are.
  private static Type firstThatIsNotNull(List<Term> values) {
    return values
        .getFirst()
        .type()
        .withNullability(values.stream().allMatch(value -> value.type().isNullable()));
  }

  /// As in CASE, the type is worked out from the last branch first.
  private static Term choose(Arguments in) {
    Term condition = in.coercion.require(in.value(0), Type.BOOL, "if", in.node);
    List<Term> results = in.coercion.unify(List.of(in.value(2), in.value(1)), "if", in.node);
    Term then = results.getLast();
    Term otherwise = results.getFirst();
    return new Term.Case(
        List.of(condition, then, otherwise),
        otherwise.type().isNullable() ? otherwise.type() : then.type());
  }

  private static Term extreme(Builtin function, Arguments in) {
    List<Term> values = in.coercion.unify(in.values(), function.sqlName(), in.node);
    Term first = Coercion.comparable(values.getFirst(), function.sqlName(), in.node);
    return first.type().kind() == DataType.Kind.NULL
        ? first
        : new Term.Call(function, values, firstThatIsNotNull(values));
  }

  private static Term notDistinct(Arguments in) {
    List<Term> sides = in.coercion.unify(in.values(), "IS DISTINCT FROM", in.node);
    Coercion.comparable(sides.getFirst(), "IS DISTINCT FROM", in.node);
    return new Term.Call(new ScalarFunction.NotDistinct(), sides, Type.BOOL);
  }
}
