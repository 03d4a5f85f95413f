package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.Blockwise;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// A [UnaryNode] with the two forms of [Blockwise].
public abstract class UnaryBlockNode extends UnaryNode implements Blockwise {
  protected UnaryBlockNode(Type type, ExprNode operand) {
    super(type, operand);
  }

  @Override
  protected void compute(Vector values, Mask live, Vector result, Workspace w) {
    Block.of(w).run(this, values, values, live, result);
  }

  protected boolean computeBlock(Vector values, Vector result, Block block) {
    return false;
  }

  @Override
  public final boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
    return computeBlock(a, result, block);
  }

  protected abstract void computeRow(Vector values, int row, Vector result, Mask live);

  @Override
  public final void computeRow(Vector a, Vector b, int row, Vector result, Mask live) {
    computeRow(a, row, result, live);
  }
}
