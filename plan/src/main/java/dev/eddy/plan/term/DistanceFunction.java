package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions of two lists of one length, whose elements have the type of the result: f32 or
/// f64.
public enum DistanceFunction implements NamedFunction {
  LIST_INNER_PRODUCT,
  LIST_NEGATIVE_INNER_PRODUCT,
  LIST_COSINE_SIMILARITY,
  LIST_COSINE_DISTANCE,
  LIST_DISTANCE;

  /// These are null for empty lists.
  public boolean isCosine() {
    return this == LIST_COSINE_SIMILARITY || this == LIST_COSINE_DISTANCE;
  }

  @Override
  public boolean canFail(Type result) {
    return true;
  }
}
