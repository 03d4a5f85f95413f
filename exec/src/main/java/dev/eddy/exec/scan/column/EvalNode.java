package dev.eddy.exec.scan.column;

import dev.eddy.exec.eval.Evaluator;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.term.Terms;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression on the selected rows of its inputs.
class EvalNode<S> extends ColumnNode<S> {
  private final Evaluator evaluator;
  private final boolean canFail;
  private final ColumnNode<S>[] inputs;
  private final Vector[] values;

  EvalNode(ScanContext context, Eval plan, ColumnNode<S>[] inputs) {
    super(context);
    evaluator = new Evaluator(plan.term(), context.parameters());
    canFail = Terms.canFail(plan.term());
    this.inputs = inputs;
    values = new Vector[inputs.length];
  }

  @Override
  public long boundary(S from, long row) {
    long end = Long.MAX_VALUE;
    for (ColumnNode<S> input : inputs) {
      end = Math.min(end, input.boundary(from, row));
    }
    return end;
  }

  @Override
  public boolean fetch(S from, long row, @Nullable Rows only) {
    boolean ready = true;
    for (ColumnNode<S> input : inputs) {
      ready &= input.fetch(from, row, only);
    }
    return ready;
  }

  @Override
  public Vector read(S from, long begin, Selection selection) {
    for (int i = 0; i < inputs.length; i++) {
      values[i] = inputs[i].readFlat(from, begin, selection);
    }
    return evaluator.evaluate(values, selection.count(), context.workspace());
  }

  @Override
  boolean canFail() {
    return canFail;
  }
}
