package dev.eddy.encodings.plain;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;

/// `vortex.null`: nothing but nulls.
public final class NullArray extends EncodedArray {
  public NullArray(ArrayNode node) {
    super(node);
    node.checkType(type.kind() == DataType.Kind.NULL);
    node.expect(0, 0);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return Vectors.nulls(type, count, w.scratch());
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return decodeRange(w, 0, rows.count());
  }
}
