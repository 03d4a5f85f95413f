package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.Blockwise;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// An operation on two values that is null where either is, and gives bits or fixed-width values.
public abstract class BinaryNode extends ExprNode implements Blockwise {
  private final Type type;
  private final ExprNode left;
  private final ExprNode right;

  protected BinaryNode(Type type, ExprNode left, ExprNode right) {
    this.type = type;
    this.left = left;
    this.right = right;
  }

  /// Fills in `result`, at least for the `live` rows: those reached that are not null. Either
  /// operand may be compact.
  protected void compute(Vector a, Vector b, Mask live, Vector result, Workspace w) {
    Block.of(w).run(this, a, b, live, result);
  }

  @Override
  public boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
    return false;
  }

  @Override
  public final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector result = ResultVectors.allocate(type, reached.length(), scratch);
    Mask validity = scratch.mask(reached.length());
    int mark = scratch.mark();
    Vector a = left.evaluateCompact(reached, w);
    Vector b = right.evaluateCompact(reached, w);
    ResultVectors.setNulls(result, validity, a, b);
    compute(a, b, ResultVectors.live(reached, result, scratch), result, w);
    scratch.rewind(mark);
    return result;
  }
}
