package dev.eddy.plan.scan;

import dev.eddy.plan.node.PlanNode;
import java.util.HashMap;
import java.util.Map;

/// Gives equal plan nodes one identity, so that equal subtrees become shared ones. One thread at a
/// time.
final class Shapes {
  private final Map<PlanNode, PlanNode> known = new HashMap<>();

  PlanNode intern(PlanNode node) {
    PlanNode first = known.putIfAbsent(node, node);
    return first == null ? node : first;
  }
}
