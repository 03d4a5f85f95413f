package dev.eddy.plan.node;

import org.jspecify.annotations.Nullable;

/// A file's plan for one [ColumnScan], compared by its whole tree. Files whose plans are equal can
/// be read by the same code, although those plans share no node.
public final class PlanShape {
  private final PlanNode plan;
  private final int hash;

  public PlanShape(PlanNode plan) {
    this.plan = plan;
    hash = plan.likenessHash();
  }

  public PlanNode plan() {
    return plan;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlanShape shape && (shape == this || plan.isLike(shape.plan));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
