package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Family;
import org.jspecify.annotations.Nullable;

/// CASE and COALESCE: each row takes its value from the first branch that accepts it, and no later
/// branch is reached by that row.
public final class ChoiceNode extends ExprNode {
  private final Type type;
  private final ExprNode[] operands;

  /// Whether each result but the last comes after its condition, or else accepts where it is not
  /// null.
  private final boolean conditional;

  private final @Nullable NestedMerge nested;

  public ChoiceNode(Type type, ExprNode[] operands, boolean conditional, Parameters parameters) {
    this.type = type;
    this.operands = operands;
    this.conditional = conditional;
    nested = Family.of(type) == Family.NESTED ? new NestedMerge(type, parameters) : null;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    int count = reached.length();
    Vector result =
        hasRows()
            ? scratch.fixed(type, count)
            : ResultVectors.zeros(nested == null ? type : Type.NULL, count, scratch);
    Mask filled = scratch.mask(count).fill(false);
    Mask waiting = scratch.copy(reached);
    if (nested != null) {
      nested.start(count, scratch);
    }
    for (int i = 0; i < operands.length && !waiting.isEmpty(); i++) {
      Mask taken = scratch.copy(waiting);
      if (conditional && i + 1 < operands.length) {
        int mark = scratch.mark();
        Vector condition = operands[i++].evaluate(waiting, w);
        ResultVectors.keepValid(taken, condition).and(condition.bits());
        scratch.rewind(mark);
      }
      if (!taken.isEmpty()) {
        take(operands[i], taken, waiting, filled.isEmpty(), result, w);
        filled.or(taken);
      }
    }
    if (hasRows() && filled.isEmpty()) {
      result.data().fill(0, (long) count * type.width(), 0);
    }
    return nested != null
        ? nested.finish()
        : result.setValidity(filled.count() == count ? null : filled);
  }

  /// Whether the values are of a fixed width, or are views.
  private boolean hasRows() {
    return type.shape() == Shape.FIXED || type.shape() == Shape.VIEWS;
  }

  /// Copies a branch's values for the `taken` rows, and leaves there those that were not null.
  ///
  /// @param first whether no row has a value yet, so that all may take the branch's
  private void take(
      ExprNode branch, Mask taken, Mask waiting, boolean first, Vector result, Workspace w) {
    // Strings and nested values go on borrowing from their branch, so its memory must stay.
    boolean borrows = nested != null || type.shape() == Shape.VIEWS;
    int mark = borrows ? 0 : w.scratch().mark();
    Vector values = branch.evaluateCompact(taken, w);
    if (conditional) {
      waiting.andNot(taken);
    }
    waiting.andNot(ResultVectors.keepValid(taken, values));
    if (nested != null) {
      nested.add(values, taken);
    } else if (type.shape() == Shape.BITS) {
      copyBits(values, taken, result.bits());
    } else if (first && !taken.isEmpty()) {
      RowCopy.all(values, result);
    } else if (!taken.isEmpty()) {
      RowCopy.some(values, taken, result, w);
    }
    if (!borrows) {
      w.scratch().rewind(mark);
    }
  }

  private static void copyBits(Vector values, Mask rows, Mask bits) {
    boolean compact = values.length() < rows.length();
    for (int index = 0; index < rows.wordCount(); index++) {
      long word = compact ? -values.bits().word(0) : values.bits().word(index);
      bits.setWord(index, bits.word(index) | (word & rows.word(index)));
    }
  }
}
