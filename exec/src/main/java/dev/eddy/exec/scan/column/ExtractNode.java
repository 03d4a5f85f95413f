package dev.eddy.exec.scan.column;

import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.PlanNode;
import org.jspecify.annotations.Nullable;

/// Reads whole structs, and keeps one field.
final class ExtractNode extends ColumnNode<Layout> {
  private final ColumnNode<Layout> structs;
  private final int[] path;

  ExtractNode(NodeBuilder nodes, PlanNode structs, int[] path) {
    super(nodes.context());
    this.structs = nodes.build(structs);
    this.path = path;
  }

  @Override
  public long boundary(Layout layout, long row) {
    return structs.boundary(layout, row);
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    return structs.fetch(layout, row, only);
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    Vector value = structs.readFlat(layout, begin, selection);
    for (int number : path) {
      value = value.child(number);
    }
    return value;
  }
}
