package dev.eddy.plan.bind;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.syntax.FromSyntax;
import dev.eddy.plan.syntax.FromSyntax.JoinType;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.plan.term.TypeRules;
import java.util.ArrayList;
import java.util.List;

/// Plans one join of a FROM clause, whose conditions have been bound.
///
/// @param lateral what the right side reads of the left
record JoinBuilder(
    BindContext context, FromSyntax.Join join, List<Term> conditions, OuterRow lateral) {
  Relation build(Relation left, Relation right) {
    if (join.type() == JoinType.INNER && !join.asOf()) {
      return new RowPlanner(context, pair(JoinKind.INNER, left, right, List.of()))
          .filter(conditions)
          .relation();
    }
    RowPlanner lefts = new RowPlanner(context, left);
    RowPlanner rights = new RowPlanner(context, right);
    List<Term> placed = conditions.stream().map(term -> place(term, lefts, rights)).toList();
    if (join.asOf()) {
      return asOf(lefts.relation(), rights.relation(), placed);
    }
    return join.type() == JoinType.RIGHT
        ? pair(JoinKind.LEFT, rights.relation(), lefts.relation(), placed)
        : pair(JoinKind.valueOf(join.type().name()), lefts.relation(), rights.relation(), placed);
  }

  private Relation pair(JoinKind kind, Relation left, Relation right, List<Term> on) {
    return context
        .decorrelator(lateral.parameters(), lateral.arguments())
        .join(kind, left, right, on, null);
  }

  /// Has the side that a subquery reads work it out.
  private Term place(Term term, RowPlanner left, RowPlanner right) {
    if (!(term instanceof Term.Deferred)) {
      return Terms.map(term, operand -> place(operand, left, right));
    }
    if (!reads(term, right.relation())) {
      return left.place(term);
    }
    if (reads(term, left.relation())) {
      throw join.place()
          .error(
              "Eddy does not support a subquery that reads both sides in the condition of this kind of join");
    }
    return right.place(term);
  }

  private static boolean reads(Term term, Relation side) {
    return Columns.readBy(term).intersects(Columns.ids(side.columns()));
  }

  private Relation asOf(Relation left, Relation right, List<Term> on) {
    if (join.type() != JoinType.INNER && join.type() != JoinType.LEFT) {
      throw join.place().error("Eddy does not support ASOF " + join.type() + " JOIN");
    }
    List<Term> keys = new ArrayList<>();
    List<Term> nearest = new ArrayList<>();
    for (Term condition : on) {
      List<Term> sides = Terms.operands(condition);
      boolean compares =
          condition instanceof Term.Compare compare
              ? compare.comparison() != Comparison.NE
              : condition instanceof Term.Call call
                  && call.function() instanceof ScalarFunction.NotDistinct;
      if (!compares
          || !(areApart(sides.get(0), sides.get(1), left, right)
              || areApart(sides.get(1), sides.get(0), left, right))) {
        throw join.place()
            .error(
                "an ASOF JOIN takes equalities of its two sides and one inequality. Move %s to WHERE, or to a subquery"
                    .formatted(Sql.brief(condition)));
      }
      if (condition instanceof Term.Compare compare && compare.comparison() != Comparison.EQ) {
        nearest.add(ofOneType(compare));
      } else {
        keys.add(condition);
      }
    }
    if (nearest.size() != 1) {
      throw join.place().error("an ASOF JOIN needs exactly one inequality, such as t.ts >= q.ts");
    }
    nearest.addAll(keys);
    return Relation.Join.of(
        join.type() == JoinType.LEFT ? JoinKind.ASOF_LEFT : JoinKind.ASOF, left, right, nearest);
  }

  private boolean areApart(Term a, Term b, Relation left, Relation right) {
    return reads(a, left)
        && Columns.suffice(Columns.ids(left.columns()), a)
        && reads(b, right)
        && Columns.suffice(Columns.ids(right.columns()), b);
  }

  private Term ofOneType(Term.Compare compare) {
    Type type = TypeRules.common(compare.left().type(), compare.right().type());
    if (type == null || type.shape() != Shape.FIXED || type.width() > 8) {
      throw join.place()
          .error(
              "the inequality of an ASOF JOIN needs times, or numbers that one type of up to 8 bytes holds, but got %s and %s"
                  .formatted(
                      Coercion.describe(compare.left()), Coercion.describe(compare.right())));
    }
    return new Term.Compare(
        compare.comparison(),
        Coercion.cast(compare.left(), type),
        Coercion.cast(compare.right(), type));
  }
}
