package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `vortex.struct`: a child for each field, and one for the struct's own nulls.
public final class StructLayout extends Layout {
  private final @Nullable Layout validity;
  private final @Nullable Layout[] fields;

  StructLayout(LayoutNode node) {
    super(node);
    Corrupt.unless(
        type().shape() == Shape.STRUCT, "a struct layout holds a type that is not a struct");
    fields = new Layout[type().fields().size()];
    // Before Vortex 0.55 a nullable struct had no validity child.
    boolean hasValidity = type().isNullable() && node.childCount() != fields.length;
    node.expectChildren(fields.length + (hasValidity ? 1 : 0));
    validity = hasValidity ? node.alignedChild(0, Type.BOOL) : null;
  }

  /// Stands in for the struct that a file of one bare column lacks.
  StructLayout(String name, Layout column) {
    super(
        new LayoutNode(
            column.node.reader(),
            0,
            "vortex.struct",
            Type.struct(new Fields(List.of(name), List.of(column.type()))),
            column.rowCount(),
            0));
    fields = new Layout[] {column};
    validity = null;
  }

  @Override
  public @Nullable Layout validity() {
    return validity;
  }

  public Layout field(int index) {
    Layout field = fields[index];
    if (field == null) {
      field = node.alignedChild(validity == null ? index : index + 1, type().fields().type(index));
      fields[index] = field;
    }
    return field;
  }
}
