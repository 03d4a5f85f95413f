package dev.eddy.exec.scan.column;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression on the selected rows of its inputs.
class EvalNode<S> extends ColumnNode<S> {
  private final Evaluator evaluator;

  /// The same expression of a text column's lengths, if it reads nothing else.
  private final @Nullable Evaluator overLengths;

  private final boolean canFail;
  private final boolean readsSegment;
  private final ColumnNode<S>[] inputs;
  private final Vector[] values;

  EvalNode(ScanContext context, Term term, ColumnNode<S>[] inputs) {
    super(context);
    evaluator = new Evaluator(term, context.parameters());
    Term lengths = inputs.length == 1 ? ofLengths(term) : null;
    overLengths = lengths == null ? null : new Evaluator(lengths, context.parameters());
    canFail = Terms.canFail(term);
    this.inputs = inputs;
    readsSegment = inputs.length == 1 && inputs[0] instanceof SegmentNode node && node.isWhole();
    values = new Vector[inputs.length];
  }

  private static @Nullable Term ofLengths(Term term) {
    Term.Column text = Terms.columns(term).getFirst();
    if (text.type().kind() != Kind.UTF8) {
      return null;
    }
    Type type = Type.I64.withNullability(text.type().isNullable());
    Term call = new Term.Call(Builtin.LENGTH, List.of(text), type);
    Term.Column lengths = new Term.Column(text.id(), type, call.toString(), false);
    Term replaced = Terms.replace(term, Map.of(call, lengths));
    return Terms.columns(replaced).equals(List.of(lengths)) ? replaced : null;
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
    Mask all = context.scratch().mask(selection.count()).fill(true);
    if (overLengths != null) {
      Vector lengths = inputs[0].readLengths(from, begin, selection);
      if (lengths != null) {
        values[0] = lengths;
        return overLengths.evaluate(values, all, context.workspace());
      }
    }
    for (int i = 0; i < inputs.length; i++) {
      values[i] =
          readsSegment
              ? context.decoded().read(inputs[i], from, begin, selection)
              : inputs[i].read(from, begin, selection);
    }
    return evaluator.evaluateUnexpanded(values, all, context.workspace());
  }

  @Override
  boolean canFail() {
    return canFail;
  }
}
