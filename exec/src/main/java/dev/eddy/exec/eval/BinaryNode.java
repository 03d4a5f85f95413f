package dev.eddy.exec.eval;

import dev.eddy.encodings.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// An operation on two values that is null where either is, and gives bits or fixed-width values.
abstract class BinaryNode extends Node {
  private final Type type;
  private final Node left;
  private final Node right;

  BinaryNode(Type type, Node left, Node right) {
    this.type = type;
    this.left = left;
    this.right = right;
  }

  /// Fills in `result`, at least for the `live` rows: those reached that are not null. Either
  /// operand may be compact.
  abstract void compute(Vector a, Vector b, Mask live, Vector result, Workspace w);

  @Override
  final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector result = Vectors.allocate(type, reached.length(), scratch);
    Mask validity = scratch.mask(reached.length());
    int mark = scratch.mark();
    Vector a = left.evaluateCompact(reached, w);
    Vector b = right.evaluateCompact(reached, w);
    Vectors.setNulls(result, validity, a, b);
    compute(a, b, Vectors.live(reached, result, scratch), result, w);
    scratch.rewind(mark);
    return result;
  }
}
