package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import org.jspecify.annotations.Nullable;

/// `vortex.list`: a column of elements, one of the offsets at which each list starts and the last
/// ends, and one for the lists' own nulls.
public final class ListLayout extends Layout {
  private final Layout elements;
  private final Layout offsets;
  private final @Nullable Layout validity;

  ListLayout(LayoutNode node) {
    super(node);
    Corrupt.unless(type().shape() == Shape.LIST, "a list layout holds a type that is not a list");
    node.expectChildren(type().isNullable() ? 3 : 2);
    elements = node.child(0, type().element());
    offsets = node.child(1, new Proto(node.metadata()).integerType(1));
    Corrupt.unless(
        offsets.rowCount() == rowCount() + 1 || rowCount() == 0,
        "a list layout does not have one offset more than it has rows");
    validity = type().isNullable() ? node.alignedChild(2, Type.BOOL) : null;
  }

  public Layout elements() {
    return elements;
  }

  public Layout offsets() {
    return offsets;
  }

  @Override
  public @Nullable Layout validity() {
    return validity;
  }
}
