package dev.eddy.exec.node;

import dev.eddy.exec.eval.Evaluator;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.term.Terms;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression on the selected rows of its inputs.
final class EvalNode extends Node {
  private final Evaluator evaluator;
  private final boolean canFail;
  private final Node[] inputs;
  private final Vector[] values;

  EvalNode(Nodes nodes, Eval plan) {
    super(nodes.worker());
    evaluator = new Evaluator(plan.term(), worker.parameters());
    canFail = Terms.canFail(plan.term());
    inputs = nodes.build(plan.children());
    values = new Vector[inputs.length];
  }

  @Override
  public long boundary(Layout layout, long row) {
    long end = layout.rowCount();
    for (Node input : inputs) {
      end = Math.min(end, input.boundary(layout, row));
    }
    return end;
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    boolean ready = true;
    for (Node input : inputs) {
      ready &= input.fetch(layout, row, only);
    }
    return ready;
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    for (int i = 0; i < inputs.length; i++) {
      values[i] = inputs[i].readFlat(layout, begin, selection);
    }
    return evaluator.evaluate(values, selection.count(), worker.workspace());
  }

  @Override
  boolean canFail() {
    return canFail;
  }
}
