package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;
import java.util.List;

/// The functions of the bits of integers. Two operands have the same type.
public enum BitFunction implements NamedFunction {
  AND("&"),
  OR("|"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  NOT("~"),
  XOR("xor"),
  BIT_COUNT("bit_count");

  private final String sqlName;

  BitFunction(String sqlName) {
    this.sqlName = sqlName;
  }

  @Override
  public String sqlName() {
    return sqlName;
  }

  public boolean isBinary() {
    return this != NOT && this != BIT_COUNT;
  }

  @Override
  public boolean canFail(Type result) {
    return this == SHIFT_LEFT;
  }

  @Override
  public boolean isOperator() {
    return this != XOR && this != BIT_COUNT;
  }

  @Override
  public String sql(List<String> operands) {
    if (!isOperator()) {
      return NamedFunction.super.sql(operands);
    }
    return this == NOT ? sqlName + operands.getFirst() : String.join(" " + sqlName + " ", operands);
  }
}
