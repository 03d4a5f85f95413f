package dev.eddy.exec.eval.cast;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.block.LongLoops;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowErrors;
import dev.eddy.exec.eval.node.UnaryBlockNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TypeRules;

/// Converts values to another type: a block at a time where that cannot go wrong, else row by row.
public abstract class CastNode extends UnaryBlockNode {
  private final Term.Cast cast;
  final Type from;
  final Type to;

  CastNode(Term.Cast cast, ExprNode operand) {
    super(cast.type(), operand);
    this.cast = cast;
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
    if (TypeRules.isList(to)) {
      return new ListCast(cast, operand);
    }
    if (to.shape() == Shape.VIEWS) {
      return to.kind() == Kind.UTF8 && from.kind() != Kind.UTF8 && from.kind() != Kind.BINARY
          ? new PrintCast(cast, operand)
          : new CastToBytes(cast, operand);
    }
    if (from.kind() == Kind.UTF8) {
      return new CastFromText(cast, operand);
    }
    return from.isFloat() || to.isFloat()
        ? new FloatCast(cast, operand)
        : new ExactCast(cast, operand);
  }

  /// Converts one row that is not null, and says whether it could.
  abstract boolean convert(Vector values, int row, Vector result);

  @Override
  protected final void computeRow(Vector values, int row, Vector result, Mask live) {
    if (!convert(values, row, result)) {
      if (!cast.lenient()) {
        throw RowErrors.badCast(cast, values, row);
      }
      live.clear(row);
      result.setValidity(live);
    }
  }

  /// Stores the longs of [Block#x]. Returns false if one that `allowed` lacks is an error.
  final boolean store(Block block, FixedPoint allowed, Vector result) {
    if (block.store(block.x, allowed, result)) {
      return true;
    }
    if (cast.lenient()) {
      block.store(block.x, result);
      LongLoops.markOutside(block.x, block.count(), allowed.minLong, allowed.maxLong, block.z);
      block.dropNegative(block.z, result);
    }
    return cast.lenient();
  }
}
