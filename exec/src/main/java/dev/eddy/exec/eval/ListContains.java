package dev.eddy.exec.eval;

import static dev.eddy.memory.compute.Vectors.take;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Builtin;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;

/// Whether any element of a list equals a value. Null elements match nothing.
final class ListContains extends ExprNode {
  private final Type type;
  private final ExprNode lists;
  private final ExprNode wanted;
  private final Evaluator equality;

  /// The inputs of `equality`: the elements of the live lists, end to end, and unless it is a
  /// constant, the value wanted beside each.
  private final Vector[] inputs;

  /// Where those two stand among the inputs, or -1 if `equality` does not read one.
  private final int elementInput;

  private final int wantedInput;

  ListContains(
      Term.Call call, Term equality, ExprNode lists, ExprNode wanted, Parameters parameters) {
    type = call.type();
    this.lists = lists;
    this.wanted = wanted;
    this.equality = new Evaluator(equality, parameters);
    List<Term.Column> columns = Terms.columns(equality);
    inputs = new Vector[columns.size()];
    elementInput = columns.indexOf(Builtin.element(call.operands().getFirst().type()));
    wantedInput = columns.indexOf(Builtin.wanted(call.operands().getLast().type()));
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector result = ResultVectors.zeros(type, reached.length(), scratch);
    Vector list = lists.evaluate(reached, w);
    Vector value = wanted.evaluate(reached, w);
    ResultVectors.setNulls(result, scratch.mask(reached.length()), list, value);
    int mark = scratch.mark();
    Rows live = scratch.rows(ResultVectors.live(reached, result, scratch));
    long total = 0;
    for (int i = 0; i < live.count(); i++) {
      total += list.listSize(live.get(i));
    }
    Rows elements = scratch.rows(VectorBuilder.checkLength(total));
    Rows owners = scratch.rows(elements.count());
    for (int i = 0, at = 0; i < live.count(); i++) {
      for (int row = live.get(i), j = 0; j < list.listSize(row); j++, at++) {
        elements.set(at, list.listOffset(row) + j);
        owners.set(at, row);
      }
    }
    if (total > 0) {
      if (elementInput >= 0) {
        inputs[elementInput] = take(list.child(0), elements, w);
      }
      if (wantedInput >= 0) {
        inputs[wantedInput] = take(value, owners, w);
      }
      Vector equal = equality.evaluate(inputs, elements.count(), w);
      Mask hits = ResultVectors.live(equal.bits(), equal, scratch);
      for (int at = hits.nextSet(0); at < hits.length(); at = hits.nextSet(at + 1)) {
        result.bits().set(owners.get(at));
      }
    }
    scratch.rewind(mark);
    return result;
  }
}
