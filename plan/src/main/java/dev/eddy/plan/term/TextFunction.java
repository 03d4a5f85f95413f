package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.util.List;

/// The functions of text. Positions and counts are i64 operands, and count code points.
public enum TextFunction implements NamedFunction {
  LOWER,
  UPPER,
  STARTS_WITH,
  ENDS_WITH,
  CONTAINS,
  STRPOS,
  STRLEN,
  ASCII,
  UNICODE,
  SUBSTRING,
  LEFT,
  RIGHT,
  ARRAY_SLICE,
  TRIM,
  LTRIM,
  RTRIM,
  SPLIT_PART,
  /// A chain of `||`.
  JOIN,
  CONCAT,
  CONCAT_WS,
  REPLACE,
  LPAD,
  RPAD,
  REPEAT,
  REVERSE,
  CHR,
  STRING_SPLIT;

  @Override
  public boolean canFail(Type result) {
    return this == LPAD || this == RPAD || this == REPEAT || this == CHR;
  }

  @Override
  public boolean isStrict() {
    return this != CONCAT && this != CONCAT_WS && this != STRING_SPLIT;
  }

  @Override
  public boolean isOperator() {
    return this == JOIN;
  }

  @Override
  public String sql(List<String> operands) {
    return this == JOIN ? String.join(" || ", operands) : NamedFunction.super.sql(operands);
  }
}
