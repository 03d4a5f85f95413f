package dev.eddy.exec.eval.block;

import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// An operation with two forms that agree: a quick one for a block of rows, and an exact one for a
/// single row. One with a single operand gets it as both `a` and `b`.
public interface Blockwise {
  /// Computes every row of `block`, or returns false if any is beyond the quick form. It raises no
  /// error for a row that is not live.
  boolean computeBlock(Vector a, Vector b, Vector result, Block block);

  /// Computes one live row, or throws its error.
  void computeRow(Vector a, Vector b, int row, Vector result, Mask live);
}
