package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;

/// The vectors that an [Evaluator] is working on, borrowed for one call.
final class Inputs {
  private final Vector[] vectors;

  /// Which of them some node needs flat. The others may stay dictionaries.
  private final boolean[] flat;

  Inputs(int count) {
    vectors = new Vector[count];
    flat = new boolean[count];
  }

  /// Flattens those that must be, in `given` too.
  void set(Vector[] given, Workspace w) {
    for (int i = 0; i < vectors.length; i++) {
      if (flat[i] || given[i].runEnds() != null) {
        given[i] = Vectors.flatten(given[i], w);
      }
      vectors[i] = given[i];
    }
  }

  /// A node that yields the vector in this position: flat, or else perhaps as a dictionary.
  ExprNode node(int position, boolean flattened) {
    flat[position] |= flattened;
    return new ExprNode() {
      @Override
      public Vector evaluate(Mask reached, Workspace w) {
        return vectors[position];
      }
    };
  }
}
