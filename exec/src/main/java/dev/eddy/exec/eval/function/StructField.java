package dev.eddy.exec.eval.function;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// One field of computed structs.
public final class StructField extends ExprNode {
  private final Type type;
  private final int index;
  private final ExprNode structs;

  public StructField(Type type, int index, ExprNode structs) {
    this.type = type;
    this.index = index;
    this.structs = structs;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    // A copy, since whoever receives a vector may change it.
    Rows all = w.scratch().range(0, reached.length());
    return Vectors.take(structs.evaluate(reached, w).child(index), all, w).setType(type);
  }
}
