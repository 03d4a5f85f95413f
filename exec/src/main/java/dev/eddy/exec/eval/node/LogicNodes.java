package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// The operators of three-valued logic.
public final class LogicNodes {
  private LogicNodes() {}

  /// AND or OR. An operand is reached only by the rows that those before it left undecided.
  public static final class Chain extends ExprNode {
    private final Type type;
    private final ExprNode[] operands;

    /// The value that decides a row: true for OR, and false for AND.
    private final boolean decisive;

    public Chain(Type type, ExprNode[] operands, boolean decisive) {
      this.type = type;
      this.operands = operands;
      this.decisive = decisive;
    }

    @Override
    public Vector evaluate(Mask reached, Workspace w) {
      Scratch scratch = w.scratch();
      Mask undecided = scratch.copy(reached);
      Mask unknown = scratch.mask(reached.length()).fill(false);
      long flip = decisive ? 0 : -1L;
      for (int i = 0; i < operands.length && !undecided.isEmpty(); i++) {
        int mark = scratch.mark();
        Vector values = operands[i].evaluate(undecided, w);
        Mask validity = values.validity();
        for (int index = 0, words = undecided.wordCount(); index < words; index++) {
          long valid = validity == null ? -1L : validity.word(index);
          long open = undecided.word(index) & ~((values.bits().word(index) ^ flip) & valid);
          undecided.setWord(index, open);
          unknown.setWord(index, (unknown.word(index) | ~valid) & open);
        }
        scratch.rewind(mark);
      }
      Vector result = scratch.vector(type, reached.length()).setBits(undecided);
      if (decisive) {
        undecided.invert();
      }
      if (!unknown.isEmpty()) {
        unknown.invert();
        result.setValidity(unknown);
      }
      return result;
    }
  }

  public static final class Not extends ExprNode {
    private final ExprNode operand;

    public Not(ExprNode operand) {
      this.operand = operand;
    }

    @Override
    public Vector evaluate(Mask reached, Workspace w) {
      Vector values = operand.evaluate(reached, w);
      Mask bits = w.scratch().copy(values.bits());
      bits.invert();
      return w.scratch()
          .vector(values.type(), reached.length())
          .setBits(bits)
          .setValidity(values.validity());
    }
  }

  public static final class IsNull extends ExprNode {
    private final ExprNode operand;
    private final boolean negated;

    public IsNull(ExprNode operand, boolean negated) {
      this.operand = operand;
      this.negated = negated;
    }

    @Override
    public Vector evaluate(Mask reached, Workspace w) {
      Mask bits = ResultVectors.live(reached, operand.evaluate(reached, w), w.scratch());
      if (!negated) {
        bits.invert();
      }
      return w.scratch().vector(Type.BOOL, reached.length()).setBits(bits);
    }
  }
}
