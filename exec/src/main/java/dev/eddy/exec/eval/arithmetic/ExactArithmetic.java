package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.IntLoops;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Operation;
import dev.eddy.memory.number.Divisor;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import org.jspecify.annotations.Nullable;

/// Arithmetic on integers, decimals and days, in which overflow is an error.
///
/// It first tries rows in bulk, as ints or longs. If anything overflows, it does the live rows
/// again at any size.
public final class ExactArithmetic extends BinaryNode {
  private final Term written;
  private final Operator operator;
  private final FixedPoint fixedPoint;
  private final Rescaler left;
  private final Rescaler right;

  /// The kernel to try first; null if there is none.
  private final @Nullable Operation kernel;

  /// Any result of up to two to this power, or down to its negative, is allowed, and so needs no
  /// test.
  private final int allowedBits;

  /// Whether ints hold both operands as they stand, and the result.
  private final boolean narrow;

  private final Divisor divisor = new Divisor(1);
  private final MutableInteger spare = new MutableInteger();

  /// @param written the term that errors name
  public ExactArithmetic(Term written, Term.Arithmetic term, ExprNode left, ExprNode right) {
    super(term.type(), left, right);
    this.written = written;
    operator = term.operator();
    fixedPoint = new FixedPoint(term.type());
    kernel = term.type().width() <= 8 ? kernelFor(operator) : null;
    allowedBits =
        term.type().isUnsigned()
            ? -1
            : Long.SIZE - 1 - Long.numberOfLeadingZeros(fixedPoint.maxLong);
    boolean aligned = operator != Operator.MULTIPLY;
    this.left =
        new Rescaler(aligned ? fixedPoint.scale - FixedPoint.scaleOf(term.left().type()) : 0, 1);
    this.right =
        new Rescaler(aligned ? fixedPoint.scale - FixedPoint.scaleOf(term.right().type()) : 0, 1);
    narrow =
        kernelFor(operator) != null
            && IntLoops.holds(term.type())
            && IntLoops.holds(term.left().type())
            && IntLoops.holds(term.right().type())
            && this.left.isIdentity()
            && this.right.isIdentity();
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
    if (kernel != null && (!narrow || w.kernels().allowsSimd())) {
      for (int width = KernelIntegers.widthFor(result.type()); width <= 8; width *= 2) {
        if (combine(kernel, width, a, b, result, w)) {
          return;
        }
      }
    }
    super.compute(a, b, live, result, w);
  }

  /// Computes all rows at `width`, and says whether every result is surely right and allowed.
  private boolean combine(
      Operation operation, int width, Vector a, Vector b, Vector result, Workspace w) {
    Span x = left.widened(a, width, w);
    Span y = x == null ? null : right.widened(b, width, w);
    if (x == null || y == null) {
      return false;
    }
    int count = result.length();
    boolean inPlace = width == result.type().width();
    Span out = inPlace ? result.data() : w.scratch().allocate((long) width * count);
    int bits = w.kernels().combine(width, operation, x, a.length(), y, b.length(), count, out);
    return (inPlace && bits <= allowedBits)
        || (bits <= 8 * width - 2 && KernelIntegers.store(out, width, fixedPoint, result, w));
  }

  @Override
  public boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
    if (narrow && computeInts(a, b, result, block)) {
      return true;
    }
    if (!left.load(a, block, block.x, 0) || !right.load(b, block, block.y, 1)) {
      return false;
    }
    int count = block.count();
    if (operator == Operator.MULTIPLY && result.type().width() == 16) {
      // Such a type has 38 digits, or all those of both operands.
      LongLoops.multiplyWide(block.x, block.y, count, block.words);
      result.data().copyFrom(16L * block.from(), block.words, 2 * count);
      return true;
    }
    boolean exact =
        switch (operator) {
          case ADD -> LongLoops.add(block.x, block.y, count, block.z);
          case SUBTRACT -> LongLoops.subtract(block.x, block.y, count, block.z);
          case MULTIPLY -> LongLoops.multiply(block.x, block.y, count, block.z);
          case DIVIDE, QUOTIENT, REMAINDER -> divide(block, block.isCompact(b));
        };
    return exact && block.store(block.z, fixedPoint, result);
  }

  private boolean computeInts(Vector a, Vector b, Vector result, Block block) {
    int[] x = block.ints;
    int[] y = block.moreInts;
    block.loadInts(a, x);
    block.loadInts(b, y);
    int bits =
        operator == Operator.ADD
            ? IntLoops.add(x, y, block.count())
            : operator == Operator.SUBTRACT
                ? IntLoops.subtract(x, y, block.count())
                : IntLoops.multiply(x, y, block.count());
    block.store(x, result);
    return bits <= allowedBits
        || (bits <= Integer.SIZE - 2
            && IntLoops.within(
                x, block.count(), (int) fixedPoint.minLong, (int) fixedPoint.maxLong));
  }

  private boolean divide(Block block, boolean byConstant) {
    int count = block.count();
    long constant = block.y[0];
    if (byConstant && Math.abs(constant) > 1) {
      divisor.set(Math.abs(constant)).truncate(block.x, block.z, count);
      LongLoops.multiplyAdd(block.z, count, Long.signum(constant), 0);
    } else if (!LongLoops.divide(block.x, block.y, count, block.z)) {
      return false;
    }
    if (operator == Operator.REMAINDER) {
      LongLoops.remainders(block.x, block.y, count, block.z);
    }
    return true;
  }

  @Override
  public void computeRow(Vector a, Vector b, int row, Vector result, Mask live) {
    if (!fixedPoint.store(apply(left.load(a, row), right.load(b, row)), result, row)) {
      throw RowErrors.overflow(written, a, compactRow(a, row), operator, b, compactRow(b, row));
    }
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
