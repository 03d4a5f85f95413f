package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.type.Type;
import java.util.Locale;

/// A function of all the rows of a group.
public enum Aggregation {
  /// Of the rows, if it has no operand; else of the values that are not null.
  COUNT,
  COUNT_DISTINCT,
  SUM,
  AVG,
  MIN,
  MAX,
  /// Of a value, and perhaps of a second operand that is null for the rows that do not count.
  FIRST,
  LAST,
  /// The first operand, at the first row where the second is least.
  ARG_MIN,
  ARG_MAX,
  VAR_SAMP,
  VAR_POP,
  STDDEV_SAMP,
  STDDEV_POP,
  COVAR_SAMP,
  COVAR_POP,
  CORR,
  /// Of a value and a fraction.
  QUANTILE_CONT,
  QUANTILE_DISC,
  /// Of a text and a separator.
  STRING_AGG;

  /// The operand whose nulls leave their rows out. A call may lack it.
  public int keyOperand() {
    return this == FIRST || this == LAST || this == ARG_MIN || this == ARG_MAX ? 1 : 0;
  }

  /// Whether the order of the rows matters, other than by rounding or among ties.
  public boolean dependsOnOrder() {
    return this == FIRST || this == LAST || this == STRING_AGG;
  }

  /// For one that picks an extreme: whether that is the least, and not the greatest.
  public boolean picksLeast() {
    return this == MIN || this == ARG_MIN;
  }

  /// Whether DISTINCT could change its value.
  public boolean countsRepeats() {
    return switch (this) {
      case COUNT_DISTINCT, MIN, MAX, FIRST, ARG_MIN, ARG_MAX -> false;
      default -> true;
    };
  }

  /// Whether it needs all the values at once.
  public boolean isHolistic() {
    return this == QUANTILE_CONT || this == QUANTILE_DISC || this == STRING_AGG;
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
