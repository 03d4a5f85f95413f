package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.DoubleLoops;
import dev.eddy.exec.eval.block.IntLoops;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;
import java.util.Arrays;

/// Compares two values of which either may be compact. Exact values compare exactly, whatever their
/// types.
public final class CompareNode extends BinaryNode {
  private final Comparison comparison;

  // Each comparison is "differs" or "is less", perhaps of swapped operands, or its opposite.
  private final boolean equality;
  private final boolean swaps;

  private final Rescaler left;
  private final Rescaler right;

  /// Whether ints hold both operands as they stand.
  private final boolean narrow;

  public CompareNode(Term.Compare term, ExprNode left, ExprNode right) {
    super(term.type(), left, right);
    comparison = term.comparison();
    equality = comparison == Comparison.EQ || comparison == Comparison.NE;
    swaps = comparison == Comparison.GT || comparison == Comparison.LE;
    Type a = term.left().type();
    Type b = term.right().type();
    int scale = Math.max(FixedPoint.scaleOf(a), FixedPoint.scaleOf(b));
    boolean sameStep = FixedPoint.stepOf(a) == FixedPoint.stepOf(b);
    this.left = new Rescaler(scale - FixedPoint.scaleOf(a), sameStep ? 1 : FixedPoint.stepOf(a));
    this.right = new Rescaler(scale - FixedPoint.scaleOf(b), sameStep ? 1 : FixedPoint.stepOf(b));
    narrow =
        IntLoops.holds(a) && IntLoops.holds(b) && this.left.isIdentity() && this.right.isIdentity();
  }

  @Override
  protected void compute(Vector a, Vector b, Mask live, Vector result, Workspace w) {
    int width = narrow ? 4 : 8;
    boolean suitsKernel =
        w.kernels().allowsSimd()
            && FixedPoint.isExact(a.type())
            && a.length() == live.length()
            && b.length() == live.length();
    Span x = suitsKernel ? left.widened(a, width, w) : null;
    Span y = x == null ? null : right.widened(b, width, w);
    if (x == null || y == null) {
      super.compute(a, b, live, result, w);
      return;
    }
    w.kernels().compare(width, equality, swaps ? y : x, swaps ? x : y, result.bits());
    if (holds(0)) {
      result.bits().invert();
    }
  }

  @Override
  public boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
    int count = block.count();
    if (narrow) {
      int[] x = block.ints;
      int[] y = block.moreInts;
      block.loadInts(a, swaps ? y : x);
      block.loadInts(b, swaps ? x : y);
      if (equality) {
        IntLoops.differ(x, y, count, x);
      } else {
        IntLoops.less(x, y, count, x);
      }
      block.storeSigns(x, holds(0), result.bits());
      return true;
    }
    long[] x = swaps ? block.y : block.x;
    long[] y = swaps ? block.x : block.y;
    if (a.type().shape() == Shape.VIEWS) {
      loadTextKeys(a, b, equality, block, x, y);
    } else if (a.type().isFloat()) {
      block.load(a, swaps ? block.v : block.u, 0);
      block.load(b, swaps ? block.u : block.v, 0);
      if (DoubleLoops.differences(block.u, block.v, count, block.z)) {
        if (equality) {
          LongLoops.markOutside(block.z, count, 0, 0, block.z);
        }
        block.storeSigns(block.z, holds(0), result.bits());
        return true;
      }
      DoubleLoops.toKeys(block.u, count, block.x);
      DoubleLoops.toKeys(block.v, count, block.y);
    } else if (!left.load(a, block, x, 0) || !right.load(b, block, y, 0)) {
      return false;
    }
    if (equality) {
      LongLoops.differ(block.x, block.y, count, block.z);
    } else {
      LongLoops.less(block.x, block.y, count, block.z);
    }
    block.storeSigns(block.z, holds(0), result.bits());
    return true;
  }

  /// Longs that compare as the strings do. The first word of a view settles most rows.
  private static void loadTextKeys(
      Vector a, Vector b, boolean equality, Block block, long[] x, long[] y) {
    loadHeads(a, equality, block, x);
    loadHeads(b, equality, block, y);
    for (int i = 0, from = block.from(), count = block.count(); i < count; i++) {
      if (x[i] == y[i]) {
        x[i] = order(a, b, from + i);
        y[i] = 0;
      }
    }
  }

  /// Each string's first four bytes as a number, and for an equality its length too.
  private static void loadHeads(Vector values, boolean equality, Block block, long[] heads) {
    long[] views = block.words;
    int count = block.count();
    long keep = equality ? -1L : 0xFFFF_FFFFL;
    if (block.isCompact(values)) {
      Arrays.fill(heads, 0, count, Long.reverseBytes(values.data().getLong(0)) & keep);
      return;
    }
    values.data().copyTo(16L * block.from(), views, 2 * count);
    for (int i = 0; i < count; i++) {
      heads[i] = Long.reverseBytes(views[2 * i]) & keep;
    }
  }

  private static int order(Vector a, Vector b, int row) {
    int i = compactRow(a, row);
    int j = compactRow(b, row);
    return Span.compare(
        a.byteSpan(i),
        a.byteOffset(i),
        a.byteLength(i),
        b.byteSpan(j),
        b.byteOffset(j),
        b.byteLength(j));
  }

  @Override
  public void computeRow(Vector a, Vector b, int row, Vector result, Mask live) {
    int order =
        a.type().shape() == Shape.VIEWS
            ? order(a, b, row)
            : a.type().isFloat()
                // Adding zero makes the two zeros one.
                ? Double.compare(
                    a.doubleAt(compactRow(a, row)) + 0.0, b.doubleAt(compactRow(b, row)) + 0.0)
                : left.load(a, row).compare(right.load(b, row));
    result.bits().put(row, holds(order));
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
}
