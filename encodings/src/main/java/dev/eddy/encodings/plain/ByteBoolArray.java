package dev.eddy.encodings.plain;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// `vortex.bytebool`: a byte for each row, which is true unless it is zero.
public final class ByteBoolArray extends EncodedArray {
  private final PrimitiveArray bytes;

  public ByteBoolArray(ArrayNode node) {
    super(node);
    node.checkType(type.shape() == Shape.BITS);
    bytes = new PrimitiveArray(node, node.withOwnNullability(Type.U8));
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    return toBits(w, bytes.decode(w, begin, count));
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    return toBits(w, bytes.gather(w, rows));
  }

  private Vector toBits(Workspace w, Vector stored) {
    Mask bits = w.scratch().mask(stored.length()).fill(true);
    w.kernels().match(1, stored.data(), false, 1, 0xFE, bits);
    return stored.setType(type).setBits(bits);
  }
}
