package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.optimize.Conjuncts.Equality;
import dev.eddy.plan.term.Term;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Shrinks the right side of a join that can only build that side, where the left is far smaller.
/// The left side is worked out first, and a semi join with it keeps the right rows that could
/// match.
final class JoinReduction {
  private static final double SMALLER = 32;

  private final SharedRelations shared;
  private final Estimator estimator;
  private final Map<Integer, Relation> kept;

  /// @param kept gets each relation that this comes to share
  JoinReduction(SharedRelations shared, Estimator estimator, Map<Integer, Relation> kept) {

    this.shared = shared;
    this.estimator = estimator;
    this.kept = kept;
  }

  Relation apply(Relation.Join join) {
    if (!(join.kind().isAsOf() || join.kind() == JoinKind.SINGLE)) {
      return join;
    }
    BitSet left = Columns.ids(join.left().columns());
    List<Term> keys =
        join.conditions().stream().filter(term -> Equality.across(term, left) != null).toList();
    if (keys.isEmpty() || SMALLER * estimator.rows(join.left()) > estimator.rows(join.right())) {
      return join;
    }
    int number = shared.add(join.left());
    kept.put(number, join.left());
    Relation.SharedScan copy = shared.scan(number);
    UnaryOperator<Term> onCopy = Columns.replacing(join.left().columns(), copy.columns());
    List<Term> conditions = join.kind().isAsOf() ? join.conditions() : keys;
    Relation right =
        Relation.Join.of(
            JoinKind.SEMI, join.right(), copy, conditions.stream().map(onCopy).toList());
    return join.withInputs(List.of(shared.scanInPlace(number), right));
  }
}
