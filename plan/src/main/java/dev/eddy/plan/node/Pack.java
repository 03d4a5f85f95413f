package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A struct put together from a struct layout's fields and validity. Unused fields are left out,
/// and only a pack that has them all can yield values.
public final class Pack extends PlanNode {
  private final List<Integer> fieldNumbers;
  private final @Nullable PlanNode validity;

  /// @param fieldNumbers ascending, one for each of `fields`
  public Pack(
      Type type, List<Integer> fieldNumbers, List<PlanNode> fields, @Nullable PlanNode validity) {
    super(type, fieldNumbers, withLast(fields, validity));
    this.fieldNumbers = List.copyOf(fieldNumbers);
    this.validity = validity;
  }

  static List<PlanNode> withLast(List<PlanNode> nodes, @Nullable PlanNode last) {
    List<PlanNode> all = new ArrayList<>(nodes);
    if (last != null) {
      all.add(last);
    }
    return all;
  }

  public List<PlanNode> fields() {
    return children().subList(0, fieldNumbers.size());
  }

  public PlanNode field(int number) {
    return children().get(Collections.binarySearch(fieldNumbers, number));
  }

  public @Nullable PlanNode validity() {
    return validity;
  }
}
