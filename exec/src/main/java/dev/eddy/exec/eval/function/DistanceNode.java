package dev.eddy.exec.eval.function;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.node.Broadcast;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.KeptList;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.ListPairs;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.DistanceFunction;
import dev.eddy.plan.term.Term;

/// The [DistanceFunction]s. A kernel sums the products of each row's elements.
public final class DistanceNode extends CallNode {
  private final DistanceFunction function;
  private final Parameters parameters;
  private final int width;
  private final ListPairs pairs = new ListPairs();

  public DistanceNode(
      Term.Call call, DistanceFunction function, ExprNode[] operands, Parameters parameters) {
    super(call, keepingConstants(call, operands, parameters));
    this.function = function;
    this.parameters = parameters;
    width = call.type().width();
  }

  private static ExprNode[] keepingConstants(
      Term.Call call, ExprNode[] operands, Parameters parameters) {
    ExprNode[] kept = operands.clone();
    for (int i = 0; i < kept.length; i++) {
      if (kept[i] instanceof Broadcast broadcast) {
        kept[i] = new KeptList(call.operands().get(i).type(), broadcast.constant(), parameters);
      }
    }
    return kept;
  }

  @Override
  protected Vector compute(Mask live, Workspace w) {
    Scratch scratch = w.scratch();
    int count = live.length();
    if (live.isEmpty()) {
      return ResultVectors.zeros(call.type(), count, scratch);
    }
    // Every function is symmetric, so a constant can always be the second list.
    int first = arguments[0].length() < count ? 1 : 0;
    Vector x = arguments[first];
    Vector y = arguments[1 - first];
    Span sizes = checkedSizes(live, scratch);
    Span xStarts = starts(x, count, scratch);
    Span yStarts = starts(y, count, scratch);
    Vector result = scratch.fixed(call.type(), count);
    pairs.wrap(x.child(0).data(), xStarts, y.child(0).data(), yStarts, sizes);
    w.kernels()
        .sumProducts(
            width, function == DistanceFunction.LIST_DISTANCE, pairs, count, result.data());
    if (function.isCosine()) {
      Vector xSquares = squares(x, xStarts, sizes, count, w);
      Vector ySquares =
          y.length() == count ? squares(y, yStarts, sizes, count, w) : squaresOfOne(y, yStarts, w);
      finishCosines(live, x, xSquares, y, ySquares, result);
    } else {
      finish(result);
    }
    return result;
  }

  /// The size of each live row's two lists, and 0 for other rows.
  private Span checkedSizes(Mask live, Scratch scratch) {
    Span sizes = ResultVectors.zeroRows(live.length(), scratch).distances();
    Vector left = arguments[0];
    Vector right = arguments[1];
    if (live.count() == live.length()
        && hasOneSize(left)
        && hasOneSize(right)
        && left.listSize(0) == right.listSize(0)) {
      sizes.fill(0, 4L * live.length(), left.listSize(0) * 0x1_0000_0001L);
    } else {
      for (int row = 0; row < live.length(); row++) {
        if (live.get(row)) {
          int size = left.listSize(compactRow(left, row));
          if (size != right.listSize(compactRow(right, row))) {
            throw unequal(size, right.listSize(compactRow(right, row)));
          }
          sizes.setInt(4L * row, size);
        }
      }
    }
    refuseNullElements(left, live, "first");
    refuseNullElements(right, live, "second");
    return sizes;
  }

  private static boolean hasOneSize(Vector lists) {
    return lists.type().shape() == Shape.FIXED_LIST || lists.length() == 1;
  }

  private BadQueryException unequal(int left, int right) {
    for (int i = 0; i < arguments.length; i++) {
      // This is how a warm-up learns what length its made-up list needs.
      if (call.operands().get(i) instanceof Term.Parameter parameter) {
        parameters.setSampleLength(parameter.index(), i == 0 ? right : left);
      }
    }
    return RowErrors.invalid(
        call, "the lists must have one length, but have " + left + " and " + right + " elements");
  }

  private void refuseNullElements(Vector lists, Mask live, String which) {
    Mask valid = lists.child(0).validity();
    if (valid == null || valid.count() == valid.length()) {
      return;
    }
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      int start = lists.listOffset(compactRow(lists, row));
      int size = lists.listSize(compactRow(lists, row));
      if (size > 0 && valid.count(start, start + size) < size) {
        throw RowErrors.invalid(call, "the " + which + " list holds a null");
      }
    }
  }

  private static Span starts(Vector lists, int count, Scratch scratch) {
    if (lists.length() == count && lists.type().shape() == Shape.LIST) {
      return lists.data();
    }
    Span starts = scratch.allocate(4L * count);
    if (lists.length() < count) {
      starts.fill(0, 4L * count, lists.listOffset(0) * 0x1_0000_0001L);
      return starts;
    }
    for (int row = 0, size = lists.type().listSize(); row < count; row++) {
      starts.setInt(4L * row, row * size);
    }
    return starts;
  }

  /// The sum of the squares of each list.
  private Vector squares(Vector lists, Span starts, Span sizes, int count, Workspace w) {
    Vector sums = w.scratch().fixed(call.type(), count);
    Span elements = lists.child(0).data();
    pairs.wrap(elements, starts, elements, starts, sizes);
    w.kernels().sumProducts(width, false, pairs, count, sums.data());
    return sums;
  }

  private Vector squaresOfOne(Vector list, Span starts, Workspace w) {
    Span size = w.scratch().allocate(4);
    size.setInt(0, list.listSize(0));
    return squares(list, starts, size, 1, w);
  }

  private void finish(Vector sums) {
    boolean root = function == DistanceFunction.LIST_DISTANCE;
    boolean negative = function == DistanceFunction.LIST_NEGATIVE_INNER_PRODUCT;
    for (int row = 0; row < sums.length(); row++) {
      double sum = sums.doubleAt(row);
      store(root ? Math.sqrt(sum) : negative ? -sum : sum, sums, row);
    }
  }

  /// Turns the inner products in `result` into cosines.
  private void finishCosines(
      Mask live, Vector x, Vector xSquares, Vector y, Vector ySquares, Vector result) {
    // Between these, no square that matters was lost, and a product of two sums is a normal double.
    double least = width == 4 ? 0x1p-100 : 0x1p-500;
    double most = width == 4 ? 0x1p126 : 0x1p500;
    for (int row = 0; row < live.length(); row++) {
      double xx = xSquares.doubleAt(row);
      double yy = ySquares.doubleAt(compactRow(ySquares, row));
      double cosine = result.doubleAt(row) / Math.sqrt(xx * yy);
      if (!(xx >= least && xx <= most && yy >= least && yy <= most) && live.get(row)) {
        if (x.listSize(row) == 0) {
          setNull(row);
        }
        cosine = scaledCosine(x, row, y, compactRow(y, row));
      }
      cosine = Math.clamp(cosine, -1.0, 1.0);
      store(function == DistanceFunction.LIST_COSINE_DISTANCE ? 1 - cosine : cosine, result, row);
    }
  }

  /// Divides each list by its largest element first, so that no sum overflows or vanishes.
  private static double scaledCosine(Vector x, int xRow, Vector y, int yRow) {
    double xScale = largest(x, xRow);
    double yScale = largest(y, yRow);
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (int i = 0; i < x.listSize(xRow); i++) {
      double a = x.child(0).doubleAt(x.listOffset(xRow) + i) / xScale;
      double b = y.child(0).doubleAt(y.listOffset(yRow) + i) / yScale;
      xy += a * b;
      xx += a * a;
      yy += b * b;
    }
    return xy / Math.sqrt(xx * yy);
  }

  private static double largest(Vector lists, int row) {
    double largest = 0;
    for (int i = 0; i < lists.listSize(row); i++) {
      largest = Math.max(largest, Math.abs(lists.child(0).doubleAt(lists.listOffset(row) + i)));
    }
    return largest;
  }

  /// Gives every NaN the same bits, since those that a sum keeps depend on the instructions used.
  private void store(double value, Vector result, int row) {
    if (width == 4) {
      result.data().setInt(4L * row, Float.floatToIntBits((float) value));
    } else {
      result.data().setLong(8L * row, Double.doubleToLongBits(value));
    }
  }
}
