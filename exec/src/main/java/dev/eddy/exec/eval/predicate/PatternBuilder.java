package dev.eddy.exec.eval.predicate;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Matching;

/// Builds the predicate of a LIKE.
public final class PatternBuilder implements PredicateBuilder {
  private final Matching matching;
  private final Like like;

  public PatternBuilder(Matching matching, MemoryAccount memory) {
    this.matching = matching;
    like = new Like(memory);
  }

  @Override
  public Predicate predicate() {
    return like;
  }

  @Override
  public void start() {
    like.setEmpty();
  }

  @Override
  public void add(Comparison comparison, Scalar value, Scratch scratch) {
    Span pattern = value.bytes(scratch);
    like.set(pattern, 0, (int) pattern.length(), matching.escape(), matching.ignoreCase());
  }

  @Override
  public void finish(boolean negated, boolean hadNull, Scratch scratch) {
    if (negated && !hadNull) {
      like.negate();
    }
  }

  @Override
  public void release() {
    like.release();
  }
}
