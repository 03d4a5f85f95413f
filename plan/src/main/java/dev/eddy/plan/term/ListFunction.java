package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions that make lists or take them apart. Positions are i64 operands, from 1.
public enum ListFunction implements NamedFunction {
  LIST_VALUE,
  LIST_EXTRACT,
  LIST_SLICE,
  MAP_KEYS,
  MAP_VALUES;

  @Override
  public boolean canFail(Type result) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return this != LIST_VALUE;
  }
}
