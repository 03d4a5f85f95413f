package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions of dates and times whose unit, format or zone is an operand. For those that fix it
/// when they are bound, see [ScalarFunction.Calendar].
public enum TimeFunction implements NamedFunction {
  DATE_DIFF,
  DATE_SUB,
  DATE_TRUNC,
  LAST_DAY,
  MAKE_DATE,
  MAKE_TIME,
  MAKE_TIMESTAMP,
  STRFTIME,
  STRPTIME,
  TRY_STRPTIME,
  TIMEZONE;

  @Override
  public boolean canFail(Type result) {
    return true;
  }
}
