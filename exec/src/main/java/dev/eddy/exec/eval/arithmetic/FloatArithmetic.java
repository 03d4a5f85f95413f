package dev.eddy.exec.eval.arithmetic;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.vector.Scratch;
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

  @Override
  protected void compute(Vector a, Vector b, Mask live, Vector result, Workspace w) {
    Scratch scratch = w.scratch();
    int count = result.length();
    Span x = Longs.spread(Doubles.widen(a, scratch), a.length(), count, scratch);
    Span y = Longs.spread(Doubles.widen(b, scratch), b.length(), count, scratch);
    if (term.operator() == Operator.QUOTIENT) {
      for (int row = live.nextSet(0); row < count; row = live.nextSet(row + 1)) {
        if (Doubles.get(y, row) == 0) {
          throw RowErrors.divisionByZero(term);
        }
      }
    }
    Span out = Longs.destination(result, scratch);
    apply(term.operator(), x, y, count, out);
    // A result too large for its float is an infinity, and no error.
    Doubles.narrow(out, result);
  }

  private static void apply(Operator operator, Span x, Span y, int count, Span out) {
    switch (operator) {
      case ADD -> {
        for (int row = 0; row < count; row++) {
          Doubles.set(out, row, Doubles.get(x, row) + Doubles.get(y, row));
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < count; row++) {
          Doubles.set(out, row, Doubles.get(x, row) - Doubles.get(y, row));
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < count; row++) {
          Doubles.set(out, row, Doubles.get(x, row) * Doubles.get(y, row));
        }
      }
      case DIVIDE, QUOTIENT -> {
        for (int row = 0; row < count; row++) {
          Doubles.set(out, row, Doubles.get(x, row) / Doubles.get(y, row));
        }
      }
      case REMAINDER -> {
        for (int row = 0; row < count; row++) {
          Doubles.set(out, row, Doubles.get(x, row) % Doubles.get(y, row));
        }
      }
    }
  }
}
