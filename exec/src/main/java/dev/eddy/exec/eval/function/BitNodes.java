package dev.eddy.exec.eval.function;

import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.BitFunction;
import dev.eddy.plan.term.Term;

/// The [BitFunction]s.
public final class BitNodes {
  private BitNodes() {}

  public static ExprNode of(Term.Call call, BitFunction function, ExprNode[] operands) {
    return function.isBinary() ? new Binary(call, function, operands) : new Unary(call, operands);
  }

  private static final class Unary extends RowNode {
    Unary(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected void computeRow(int row, Vector result) {
      long bits = integer(0, row) & Mask.lowBits(8 * arguments[0].type().width());
      store(call.function() == BitFunction.NOT ? ~bits : Long.bitCount(bits), result, row);
    }
  }

  private static final class Binary extends BinaryNode {
    private final Term.Call call;
    private final BitFunction function;
    private final boolean unsigned;
    private final int bits;

    Binary(Term.Call call, BitFunction function, ExprNode[] operands) {
      super(call.type(), operands[0], operands[1]);
      this.call = call;
      this.function = function;
      unsigned = call.type().isUnsigned();
      bits = 8 * call.type().width();
    }

    @Override
    public boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
      long[] x = block.x;
      long[] y = block.y;
      if (function == BitFunction.SHIFT_LEFT
          || !block.load(a, 1, x, 0)
          || !block.load(b, 1, y, 0)) {
        return false;
      }
      for (int i = 0; i < block.count(); i++) {
        x[i] = apply(x[i], y[i]);
      }
      block.store(x, result);
      return true;
    }

    @Override
    public void computeRow(Vector a, Vector b, int row, Vector result, Mask live) {
      result
          .data()
          .setAt(bits / 8, row, apply(a.longAt(compactRow(a, row)), b.longAt(compactRow(b, row))));
    }

    private long apply(long x, long y) {
      return switch (function) {
        case AND -> x & y;
        case OR -> x | y;
        case XOR -> x ^ y;
        case SHIFT_RIGHT -> y < 0 || y >= bits ? 0 : unsigned ? x >>> y : x >> y;
        case SHIFT_LEFT -> shiftLeft(x, y);
        default -> throw new AssertionError(function);
      };
    }

    private long shiftLeft(long x, long distance) {
      if (!unsigned && (x < 0 || distance < 0)) {
        throw RowErrors.invalid(call, "a left shift cannot take a negative number");
      }
      int room = Long.numberOfLeadingZeros(x) - (64 - bits) - (unsigned ? 0 : 1);
      if (x != 0 && (distance < 0 || distance > room)) {
        throw RowErrors.overflow(call);
      }
      return x << distance;
    }
  }
}
