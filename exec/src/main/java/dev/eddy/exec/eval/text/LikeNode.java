package dev.eddy.exec.eval.text;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.exec.eval.node.BinaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Term;

/// A LIKE whose pattern may vary by row, and so is compiled for each.
public final class LikeNode extends BinaryNode {
  private final Matching matching;
  private final boolean negated;
  private final Like like;

  public LikeNode(Term.Like term, ExprNode text, ExprNode pattern, Parameters parameters) {
    super(term.type(), text, pattern);
    matching = term.matching();
    negated = term.negated();
    like = new Like(parameters.memory());
    parameters.onRelease(like::release);
  }

  @Override
  public void computeRow(Vector text, Vector pattern, int row, Vector result, Mask live) {
    int at = compactRow(pattern, row);
    like.set(
        pattern.byteSpan(at),
        pattern.byteOffset(at),
        pattern.byteLength(at),
        matching.escape(),
        matching.ignoreCase());
    result.bits().put(row, like.matches(text, compactRow(text, row)) != negated);
  }
}
