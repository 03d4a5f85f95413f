package dev.eddy.plan.scan;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.Zoned;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/// One pass down a plan, which rewrites a subtree once however many parents it has. The results are
/// shared just as the subtrees were.
abstract class Rewrite {
  private final Pushdown pushdown;
  private final IdentityHashMap<PlanNode, PlanNode> done = new IdentityHashMap<>();

  Rewrite(Pushdown pushdown) {
    this.pushdown = pushdown;
  }

  final PlanNode apply(PlanNode node) {
    PlanNode result = done.get(node);
    if (result == null) {
      result = pushdown.record(passThrough(node));
      done.put(node, result);
    }
    return result;
  }

  /// Every rewrite goes through a Concat to each shape, and through a Zoned to its data.
  private PlanNode passThrough(PlanNode node) {
    if (node instanceof Concat concat) {
      List<PlanNode> shapes = new ArrayList<>();
      for (PlanNode shape : concat.children()) {
        shapes.add(apply(shape));
      }
      return concat.withShapes(typeAfter(concat.type()), shapes);
    }
    if (node instanceof Zoned zoned) {
      PlanNode data = apply(zoned.data());
      return data == zoned.data() ? zoned : new Zoned(data);
    }
    return rewrite(node);
  }

  /// Rewrites a node of any other kind.
  abstract PlanNode rewrite(PlanNode node);

  /// The type of what a node of `type` is rewritten to.
  abstract Type typeAfter(Type type);
}
