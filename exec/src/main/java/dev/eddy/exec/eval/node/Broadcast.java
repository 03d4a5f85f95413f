package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Family;

/// Computes a term that reads no column once, and repeats it for each row.
public final class Broadcast extends ExprNode {
  private final Type type;
  private final ExprNode constant;
  private final boolean isNested;

  public Broadcast(Type type, ExprNode constant) {
    this.type = type;
    this.constant = constant;
    isNested = Family.of(type) == Family.NESTED;
  }

  /// The term itself, which yields a single row.
  public ExprNode constant() {
    return constant;
  }

  @Override
  public Vector evaluateCompact(Mask reached, Workspace w) {
    return isNested ? evaluate(reached, w) : compact(reached, w);
  }

  private Vector compact(Mask reached, Workspace w) {
    Vector one = reached.isEmpty() ? null : constant.evaluate(w.scratch().mask(1).fill(true), w);
    return one == null || one.isNull(0)
        ? Vectors.nulls(type, reached.length(), w.scratch())
        : one.setValidity(null);
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    int length = reached.length();
    Vector one = compact(reached, w);
    if (one.length() == length) {
      return one;
    }
    if (isNested) {
      return Vectors.repeat(one, length, w);
    }
    Vector result = ResultVectors.allocate(type, length, w.scratch());
    if (type.shape() == Shape.BITS) {
      result.bits().fill(one.bits().get(0));
    } else {
      result.addBuffers(one).data().copyFrom(0, one.data(), 0, type.width());
      result.data().repeat(0, type.width(), (long) length * type.width());
    }
    return result;
  }
}
