package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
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

  public static @Nullable Aggregation named(String lowerCaseName) {
    for (Aggregation function : values()) {
      if (function != COUNT_DISTINCT && function.toString().equals(lowerCaseName)) {
        return function;
      }
    }
    return null;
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
