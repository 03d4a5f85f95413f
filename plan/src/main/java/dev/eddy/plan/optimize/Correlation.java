package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.term.Term;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.stream.Stream;

/// Tells which parts of one subquery read its parameters. One thread at a time.
final class Correlation {
  private final BitSet parameters;
  private final SharedRelations shared;
  private final IdentityHashMap<Relation, Boolean> known = new IdentityHashMap<>();

  Correlation(BitSet parameters, SharedRelations shared) {
    this.parameters = parameters;
    this.shared = shared;
  }

  BitSet parameters() {
    return parameters;
  }

  boolean isReadBy(Term term) {
    return Columns.readBy(term).intersects(parameters);
  }

  /// Whether a relation's own terms read a parameter.
  boolean isReadBy(Relation relation) {
    Stream<Term> terms =
        switch (relation) {
          case Relation.Filter filter -> filter.conjuncts().stream();
          case Relation.Join join -> join.conditions().stream();
          case Relation.Project project ->
              project.definitions().stream().map(Relation.Definition::term);
          // The planner has given the others columns to read.
          default -> Stream.empty();
        };
    return terms.anyMatch(this::isReadBy);
  }

  /// Whether a relation or any below it does.
  boolean within(Relation relation) {
    Boolean reads = parameters.isEmpty() ? Boolean.FALSE : known.get(relation);
    if (reads == null) {
      reads =
          isReadBy(relation)
              || (relation instanceof Relation.SharedScan scan && within(shared.get(scan.number())))
              || relation.inputs().stream().anyMatch(this::within);
      known.put(relation, reads);
    }
    return reads;
  }
}
