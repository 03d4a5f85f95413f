package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;

/// Compares two values that both vary by row. Exact values compare exactly, whatever their types.
public final class CompareNode extends BinaryNode {
  private final Comparison comparison;
  private final Rescaler left;
  private final Rescaler right;

  public CompareNode(Term.Compare term, ExprNode left, ExprNode right) {
    super(term.type(), left, right);
    comparison = term.comparison();
    Type a = term.left().type();
    Type b = term.right().type();
    int scale = Math.max(FixedPoint.scaleOf(a), FixedPoint.scaleOf(b));
    boolean sameStep = FixedPoint.stepOf(a) == FixedPoint.stepOf(b);
    this.left = new Rescaler(scale - FixedPoint.scaleOf(a), sameStep ? 1 : FixedPoint.stepOf(a));
    this.right = new Rescaler(scale - FixedPoint.scaleOf(b), sameStep ? 1 : FixedPoint.stepOf(b));
  }

  @Override
  protected void compute(Vector a, Vector b, Mask live, Vector result, Workspace w) {
    Scratch scratch = w.scratch();
    int count = live.length();
    Mask bits = result.bits();
    boolean bytes = a.type().shape() == Shape.VIEWS;
    boolean floats = a.type().isFloat();
    Span x = bytes ? null : floats ? floatKeys(a, scratch) : left.longs(a, count, scratch);
    Span y = x == null ? null : floats ? floatKeys(b, scratch) : right.longs(b, count, scratch);
    if (x != null && y != null) {
      compareLongs(x, y, bits);
      return;
    }
    for (int row = live.nextSet(0); row < count; row = live.nextSet(row + 1)) {
      int order =
          bytes
              ? Span.compare(
                  a.byteSpan(row),
                  a.byteOffset(row),
                  a.byteLength(row),
                  b.byteSpan(row),
                  b.byteOffset(row),
                  b.byteLength(row))
              : left.load(a, row).compare(right.load(b, row));
      bits.put(row, holds(order));
    }
  }

  private void compareLongs(Span x, Span y, Mask bits) {
    switch (comparison) {
      case EQ, NE -> Longs.differ(x, y, bits);
      case LT, GE -> Longs.less(x, y, bits);
      case GT, LE -> Longs.less(y, x, bits);
    }
    if (holds(0)) {
      bits.invert();
    }
  }

  private boolean holds(int order) {
    return switch (comparison) {
      case EQ -> order == 0;
      case NE -> order != 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      case GT -> order > 0;
      case GE -> order >= 0;
    };
  }

  /// Longs in SQL's order of the values: the zeros are equal, and every NaN is above all numbers.
  private static Span floatKeys(Vector values, Scratch scratch) {
    Span doubles = Doubles.widen(values, scratch);
    Span out = scratch.allocate(8L * values.length());
    for (int row = 0; row < values.length(); row++) {
      out.setLong(
          8L * row, Keys.ofFloatBits(8, Double.doubleToLongBits(Doubles.get(doubles, row) + 0.0)));
    }
    return out;
  }
}
