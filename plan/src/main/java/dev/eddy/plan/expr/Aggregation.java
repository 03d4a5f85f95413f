package dev.eddy.plan.expr;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A function of all the rows of a group.
public enum Aggregation {
  /// Of the rows, if it has no operand; else of the values that are not null.
  COUNT,
  COUNT_DISTINCT,
  SUM,
  AVG,
  MIN,
  MAX,
  FIRST,
  LAST;

  static @Nullable Aggregation named(String lowerCaseName) {
    for (Aggregation function : values()) {
      if (function != COUNT_DISTINCT && function.toString().equals(lowerCaseName)) {
        return function;
      }
    }
    return null;
  }

  /// Checks the operand, and gives the result DuckDB's type.
  Term.Aggregate of(Term operand, Syntax at) {
    Term value = Coercion.typed(operand, at);
    if (Terms.hasAggregate(value)) {
      throw at.error("an aggregate cannot stand within another");
    }
    Family family = Family.of(value.type());
    boolean adds = this == SUM || this == AVG;
    if (adds && (family == Family.BOOL || family == Family.NULL)) {
      value = Coercion.cast(value, Type.I8);
    } else if (adds && family != Family.NUMBER) {
      throw at.error(
          "type mismatch: " + this + " needs a number, but got " + Coercion.describe(value));
    } else if (this == MIN || this == MAX || this == COUNT_DISTINCT) {
      Coercion.comparable(value, this == COUNT_DISTINCT ? "count(DISTINCT)" : toString(), at);
    }
    Type type =
        switch (this) {
          case COUNT, COUNT_DISTINCT -> Type.I64;
          case SUM -> sumType(value.type()).nullable();
          case AVG -> Type.F64.nullable();
          case MIN, MAX, FIRST, LAST -> value.type().nullable();
        };
    return new Term.Aggregate(this, List.of(value), type);
  }

  public static Type sumType(Type type) {
    if (type.kind() == Kind.DECIMAL) {
      return Type.decimal(TypeRules.digitLimit(type, type), type.scale());
    }
    return type.isFloat() ? Type.F64 : Type.I64;
  }

  @Override
  public String toString() {
    return this == COUNT_DISTINCT ? "count" : name().toLowerCase(Locale.ROOT);
  }
}
