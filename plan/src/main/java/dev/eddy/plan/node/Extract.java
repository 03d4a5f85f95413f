package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;

/// A field of structs that no layout splits up, such as those within one segment.
public final class Extract extends PlanNode {
  private final List<Integer> path;

  public Extract(List<Integer> path, PlanNode structs) {
    super(typeAt(structs.type(), path), path, List.of(structs));
    this.path = List.copyOf(path);
  }

  /// The type of the field that `path` leads to.
  public static Type typeAt(Type struct, List<Integer> path) {
    Type type = struct;
    for (int number : path) {
      type = type.fieldAsSeen(number);
    }
    return type;
  }

  public List<Integer> path() {
    return path;
  }

  public PlanNode structs() {
    return children().getFirst();
  }
}
