package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;

/// The array in a flat layout's segment.
public final class SegmentScan extends PlanNode {
  public SegmentScan(Type type) {
    super(type, "", List.of());
  }
}
