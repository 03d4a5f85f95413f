package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.CallOptions;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.Set;

/// Binds calls of aggregate functions.
final class Aggregates {
  private Aggregates() {}

  /// In lower case.
  static Set<String> names() {
    return Set.of("count", "sum", "avg", "min", "max", "first", "last");
  }

  /// Binds a call of one of the [#names].
  static Term bind(String lowerCaseName, Syntax.Call node, Binder binder) {
    Aggregation function = requireNonNull(Aggregation.named(lowerCaseName));
    List<Syntax> arguments = node.arguments();
    if (!node.options().equals(CallOptions.NONE)) {
      throw node.error("Eddy does not support FILTER or ORDER BY within an aggregate");
    }
    if (function == Aggregation.COUNT
        && (arguments.isEmpty() || arguments.getFirst() instanceof Syntax.Star)) {
      return new Term.Aggregate(function, List.of(), Type.I64);
    }
    if (arguments.size() != 1) {
      throw node.error(function + " takes one argument");
    }
    return function == Aggregation.COUNT && arguments.getFirst() instanceof Syntax.Distinct distinct
        ? call(Aggregation.COUNT_DISTINCT, binder.bind(distinct.operand()), node)
        : call(function, binder.bind(arguments.getFirst()), node);
  }

  /// Checks the operand, and gives the result DuckDB's type.
  static Term.Aggregate call(Aggregation function, Term operand, Syntax at) {
    Term value = Coercion.typed(operand, at);
    if (Terms.hasAggregate(value)) {
      throw at.error("an aggregate cannot stand within another");
    }
    Family family = Family.of(value.type());
    boolean adds = function == Aggregation.SUM || function == Aggregation.AVG;
    if (adds && (family == Family.BOOL || family == Family.NULL)) {
      value = Coercion.cast(value, Type.I8);
    } else if (adds && family != Family.NUMBER) {
      throw at.error(
          "type mismatch: " + function + " needs a number, but got " + Coercion.describe(value));
    } else if (function == Aggregation.MIN
        || function == Aggregation.MAX
        || function == Aggregation.COUNT_DISTINCT) {
      Coercion.comparable(
          value,
          function == Aggregation.COUNT_DISTINCT ? "count(DISTINCT)" : function.toString(),
          at);
    }
    Type type =
        switch (function) {
          case COUNT, COUNT_DISTINCT -> Type.I64;
          case SUM -> Aggregation.sumType(value.type()).nullable();
          case AVG -> Type.F64.nullable();
          case MIN, MAX, FIRST, LAST -> value.type().nullable();
        };
    return new Term.Aggregate(function, List.of(value), type);
  }
}
