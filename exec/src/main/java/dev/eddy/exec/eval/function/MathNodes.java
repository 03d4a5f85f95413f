package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.exec.eval.node.UnaryBlockNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.MathFunction;
import dev.eddy.plan.term.Term;

/// The [MathFunction]s.
public final class MathNodes {
  private static final double LN_2 = Math.log(2);

  private MathNodes() {}

  public static ExprNode of(Term.Call call, MathFunction function, ExprNode[] operands) {
    return function.isBinary()
        ? new Binary(call, function, operands)
        : new Unary(call, function, operands[0]);
  }

  private static final class Unary extends UnaryBlockNode {
    private final MathFunction function;

    Unary(Term.Call call, MathFunction function, ExprNode operand) {
      super(call.type(), operand);
      this.function = function;
    }

    @Override
    protected boolean computeBlock(Vector values, Vector result, Block block) {
      double[] numbers = block.u;
      block.load(values, numbers, 0);
      if (function.isTest()) {
        for (int i = 0; i < block.count(); i++) {
          block.x[i] = test(numbers[i]) ? -1 : 0;
        }
        block.storeSigns(block.x, false, result.bits());
      } else {
        for (int i = 0; i < block.count(); i++) {
          numbers[i] = apply(numbers[i]);
        }
        block.store(numbers, result);
      }
      return true;
    }

    @Override
    protected void computeRow(Vector values, int row, Vector result, Mask live) {
      if (function.isTest()) {
        result.bits().put(row, test(values.doubleAt(row)));
      } else {
        Doubles.set(result.data(), row, apply(values.doubleAt(row)));
      }
    }

    private boolean test(double x) {
      return function == MathFunction.ISNAN
          ? Double.isNaN(x)
          : function == MathFunction.ISINF ? Double.isInfinite(x) : Double.isFinite(x);
    }

    private double apply(double x) {
      return switch (function) {
        case SQRT -> Math.sqrt(x);
        case CBRT -> Math.cbrt(x);
        case EXP -> Math.exp(x);
        case LN -> Math.log(x);
        case LOG2 -> log2(x);
        case LOG10 -> Math.log10(x);
        case SIN -> Math.sin(x);
        case COS -> Math.cos(x);
        case TAN -> Math.tan(x);
        case COT -> 1 / Math.tan(x);
        case ASIN -> Math.asin(x);
        case ACOS -> Math.acos(x);
        case ATAN -> Math.atan(x);
        case SINH -> Math.sinh(x);
        case COSH -> Math.cosh(x);
        case TANH -> Math.tanh(x);
        case DEGREES -> Math.toDegrees(x);
        case RADIANS -> Math.toRadians(x);
        default -> throw new AssertionError(function);
      };
    }

    /// Exact for a power of two, which a quotient of logarithms is not.
    private static double log2(double x) {
      double quotient = Math.log(x) / LN_2;
      double whole = Math.rint(quotient);
      return x == Math.scalb(1.0, (int) whole) ? whole : quotient;
    }
  }

  private static final class Binary extends RowNode {
    private final MathFunction function;

    Binary(Term.Call call, MathFunction function, ExprNode[] operands) {
      super(call, operands);
      this.function = function;
    }

    @Override
    protected void computeRow(int row, Vector result) {
      Doubles.set(result.data(), row, apply(real(0, row), real(1, row)));
    }

    private double apply(double x, double y) {
      return switch (function) {
        case LOG -> Math.log10(y) / Math.log10(x);
        // IEEE 754 gives 1 for these, where Java gives NaN.
        case POW -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
        case ATAN2 -> Math.atan2(x, y);
        default -> throw new AssertionError(function);
      };
    }
  }
}
