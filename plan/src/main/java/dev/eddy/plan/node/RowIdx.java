package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;

/// The number of each row. It reads nothing, and stays at the root, where rows are the table's.
public final class RowIdx extends PlanNode {
  public RowIdx() {
    super(Type.I64, "", List.of());
  }
}
