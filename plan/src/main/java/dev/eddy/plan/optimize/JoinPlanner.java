package dev.eddy.plan.optimize;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.JoinCondition.Bound;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.optimize.Conjuncts.Equality;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.plan.term.TypeRules;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Turns a join into a hash join: chooses the side to build, and finds its keys and bounds.
final class JoinPlanner {
  /// With fewer rows for each key, testing them all is quicker than sorting them.
  private static final double ROWS_WORTH_SORTING = 32;

  private final ColumnIds ids;
  private final Estimator estimator;
  private final ColumnPruning pruning;

  JoinPlanner(ColumnIds ids, Estimator estimator, ColumnPruning pruning) {
    this.ids = ids;
    this.estimator = estimator;
    this.pruning = pruning;
  }

  /// One side, and the columns that its keys and bounds need it to compute.
  private final class Side {
    final Relation relation;
    final Map<Term, Definition> computed = new LinkedHashMap<>();
    final List<Term.Column> used = new ArrayList<>();

    Side(Relation relation) {
      this.relation = relation;
    }

    Term.Column column(Term term) {
      used.add(
          term instanceof Term.Column column
              ? column
              : computed.computeIfAbsent(term, ids::copy).column());
      return used.getLast();
    }

    Relation prune(BitSet needed) {
      return pruning.input(
          Relation.Project.extending(relation, List.copyOf(computed.values())), needed, used);
    }
  }

  /// See [ColumnPruning#prune].
  Relation plan(Relation.Join join, List<Term.Column> wanted) {
    BitSet needed = Columns.ids(wanted);
    if (join.mark() != null && !needed.get(join.mark().id())) {
      return pruning.prune(join.left(), wanted);
    }
    boolean buildsLeft = buildsLeft(join);
    Side probe = new Side(buildsLeft ? join.right() : join.left());
    Side build = new Side(buildsLeft ? join.left() : join.right());
    List<Term> residual = new ArrayList<>();
    List<JoinCondition.Key> keys = findKeys(join.conditions(), probe, build, residual);
    List<Bound> bounds =
        join.kind().isAsOf()
                || keys.isEmpty()
                || estimator.rowsPerKey(build.relation, build.used) > ROWS_WORTH_SORTING
            ? findBounds(residual, probe, build, join.kind().isAsOf())
            : List.of();

    needed.or(Columns.readBy(residual));
    Relation probed = probe.prune(needed);
    Relation built = build.prune(needed);
    List<Term.Column> given = new ArrayList<>(probed.columns());
    given.addAll(built.columns());
    JoinCondition condition = exact(keys, bounds, residual, Columns.exactly(given));
    List<Term.Column> columns =
        buildsLeft
            ? join.kind().columns(built.columns(), probed.columns(), join.mark())
            : join.kind().columns(probed.columns(), built.columns(), join.mark());
    return new Relation.HashJoin(
        join.kind(),
        buildsLeft,
        probed,
        built,
        condition,
        join.mark(),
        ColumnPruning.lookUp(wanted, columns));
  }

  private static JoinCondition exact(
      List<JoinCondition.Key> keys,
      List<Bound> bounds,
      List<Term> residual,
      UnaryOperator<Term> exact) {
    UnaryOperator<Term.Column> of = column -> (Term.Column) exact.apply(column);
    return new JoinCondition(
        keys.stream()
            .map(k ->
                new JoinCondition.Key(of.apply(k.probe()), of.apply(k.build()), k.nullsMatch()))
            .toList(),
        bounds.stream()
            .map(b -> new Bound(of.apply(b.build()), b.comparison(), of.apply(b.probe())))
            .toList(),
        residual.stream().map(exact).toList());
  }

  private boolean buildsLeft(Relation.Join join) {
    double left = estimator.rows(join.left());
    double right = estimator.rows(join.right());
    return switch (join.kind()) {
      case INNER, FULL -> left < right;
      // Holding the left side means keeping track of its rows, and giving them on one thread.
      case LEFT -> 2 * left < right;
      // Without a key it would also mean visiting every match, where one for each row will do.
      case SEMI, ANTI, MARK -> 2 * left < right && hasKey(join);
      case SINGLE, ASOF, ASOF_LEFT -> false;
    };
  }

  private static boolean hasKey(Relation.Join join) {
    BitSet left = Columns.ids(join.left().columns());
    return join.conditions().stream().anyMatch(term -> Equality.across(term, left) != null);
  }

  /// Adds the conditions that the keys do not settle to `rest`.
  private static List<JoinCondition.Key> findKeys(
      List<Term> conditions, Side probe, Side build, List<Term> rest) {
    BitSet probed = Columns.ids(probe.relation.columns());
    List<JoinCondition.Key> keys = new ArrayList<>();
    for (Term condition : conditions) {
      Equality key = Equality.across(condition, probed);
      if (key == null) {
        rest.add(condition);
        continue;
      }
      Type common = commonType(key.left().type(), key.right().type());
      keys.add(
          new JoinCondition.Key(
              probe.column(asKey(key.left(), common)),
              build.column(asKey(key.right(), common)),
              key.nullsMatch()));
      if (common != null && (rounds(key.left(), common) || rounds(key.right(), common))) {
        rest.add(condition);
      }
    }
    return keys;
  }

  private static boolean rounds(Term value, Type common) {
    return common.kind() == DataType.Kind.DECIMAL
        && value.type().kind() == DataType.Kind.DECIMAL
        && common.scale() < value.type().scale();
  }

  /// What two types that compare must both become; null if they will do as they are.
  private static @Nullable Type commonType(Type a, Type b) {
    boolean longs =
        a.isInteger()
            && b.isInteger()
            && a.kind() != DataType.Kind.U64
            && b.kind() != DataType.Kind.U64;
    return longs || TypeRules.same(a, b) || a.shape() == Shape.VIEWS
        ? null
        : TypeRules.common(a, b);
  }

  /// A value that the common type cannot hold equals none of the other side's, as a null does. A
  /// wide decimal is matched by its digits.
  private static Term asKey(Term value, @Nullable Type common) {
    Term same =
        common == null || TypeRules.same(value.type(), common)
            ? value
            : new Term.Cast(value, common.nullable(), true);
    Type type = same.type();
    return type.shape() == Shape.FIXED && type.width() > 8
        ? new Term.Cast(same, Type.UTF8.withNullability(type.isNullable()), false)
        : same;
  }

  /// Takes the conditions that the bounds settle out of `rest`.
  private static List<Bound> findBounds(List<Term> rest, Side probe, Side build, boolean asOf) {
    BitSet built = Columns.ids(build.relation.columns());
    Term upper = null;
    Term lower = null;
    for (Term condition : rest) {
      Term.Compare bound = asBound(condition, built);
      if (bound != null && (asOf || !Conjuncts.needsGuard(bound))) {
        boolean isUpper =
            bound.comparison() == Comparison.LT || bound.comparison() == Comparison.LE;
        upper = upper == null && isUpper ? condition : upper;
        lower = lower == null && !isUpper ? condition : lower;
      }
    }
    List<Bound> bounds = new ArrayList<>();
    for (Term condition : Stream.of(upper, lower).filter(Objects::nonNull).toList()) {
      Term.Compare bound = requireNonNull(asBound(requireNonNull(condition), built));
      Term.Column column = build.column(bound.left());
      bounds.add(new Bound(column, bound.comparison(), probe.column(bound.right())));
      if (column.id() == bounds.getFirst().build().id()) {
        rest.remove(condition);
      }
    }
    return bounds;
  }

  /// An inequality with the build side on its left; or null if `condition` cannot be a bound.
  private static Term.@Nullable Compare asBound(Term condition, BitSet built) {
    if (!(condition instanceof Term.Compare(Comparison comparison, Term left, Term right))
        || comparison == Comparison.EQ
        || comparison == Comparison.NE
        || left.type().width() > 8
        || right.type().width() > 8) {
      return null;
    }
    Type common = commonType(left.type(), right.type());
    Term a = common == null ? left : widened(left, common);
    Term b = common == null ? right : widened(right, common);
    if (a == null || b == null) {
      return null;
    }
    if (Conjuncts.areApart(a, b, built)) {
      return new Term.Compare(comparison, a, b);
    }
    return Conjuncts.areApart(b, a, built) ? new Term.Compare(comparison.mirrored(), b, a) : null;
  }

  /// Null if some value could fail to convert, or would be too wide.
  private static @Nullable Term widened(Term value, Type type) {
    if (TypeRules.same(value.type(), type)) {
      return value;
    }
    Term cast = new Term.Cast(value, type.withNullability(value.type().isNullable()), false);
    return type.width() > 8 || Terms.canFail(cast) ? null : cast;
  }
}
