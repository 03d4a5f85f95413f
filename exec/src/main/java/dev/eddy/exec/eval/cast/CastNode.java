package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.ResultVectors;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;

/// Converts values to another type: all at once where that cannot go wrong, else row by row.
public abstract class CastNode extends ExprNode {
  private final Term.Cast cast;
  private final ExprNode operand;
  final Type from;
  final Type to;

  CastNode(Term.Cast cast, ExprNode operand) {
    this.cast = cast;
    this.operand = operand;
    from = cast.operand().type();
    to = cast.type();
  }

  public static ExprNode of(Term.Cast cast, ExprNode operand) {
    Type from = cast.operand().type();
    Type to = cast.type();
    // A variant is already held as the text that it is cast to.
    if (from.nullable().equals(to.nullable()) || from.kind() == Kind.VARIANT) {
      return operand;
    }
    if (to.shape() == Shape.VIEWS) {
      return new CastToBytes(cast, operand);
    }
    if (from.kind() == Kind.UTF8) {
      return new CastFromText(cast, operand);
    }
    return from.isFloat() || to.isFloat()
        ? new FloatCast(cast, operand)
        : new ExactCast(cast, operand);
  }

  /// Tries to convert every row, null or not, and says whether it did.
  boolean convertAll(Vector values, Vector result, Scratch scratch) {
    return false;
  }

  /// Comes before the calls to [#convert] for the `live` rows.
  void prepare(Vector values, Mask live, Vector result, Scratch scratch) {}

  /// Converts one row that is not null, and says whether it could.
  abstract boolean convert(Vector values, int row, Vector result);

  @Override
  public final Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    int count = reached.length();
    Vector values = operand.evaluate(reached, w);
    Vector result = ResultVectors.allocate(to, count, scratch).setValidity(values.validity());
    int mark = scratch.mark();
    boolean done = convertAll(values, result, scratch);
    scratch.rewind(mark);
    if (done) {
      return result;
    }
    if (to.shape() != Shape.BITS) {
      result.data().fill(0, (long) count * to.width(), 0);
    }
    Mask live = ResultVectors.live(reached, values, scratch);
    prepare(values, live, result, scratch);
    for (int row = live.nextSet(0); row < count; row = live.nextSet(row + 1)) {
      if (!convert(values, row, result)) {
        if (!cast.lenient()) {
          throw RowErrors.badCast(cast, values, row);
        }
        live.clear(row);
        result.setValidity(live);
      }
    }
    return result;
  }
}
