package dev.eddy.plan.bind;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;

/// Binds calls of aggregate functions.
final class Aggregates {
  private Aggregates() {}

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
