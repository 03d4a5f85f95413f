package dev.eddy.exec.operator;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.Map;

/// Tests rows against some conjuncts. Each sees only the rows that those before it kept. One thread
/// at a time.
public final class Conjunction {
  private final ColumnEvaluator[] conjuncts;
  private final Predicate isTrue = new Range().set(1, 1);

  /// @param given what each of the vectors that it will test holds
  public Conjunction(List<Term> conjuncts, List<Term.Column> given, Parameters parameters) {
    Map<Term.Column, Integer> known = ColumnEvaluator.positionsOf(given);
    this.conjuncts =
        conjuncts.stream()
            .map(conjunct -> new ColumnEvaluator(conjunct, known, parameters))
            .toArray(ColumnEvaluator[]::new);
  }

  /// A bit for each row that meets them all, in scratch. It may flatten `values` in place.
  public Mask test(Vector[] values, int rowCount, Workspace w) {
    Mask kept = w.scratch().mask(rowCount).fill(true);
    for (ColumnEvaluator conjunct : conjuncts) {
      Vector outcome = conjunct.evaluate(values, w.scratch().copy(kept), w);
      isTrue.test(Vectors.flatten(outcome, w), kept, w);
    }
    return kept;
  }
}
