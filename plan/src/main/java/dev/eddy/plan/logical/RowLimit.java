package dev.eddy.plan.logical;

import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// LIMIT and OFFSET. Each is an i64 term that reads no column, or null if it is not given.
public record RowLimit(@Nullable Term limit, @Nullable Term offset) {
  public static final RowLimit NONE = new RowLimit(null, null);

  /// Whether it skips rows or ends early.
  public boolean isGiven() {
    return limit != null || offset != null;
  }
}
