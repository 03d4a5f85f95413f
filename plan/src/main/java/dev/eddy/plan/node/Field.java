package dev.eddy.plan.node;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What is left of a [Pack] when one field is wanted: that child of the layout, null where the
/// struct is.
public final class Field extends PlanNode {
  private final int number;
  private final String name;
  private final @Nullable PlanNode validity;

  public Field(int number, String name, PlanNode value, @Nullable PlanNode validity) {
    super(
        validity == null ? value.type() : value.type().nullable(),
        List.of(number, name),
        Pack.withLast(List.of(value), validity));
    this.number = number;
    this.name = name;
    this.validity = validity;
  }

  public int number() {
    return number;
  }

  public String name() {
    return name;
  }

  public PlanNode value() {
    return children().getFirst();
  }

  public @Nullable PlanNode validity() {
    return validity;
  }
}
