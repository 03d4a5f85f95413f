package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.function.ListNodes;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;

/// Looks for a value among the elements of a list, for `list_contains`, or among the keys of a map,
/// for the value that goes with it. Null elements match nothing.
final class ListSearch extends CallNode {
  private final boolean isMap;
  private final Equality equality;

  ListSearch(Term.Call call, ExprNode[] operands, Parameters parameters) {
    super(call, operands);
    isMap = call.function() instanceof ScalarFunction.MapValue;
    equality = new Equality(call, parameters);
  }

  @Override
  protected Vector compute(Mask live, Workspace w) {
    Scratch scratch = w.scratch();
    Mask found = scratch.mask(live.length()).fill(false);
    Rows matches = ResultVectors.zeroRows(live.length(), scratch);
    int mark = scratch.mark();
    search(scratch.rows(live), found, matches, w);
    scratch.rewind(mark);
    return isMap
        ? ListNodes.pick(call.type(), arguments[0].child(0).child(1), matches, found, w)
        : scratch.vector(call.type(), live.length()).setBits(found);
  }

  /// Compares the elements of the live lists, end to end, and notes each list's first match.
  private void search(Rows live, Mask found, Rows matches, Workspace w) {
    Scratch scratch = w.scratch();
    Vector lists = arguments[0];
    long total = 0;
    for (int i = 0; i < live.count(); i++) {
      total += lists.listSize(live.get(i));
    }
    if (total == 0) {
      return;
    }
    Rows elements = scratch.rows(VectorBuilder.checkLength(total));
    Rows owners = scratch.rows(elements.count());
    for (int i = 0, at = 0; i < live.count(); i++) {
      for (int row = live.get(i), j = 0; j < lists.listSize(row); j++, at++) {
        elements.set(at, lists.listOffset(row) + j);
        owners.set(at, row);
      }
    }
    Vector searched = Vectors.take(isMap ? lists.child(0).child(0) : lists.child(0), elements, w);
    Vector wanted = equality.readsWanted() ? Vectors.take(expanded(1, w), owners, w) : null;
    Mask hits = equality.test(searched, wanted, scratch.mask(elements.count()).fill(true), w);
    for (int at = hits.nextSet(0); at < hits.length(); at = hits.nextSet(at + 1)) {
      if (!found.get(owners.get(at))) {
        found.set(owners.get(at));
        matches.set(owners.get(at), elements.get(at));
      }
    }
  }
}
