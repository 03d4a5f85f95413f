package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions whose operands may be of several types.
public enum Builtin implements NamedFunction {
  /// Of text or a list.
  LENGTH,
  ABS,
  SIGN,
  CEIL,
  FLOOR,
  TRUNC,
  /// Of a float or an integer, to a number of digits that is an operand.
  ROUND,
  GREATEST,
  LEAST;

  @Override
  public boolean canFail(Type result) {
    return this == ROUND || (this == ABS && !result.isFloat());
  }

  @Override
  public boolean isStrict() {
    return this != GREATEST && this != LEAST;
  }
}
