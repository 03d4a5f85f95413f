package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The two halves of `approx_count_distinct`, which counts the distinct tokens of its values and
/// takes an estimate from that. SQL cannot name them.
public enum SketchFunction implements NamedFunction {
  DISTINCT_TOKEN,
  DISTINCT_ESTIMATE;

  @Override
  public boolean canFail(Type result) {
    return false;
  }
}
