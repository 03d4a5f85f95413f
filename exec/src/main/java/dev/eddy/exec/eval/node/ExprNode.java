package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// One operation of a compiled expression. It never changes the vectors of its operands.
public abstract class ExprNode {
  /// Computes a row for each bit of `reached`. Rows whose bit is clear raise no error, and may hold
  /// anything that is safe to read.
  public abstract Vector evaluate(Mask reached, Workspace w);

  /// As [#evaluate], but a constant that is not null may come as a single row, with no validity.
  /// Lists, maps and structs do only from a [KeptList].
  public Vector evaluateCompact(Mask reached, Workspace w) {
    return evaluate(reached, w);
  }

  /// As [#evaluate], but a function of a dictionary may come as a dictionary.
  public Vector evaluateUnexpanded(Mask reached, Workspace w) {
    return evaluate(reached, w);
  }

  /// The row of a compact vector that stands for `row`.
  public static int compactRow(Vector values, int row) {
    return Math.min(row, values.length() - 1);
  }
}
