package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// The vectors that an [Evaluator] is working on, borrowed for one call.
final class Inputs {
  private Vector[] vectors = {};

  void set(Vector[] vectors) {
    this.vectors = vectors;
  }

  /// A node that yields the vector in this position.
  ExprNode node(int position) {
    return new ExprNode() {
      @Override
      public Vector evaluate(Mask reached, Workspace w) {
        return vectors[position];
      }
    };
  }
}
