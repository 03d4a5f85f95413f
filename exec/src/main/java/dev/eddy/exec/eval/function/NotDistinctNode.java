package dev.eddy.exec.eval.function;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// `IS NOT DISTINCT FROM`, on two values of one type.
public final class NotDistinctNode extends ExprNode {
  private final Type type;
  private final ExprNode left;
  private final ExprNode right;

  public NotDistinctNode(Type type, ExprNode left, ExprNode right) {
    this.type = type;
    this.left = left;
    this.right = right;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Mask same = w.scratch().mask(reached.length()).fill(false);
    Vector a = left.evaluateCompact(reached, w);
    Vector b = right.evaluateCompact(reached, w);
    for (int row = reached.nextSet(0); row < reached.length(); row = reached.nextSet(row + 1)) {
      same.put(row, areSame(a, compactRow(a, row), b, compactRow(b, row)));
    }
    return w.scratch().vector(Type.BOOL, reached.length()).setBits(same);
  }

  private boolean areSame(Vector a, int aRow, Vector b, int bRow) {
    if (a.isNull(aRow) || b.isNull(bRow)) {
      return a.isNull(aRow) == b.isNull(bRow);
    }
    return type.isFloat()
        ? Keys.canonical(type, Keys.at(a, aRow)) == Keys.canonical(type, Keys.at(b, bRow))
        : Keys.compare(a, aRow, b, bRow) == 0;
  }
}
