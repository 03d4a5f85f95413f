package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Moves each condition as far down a plan as it keeps its meaning, and has [JoinOrder] arrange the
/// inner joins that it meets. One thread at a time.
final class FilterPushdown {
  /// A condition is not moved below a projection that would make it so many parts larger.
  private static final int MAX_GROWTH = 64;

  private final Estimator estimator;
  private final JoinReduction reduction;

  FilterPushdown(Estimator estimator, JoinReduction reduction) {
    this.estimator = estimator;
    this.reduction = reduction;
  }

  /// Some conditions, told apart by whether they may run below a relation.
  private record Split(List<Term> below, List<Term> above) {
    static Split of(List<Term> filters, java.util.function.Predicate<Term> mayMove) {
      Split split = new Split(new ArrayList<>(), new ArrayList<>());
      for (Term filter : filters) {
        boolean guarded = !split.above.isEmpty() && Conjuncts.needsGuard(filter);
        (!guarded && mayMove.test(filter) ? split.below : split.above).add(filter);
      }
      return split;
    }
  }

  Relation push(Relation relation) {
    return push(relation, List.of());
  }

  /// The rows of `relation` that meet `filters`. Its columns may change places only if it has a
  /// join that is under no projection.
  Relation push(Relation relation, List<Term> filters) {
    return switch (relation) {
      case Relation.Filter filter -> push(filter.input(), concat(filter.conjuncts(), filters));
      case Relation.Scan scan -> scan.withConjuncts(concat(scan.conjuncts(), filters));
      case Relation.Project project -> throughProject(project, filters);
      case Relation.Sort sort -> sort.withInput(push(sort.input(), filters));
      case Relation.Aggregate groups when !groups.keys().isEmpty() ->
          throughKeys(groups, Columns.ids(groups.keys()), filters);
      case Relation.Window window ->
          throughKeys(window, Columns.readBy(window.first().partition()), filters);
      case Relation.Unnest unnest ->
          throughKeys(unnest, Columns.ids(unnest.input().columns()), filters);
      case Relation.UnionAll union -> throughUnion(union, filters);
      case Relation.Join join -> throughJoin(simplified(join, filters), filters);
      default ->
          Relation.Filter.of(
              relation.withInputs(relation.inputs().stream().map(this::push).toList()), filters);
    };
  }

  static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private Relation throughProject(Relation.Project project, List<Term> filters) {
    Map<Integer, Term> defined = new HashMap<>();
    project.definitions().forEach(each -> defined.put(each.column().id(), each.term()));
    BitSet given = Columns.ids(project.input().columns());
    UnaryOperator<Term> lowered =
        term -> Terms.substitute(term, column -> defined.getOrDefault(column.id(), column));
    Split split =
        Split.of(
            filters,
            filter -> {
              Term below = lowered.apply(filter);
              return Terms.hasAtMost(below, Terms.size(filter) + MAX_GROWTH)
                  && Columns.suffice(given, below)
                  && Conjuncts.needsGuard(below) == Conjuncts.needsGuard(filter);
            });
    Relation input = push(project.input(), split.below.stream().map(lowered).toList());
    return Relation.Filter.of(project.withInput(input), split.above);
  }

  /// For a relation that treats alike all rows that have the same `keys`.
  private Relation throughKeys(Relation.Unary relation, BitSet keys, List<Term> filters) {
    Split split = Split.of(filters, f -> Columns.suffice(keys, f) && !Conjuncts.needsGuard(f));
    return Relation.Filter.of(relation.withInput(push(relation.input(), split.below)), split.above);
  }

  private Relation throughUnion(Relation.UnionAll union, List<Term> filters) {
    List<Relation> inputs = new ArrayList<>();
    for (Relation input : union.inputs()) {
      UnaryOperator<Term> own = Columns.replacing(union.columns(), input.columns());
      inputs.add(push(input, filters.stream().map(own).toList()));
    }
    return union.withInputs(inputs);
  }

  /// Has an outer join give no padded rows that `filters` would drop.
  static Relation.Join simplified(Relation.Join join, List<Term> filters) {
    JoinKind kind = join.kind();
    if (kind != JoinKind.LEFT && kind != JoinKind.FULL && kind != JoinKind.ASOF_LEFT) {
      return join;
    }
    Relation left = join.left();
    Relation right = join.right();
    boolean needsRight = Conjuncts.rejectNulls(filters, Columns.ids(right.columns()));
    if (kind != JoinKind.FULL) {
      JoinKind inner = kind == JoinKind.LEFT ? JoinKind.INNER : JoinKind.ASOF;
      return needsRight ? Relation.Join.of(inner, left, right, join.conditions()) : join;
    }
    if (Conjuncts.rejectNulls(filters, Columns.ids(left.columns()))) {
      return Relation.Join.of(
          needsRight ? JoinKind.INNER : JoinKind.LEFT, left, right, join.conditions());
    }
    return needsRight ? Relation.Join.of(JoinKind.LEFT, right, left, join.conditions()) : join;
  }

  private Relation throughJoin(Relation.Join join, List<Term> filters) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.INNER) {
      return new JoinOrder(this, estimator).arrange(join, filters);
    }
    BitSet left = Columns.ids(join.left().columns());
    BitSet right = Columns.ids(join.right().columns());
    Split outer =
        Split.of(
            filters,
            f -> kind != JoinKind.FULL && Columns.suffice(left, f) && !Conjuncts.needsGuard(f));
    List<Term> conditions =
        kind.isAsOf() ? join.conditions() : Conjuncts.factored(join.conditions());
    Split ofRight =
        Split.of(
            conditions, f -> kind != JoinKind.FULL && !kind.isAsOf() && Columns.suffice(right, f));
    Split ofLeft =
        Split.of(
            ofRight.above,
            f -> kind == JoinKind.SEMI && Columns.suffice(left, f) && !Conjuncts.needsGuard(f));
    Relation.Join pushed =
        Relation.Join.of(
            kind,
            push(join.left(), concat(outer.below, ofLeft.below)),
            push(join.right(), ofRight.below),
            ofLeft.above,
            join.mark());
    return Relation.Filter.of(reduction.apply(pushed), outer.above);
  }
}
