package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.nio.IntBuffer;
import java.util.List;

/// The chunks of a chunked layout, in row order. It has one child for each distinct shape of chunk.
public final class Concat extends PlanNode {
  private final int[] shapeOfChunk;

  /// Takes ownership of `shapeOfChunk`, which is empty if there is only one shape.
  public Concat(Type type, List<PlanNode> shapes, int[] shapeOfChunk) {
    super(type, IntBuffer.wrap(shapeOfChunk), shapes);
    this.shapeOfChunk = shapeOfChunk;
  }

  /// The number of the child that reads a chunk.
  public int shapeOf(int chunk) {
    return shapeOfChunk.length == 0 ? 0 : shapeOfChunk[chunk];
  }

  /// The same chunks, read by other subplans.
  public Concat withShapes(Type type, List<PlanNode> shapes) {
    return new Concat(type, shapes, shapeOfChunk);
  }
}
