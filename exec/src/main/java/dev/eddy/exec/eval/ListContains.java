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
import java.util.List;

/// Whether any element of a list equals a value. Null elements match nothing.
final class ListContains extends ExprNode {
  private final Type type;
  private final ExprNode lists;
  private final ExprNode wanted;
  private final Evaluator equality;

  /// The elements of the live lists, end to end, and beside each the value wanted.
  private final Vector[] pairs = new Vector[2];

  ListContains(Term.Call call, ExprNode lists, ExprNode wanted, Parameters parameters) {
    type = call.type();
    this.lists = lists;
    this.wanted = wanted;
    List<Term> inputs =
        List.of(
            Builtin.element(call.operands().getFirst().type()),
            Builtin.wanted(call.operands().getLast().type()));
    equality = new Evaluator((Term) call.option(), inputs, parameters);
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
      pairs[0] = take(list.child(0), elements, w);
      pairs[1] = equality.reads(1) ? take(value, owners, w) : value;
      Vector equal = equality.evaluate(pairs, elements.count(), w);
      Mask hits = ResultVectors.live(equal.bits(), equal, scratch);
      for (int at = hits.nextSet(0); at < hits.length(); at = hits.nextSet(at + 1)) {
        result.bits().set(owners.get(at));
      }
    }
    scratch.rewind(mark);
    return result;
  }
}
