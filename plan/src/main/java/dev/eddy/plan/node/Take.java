package dev.eddy.plan.node;

import java.util.List;

/// A dictionary layout's values, picked by its codes. The values are kept across executions.
public final class Take extends PlanNode {
  public Take(PlanNode values, PlanNode codes) {
    super(
        codes.type().isNullable() ? values.type().nullable() : values.type(),
        "",
        List.of(values, codes));
  }

  public PlanNode values() {
    return children().get(0);
  }

  public PlanNode codes() {
    return children().get(1);
  }
}
