package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lists put together from a list layout's elements, offsets and validity.
public final class ListPack extends PlanNode {
  private final @Nullable PlanNode validity;

  public ListPack(Type type, PlanNode elements, PlanNode offsets, @Nullable PlanNode validity) {
    super(type, "", Pack.withLast(List.of(elements, offsets), validity));
    this.validity = validity;
  }

  public PlanNode elements() {
    return children().get(0);
  }

  public PlanNode offsets() {
    return children().get(1);
  }

  public @Nullable PlanNode validity() {
    return validity;
  }
}
