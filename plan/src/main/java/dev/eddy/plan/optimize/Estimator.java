package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.optimize.Conjuncts.Equality;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnStatistics;
import dev.eddy.table.TableStatistics;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Guesses how many rows a relation has, from its tables' statistics. One thread at a time.
final class Estimator {
  /// Two keys are taken to have the same values unless one has this many times more of them.
  private static final double SAME_DOMAIN = 16;

  /// A condition on an aggregate usually picks out few groups.
  private static final double GROUPS_KEPT = 0.1;

  private static final double ELEMENTS_PER_LIST = 8;
  private static final double USUAL_LIMIT = 100;

  private final IntFunction<TableStatistics> tables;
  private final IntFunction<Relation> shared;
  private final IdentityHashMap<Relation, Double> known = new IdentityHashMap<>();

  /// By id, for each column of a table, or copy of one, in a relation that has been estimated.
  private final Map<Integer, Supplier<ColumnStatistics>> columns = new HashMap<>();

  private final Selectivity selectivity = new Selectivity(this::statistics);

  Estimator(IntFunction<TableStatistics> tables, IntFunction<Relation> shared) {
    this.tables = tables;
    this.shared = shared;
  }

  /// At least 1.
  double rows(Relation relation) {
    Double rows = known.get(relation);
    if (rows == null) {
      relation.inputs().forEach(this::rows);
      rows = Math.clamp(estimate(relation), 1, 1e30);
      known.put(relation, rows);
    }
    return rows;
  }

  private double estimate(Relation relation) {
    return switch (relation) {
      case Relation.Scan scan -> {
        TableStatistics table = tables.apply(scan.table());
        scan.sources().forEach((column, path) -> columns.put(column.id(), () -> table.of(path)));
        yield table.rowCount() * selectivity.ofAll(scan.conjuncts());
      }
      case Relation.Filter filter ->
          rows(filter.input())
              * Math.min(
                  selectivity.ofAll(filter.conjuncts()),
                  filter.input() instanceof Relation.Aggregate ? GROUPS_KEPT : 1);
      case Relation.Project project -> {
        noteCopies(project.definitions());
        yield rows(project.input());
      }
      case Relation.SharedScan scan -> {
        double rows = rows(shared.apply(scan.number()));
        noteCopies(scan.outputs());
        yield rows;
      }
      case Relation.Aggregate groups ->
          Math.min(rows(groups.input()), distinct(groups.keys(), rows(groups.input()) / 4));
      case Relation.Limit limit -> Math.min(rows(limit.input()), limitOf(limit.rows().limit()));
      case Relation.Unnest unnest -> rows(unnest.input()) * ELEMENTS_PER_LIST;
      case Relation.Unary unary -> rows(unary.input());
      case Relation.Values values -> values.rows().size();
      case Relation.UnionAll union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case Relation.Join join -> estimateJoin(join);
      case Relation.Fetch _, Relation.HashJoin _ ->
          throw new IllegalArgumentException("the plan has been optimized already");
    };
  }

  private static double limitOf(@Nullable Term limit) {
    double rows = limit == null ? Double.POSITIVE_INFINITY : Selectivity.valueOf(limit);
    return Double.isNaN(rows) ? USUAL_LIMIT : rows;
  }

  private void noteCopies(List<Definition> definitions) {
    for (Definition definition : definitions) {
      Supplier<ColumnStatistics> original =
          definition.term() instanceof Term.Column column ? columns.get(column.id()) : null;
      if (original != null) {
        columns.put(definition.column().id(), original);
      }
    }
  }

  private @Nullable ColumnStatistics statistics(Term term) {
    Term value = term instanceof Term.Cast cast ? cast.operand() : term;
    Supplier<ColumnStatistics> found =
        value instanceof Term.Column column ? columns.get(column.id()) : null;
    return found == null ? null : found.get();
  }

  /// The values that some keys could take together, whatever filters they have been through.
  ///
  /// @param unknown those of a key that has no statistics
  private double distinct(List<? extends Term> keys, double unknown) {
    double product = 1;
    double most = 1;
    for (Term key : keys) {
      ColumnStatistics column = statistics(key);
      product *= column == null ? Math.max(unknown, 1) : column.distinct();
      most = Math.max(most, column == null ? unknown : column.rows());
    }
    return Math.min(product, most);
  }

  /// The rows of a relation that each value of some keys has.
  double rowsPerKey(Relation relation, List<? extends Term> keys) {
    return rows(relation) / distinct(keys, rows(relation));
  }

  private double estimateJoin(Relation.Join join) {
    double left = rows(join.left());
    double pairs =
        pairs(join.left(), join.right(), Columns.ids(join.left().columns()), join.conditions());
    return switch (join.kind()) {
      case INNER -> pairs;
      case LEFT -> Math.max(left, pairs);
      case FULL -> Math.max(left + rows(join.right()), pairs);
      case SEMI -> Math.min(left, pairs);
      case ANTI -> left / 2;
      case SINGLE, MARK, ASOF, ASOF_LEFT -> left;
    };
  }

  /// The pairs of rows that meet some conditions.
  double pairs(Relation left, Relation right, BitSet leftColumns, List<Term> conditions) {
    double leftRows = rows(left);
    double rightRows = rows(right);
    List<Term> leftKeys = new ArrayList<>();
    List<Term> rightKeys = new ArrayList<>();
    List<Term> others = new ArrayList<>();
    for (Term condition : conditions) {
      Equality key = Equality.across(condition, leftColumns);
      if (key == null) {
        others.add(condition);
      } else {
        leftKeys.add(key.left());
        rightKeys.add(key.right());
      }
    }
    double a = distinct(leftKeys, leftRows);
    double b = distinct(rightKeys, rightRows);
    // Each count is only an upper bound, and that of a foreign key may be far too high.
    double domain =
        Math.max(a, b) <= SAME_DOMAIN * Math.min(a, b) ? Math.min(a, b) : Math.max(a, b);
    return leftRows * rightRows / domain * selectivity.ofAll(others);
  }
}
