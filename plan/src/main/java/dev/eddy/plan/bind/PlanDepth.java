package dev.eddy.plan.bind;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.Limits;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.syntax.Place;
import dev.eddy.plan.syntax.Syntax;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/// Refuses queries whose plans would take too much stack or time. One thread at a time.
final class PlanDepth {
  /// The most joins of one SELECT, or operands of one INTERSECT or EXCEPT.
  static final int MAX_JOINS = 256;

  /// The most relations on a path from a plan's root to a table.
  private static final int MAX_RELATIONS = 800;

  private final SharedRelations shared;
  private final Limits limits;
  private final IdentityHashMap<Relation, Integer> depths = new IdentityHashMap<>();

  PlanDepth(SharedRelations shared, Limits limits) {
    this.shared = shared;
    this.limits = limits;
  }

  Syntax checked(Syntax expression) {
    return expression.checkDepth(limits.expressionDepth());
  }

  static BadQueryException tooManyJoins(@Nullable Place at) {
    return Names.error(at, "a query may have at most " + MAX_JOINS + " joins and subqueries");
  }

  void check(Relation relation) {
    if (depthOf(relation) > MAX_RELATIONS) {
      throw new BadQueryException(
          "the statement stacks more than %d operators, through joins, subqueries or queries that read each other"
              .formatted(MAX_RELATIONS));
    }
  }

  private int depthOf(Relation relation) {
    Integer depth = depths.get(relation);
    if (depth == null) {
      int below =
          relation instanceof Relation.SharedScan scan ? depthOf(shared.get(scan.number())) : 0;
      for (Relation input : relation.inputs()) {
        below = Math.max(below, depthOf(input));
      }
      depth = below + 1;
      depths.put(relation, depth);
    }
    return depth;
  }
}
