package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions of f64 operands. They follow IEEE 754, and so never fail.
public enum MathFunction implements NamedFunction {
  SQRT,
  CBRT,
  EXP,
  LN,
  LOG2,
  LOG10,
  SIN,
  COS,
  TAN,
  COT,
  ASIN,
  ACOS,
  ATAN,
  SINH,
  COSH,
  TANH,
  DEGREES,
  RADIANS,
  ISNAN,
  ISINF,
  ISFINITE,
  /// Of a base and a number.
  LOG,
  POW,
  ATAN2;

  public boolean isBinary() {
    return this == LOG || this == POW || this == ATAN2;
  }

  public boolean isTest() {
    return this == ISNAN || this == ISINF || this == ISFINITE;
  }

  @Override
  public boolean canFail(Type result) {
    return false;
  }
}
