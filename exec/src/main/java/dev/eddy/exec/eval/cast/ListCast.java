package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.LetNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.ElementRows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Converts the elements of lists, and gives the lists a fixed size or takes it away.
final class ListCast extends ExprNode {
  private final Term.Cast cast;
  private final Type to;
  private final ExprNode operand;
  private final LetNode.Subject elements = new LetNode.Subject();
  private final ExprNode converted;

  ListCast(Term.Cast cast, ExprNode operand) {
    this.cast = cast;
    this.operand = operand;
    to = cast.type();
    Type from = cast.operand().type().element();
    Term element = new Term.Column(0, from.nullable(), "element", false);
    converted =
        from.kind() == Kind.NULL
            ? elements
            : CastNode.of(new Term.Cast(element, to.element(), cast.lenient()), elements);
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Vector lists = operand.evaluate(reached, w);
    Mask live = ResultVectors.live(reached, lists, scratch);
    if (to.shape() == Shape.FIXED_LIST) {
      checkSizes(lists, live);
    }
    if (live.isEmpty()) {
      return Vectors.nulls(to, live.length(), scratch);
    }
    Vector values = convertElements(lists, live, w);
    Vector result =
        to.shape() == Shape.LIST
            ? withAnySize(lists, scratch).addChild(values)
            : scratch.vector(to, live.length()).addChild(endToEnd(lists, values, live, w));
    return result.setValidity(live.count() == reached.count() ? lists.validity() : live);
  }

  /// Clears the bits of lists of another size, if the cast is lenient.
  private void checkSizes(Vector lists, Mask live) {
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      if (lists.listSize(row) != to.listSize()) {
        if (!cast.lenient()) {
          throw RowErrors.badCast(cast, lists, row);
        }
        live.clear(row);
      }
    }
  }

  /// Only the elements of live lists can fail.
  private Vector convertElements(Vector lists, Mask live, Workspace w) {
    Vector values = lists.child(0);
    if (values.length() == 0 || values.type().kind() == Kind.NULL) {
      return Vectors.nulls(to.element(), values.length(), w.scratch());
    }
    if (converted == elements) {
      return values;
    }
    Mask used = w.scratch().mask(values.length()).fill(false);
    for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
      if (lists.listSize(row) > 0) {
        used.fill(lists.listOffset(row), lists.listOffset(row) + lists.listSize(row), true);
      }
    }
    elements.set(values);
    return converted.evaluate(used, w);
  }

  private Vector withAnySize(Vector lists, Scratch scratch) {
    Vector result = ResultVectors.emptyLists(to, lists.length(), scratch);
    for (int row = 0; row < lists.length(); row++) {
      ResultVectors.setList(result, row, lists.listOffset(row), lists.listSize(row));
    }
    return result;
  }

  /// The elements as lists of a fixed size hold them. A row that is not live gets the first ones.
  private Vector endToEnd(Vector lists, Vector values, Mask live, Workspace w) {
    int size = to.listSize();
    Rows starts = w.scratch().rows(live.length());
    Rows sizes = w.scratch().rows(live.length());
    boolean inPlace = values.length() == (long) size * live.length();
    for (int row = 0; row < live.length(); row++) {
      starts.set(row, live.get(row) ? lists.listOffset(row) : 0);
      sizes.set(row, size);
      inPlace &= !live.get(row) || starts.get(row) == row * size;
    }
    return inPlace ? values : Vectors.take(values, ElementRows.of(starts, sizes, w.scratch()), w);
  }
}
