package dev.eddy.exec.eval.arithmetic;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.DoubleLoops;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;

/// IEEE arithmetic. Narrow floats are computed as doubles and rounded, which gives the same result.
public final class FloatArithmetic extends BinaryNode {
  private final Term.Arithmetic term;

  public FloatArithmetic(Term.Arithmetic term, ExprNode left, ExprNode right) {
    super(term.type(), left, right);
    this.term = term;
  }

  /// Whether an operand may stay as it is before a `cast`, since this converts it on the way.
  public static boolean converts(Term.Cast cast) {
    Type from = cast.operand().type();
    return cast.type().width() == 8 && from.isInteger() && from.kind() != Kind.U64;
  }

  @Override
  public boolean computeBlock(Vector a, Vector b, Vector result, Block block) {
    double[] u = block.u;
    double[] v = block.v;
    int count = block.count();
    block.load(a, u, 0);
    block.load(b, v, 1);
    if (term.operator() == Operator.QUOTIENT && DoubleLoops.hasZero(v, count)) {
      return false;
    }
    switch (term.operator()) {
      case ADD -> DoubleLoops.add(u, v, count);
      case SUBTRACT -> DoubleLoops.subtract(u, v, count);
      case MULTIPLY -> DoubleLoops.multiply(u, v, count);
      case DIVIDE, QUOTIENT -> DoubleLoops.divide(u, v, count);
      case REMAINDER -> DoubleLoops.remainder(u, v, count);
    }
    block.store(u, result);
    return true;
  }

  @Override
  public void computeRow(Vector a, Vector b, int row, Vector result, Mask live) {
    double x = valueAt(a, compactRow(a, row));
    double y = valueAt(b, compactRow(b, row));
    if (term.operator() == Operator.QUOTIENT && y == 0) {
      throw RowErrors.divisionByZero(term);
    }
    double answer =
        switch (term.operator()) {
          case ADD -> x + y;
          case SUBTRACT -> x - y;
          case MULTIPLY -> x * y;
          case DIVIDE, QUOTIENT -> x / y;
          case REMAINDER -> x % y;
        };
    // A result too large for its float is an infinity, and no error.
    Doubles.store(answer, result, row);
  }

  private static double valueAt(Vector values, int row) {
    return values.type().isFloat() ? values.doubleAt(row) : (double) values.longAt(row);
  }
}
