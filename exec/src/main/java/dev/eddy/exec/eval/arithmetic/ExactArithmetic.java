package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Operation;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Arithmetic on integers, decimals and days, in which overflow is an error.
///
/// It first tries all rows as longs. If anything overflows, it does the live rows again at any
/// size.
public final class ExactArithmetic extends BinaryNode {
  private final Term written;
  private final Operator operator;
  private final FixedPoint fixedPoint;
  private final Rescaler left;
  private final Rescaler right;

  /// The kernel to try first, which needs no test of each result; null if there is none.
  private final @Nullable Operation kernel;

  /// Any result of up to two to this power, or down to its negative, is allowed.
  private final int allowedBits;

  private final MutableInteger spare = new MutableInteger();

  /// @param written the term that errors name
  public ExactArithmetic(Term written, Term.Arithmetic term, ExprNode left, ExprNode right) {
    super(term.type(), left, right);
    this.written = written;
    operator = term.operator();
    fixedPoint = new FixedPoint(term.type());
    kernel = term.type().width() == 8 && !term.type().isUnsigned() ? kernelFor(operator) : null;
    allowedBits = Long.SIZE - 1 - Long.numberOfLeadingZeros(fixedPoint.maxLong);
    boolean aligned = operator != Operator.MULTIPLY;
    this.left =
        new Rescaler(aligned ? fixedPoint.scale - FixedPoint.scaleOf(term.left().type()) : 0, 1);
    this.right =
        new Rescaler(aligned ? fixedPoint.scale - FixedPoint.scaleOf(term.right().type()) : 0, 1);
  }

  private static @Nullable Operation kernelFor(Operator operator) {
    return switch (operator) {
      case ADD -> Operation.ADD;
      case SUBTRACT -> Operation.SUBTRACT;
      case MULTIPLY -> Operation.MULTIPLY;
      case DIVIDE, QUOTIENT, REMAINDER -> null;
    };
  }

  @Override
  protected void compute(Vector a, Vector b, Mask live, Vector result, Workspace w) {
    Scratch scratch = w.scratch();
    int count = result.length();
    Span x = left.longs(a, a.length(), scratch);
    Span y = x == null ? null : right.longs(b, b.length(), scratch);
    if (x != null && y != null) {
      if (kernel != null
          && w.kernels().combine(kernel, x, a.length(), y, b.length(), count, result.data())
              <= allowedBits) {
        return;
      }
      x = Longs.spread(x, a.length(), count, scratch);
      y = Longs.spread(y, b.length(), count, scratch);
      if (operator == Operator.MULTIPLY && result.type().width() == 16) {
        // Such a type has 38 digits, or all those of both operands.
        Longs.multiplyWide(x, y, count, result.data());
        return;
      }
      Span out = Longs.destination(result, scratch);
      if (applyToLongs(x, y, live, out) && Longs.store(out, fixedPoint, result)) {
        return;
      }
    }
    result.data().fill(0, (long) count * result.type().width(), 0);
    for (int row = live.nextSet(0); row < count; row = live.nextSet(row + 1)) {
      if (!fixedPoint.store(apply(left.load(a, row), right.load(b, row)), result, row)) {
        throw RowErrors.overflow(written, a, compactRow(a, row), operator, b, compactRow(b, row));
      }
    }
  }

  private boolean applyToLongs(Span x, Span y, Mask live, Span out) {
    return switch (operator) {
      case ADD -> Longs.add(x, y, live.length(), out);
      case SUBTRACT -> Longs.subtract(x, y, live.length(), out);
      case MULTIPLY -> Longs.multiply(x, y, live.length(), out);
      case DIVIDE, QUOTIENT, REMAINDER -> divideLongs(x, y, live, out);
    };
  }

  private boolean divideLongs(Span x, Span y, Mask live, Span out) {
    boolean remainder = operator == Operator.REMAINDER;
    for (int row = 0; row < live.length(); row++) {
      long dividend = x.getLong(8L * row);
      long divisor = y.getLong(8L * row);
      if (divisor == 0 ? live.get(row) : dividend == Long.MIN_VALUE) {
        return false;
      }
      out.setLong(8L * row, divisor == 0 ? 0 : remainder ? dividend % divisor : dividend / divisor);
    }
    return true;
  }

  private MutableInteger apply(MutableInteger x, MutableInteger y) {
    return switch (operator) {
      case ADD -> x.add(y);
      case SUBTRACT -> x.add(y.negate());
      case MULTIPLY -> spare.setProduct(x, y);
      case DIVIDE, QUOTIENT, REMAINDER -> {
        if (y.signum() == 0) {
          throw RowErrors.divisionByZero(written);
        }
        x.divide(y, spare);
        yield operator == Operator.REMAINDER ? spare : x;
      }
    };
  }
}
