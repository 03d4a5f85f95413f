package dev.eddy.plan.optimize;

import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Has each relation give only the columns that are wanted of it, and each term read its columns
/// exactly as the input has them. It has [JoinPlanner] choose how each join runs. One thread at a
/// time.
final class ColumnPruning {
  private final JoinPlanner joins;
  private final Map<Integer, BitSet> wantedOfShared = new HashMap<>();

  ColumnPruning(ColumnIds ids, Estimator estimator) {
    joins = new JoinPlanner(ids, estimator, this);
  }

  /// The columns that the relations pruned so far read of a shared one; null if none reads it.
  @Nullable BitSet wantedOfShared(int number) {
    return wantedOfShared.get(number);
  }

  /// The same rows, with the columns that have the ids of `wanted`, in that order.
  Relation prune(Relation relation, List<Term.Column> wanted) {
    BitSet needed = Columns.ids(wanted);
    return switch (relation) {
      case Relation.Scan scan -> scan(scan, wanted);
      case Relation.Limit limit -> limit.withInput(prune(limit.input(), wanted));
      case Relation.Project project -> project(project, wanted);
      case Relation.Join join -> joins.plan(join, wanted);
      case Relation.Filter filter -> {
        Relation input = input(filter.input(), needed, filter.conjuncts());
        yield pick(new Relation.Filter(input, exact(filter.conjuncts(), input)), wanted);
      }
      case Relation.Sort sort -> pick(sort(sort, needed), wanted);
      case Relation.Aggregate groups -> pick(aggregate(groups, needed), wanted);
      case Relation.Window window -> {
        List<Definition> functions = those(window.functions(), needed);
        Relation input = input(window.input(), needed, termsOf(functions));
        yield pick(
            functions.isEmpty()
                ? input
                : new Relation.Window(input, exactDefinitions(functions, input)),
            wanted);
      }
      case Relation.Unnest unnest -> {
        Relation input = input(unnest.input(), needed, termsOf(unnest.elements()));
        List<Definition> elements = exactDefinitions(unnest.elements(), input);
        yield pick(new Relation.Unnest(input, elements, unnest.keepsEmpty()), wanted);
      }
      case Relation.Values values -> pick(values(values, needed), wanted);
      case Relation.UnionAll union -> pick(union(union, needed), wanted);
      case Relation.SharedScan scan -> {
        List<Definition> outputs = those(scan.outputs(), needed);
        wantedOfShared
            .computeIfAbsent(scan.number(), _ -> new BitSet())
            .or(Columns.readBy(termsOf(outputs)));
        yield pick(new Relation.SharedScan(scan.number(), outputs), wanted);
      }
      case Relation.Fetch _, Relation.HashJoin _ ->
          throw new IllegalArgumentException("the plan has been optimized already");
    };
  }

  /// Prunes a relation to those of its columns that are needed, or that some terms read.
  Relation input(Relation relation, BitSet needed, List<? extends Term> terms) {
    BitSet all = Columns.readBy(terms);
    all.or(needed);
    return prune(relation, Columns.among(relation.columns(), all));
  }

  private static List<Definition> those(List<Definition> definitions, BitSet needed) {
    return definitions.stream().filter(each -> needed.get(each.column().id())).toList();
  }

  private static List<Term> termsOf(List<Definition> definitions) {
    return definitions.stream().map(Definition::term).toList();
  }

  private static List<Term> exact(List<Term> terms, Relation input) {
    return terms.stream().map(Columns.exactly(input.columns())).toList();
  }

  private static List<Definition> exactDefinitions(List<Definition> definitions, Relation input) {
    UnaryOperator<Term> exact = Columns.exactly(input.columns());
    return definitions.stream().map(definition -> definition.map(exact)).toList();
  }

  /// The members of `given` that have the ids of `wanted`, in that order.
  static List<Term.Column> lookUp(List<Term.Column> wanted, List<Term.Column> given) {
    return wanted.stream().map(Columns.exactly(given)).map(Term.Column.class::cast).toList();
  }

  private static Relation pick(Relation relation, List<Term.Column> wanted) {
    return Relation.Project.picking(relation, lookUp(wanted, relation.columns()));
  }

  private static Relation scan(Relation.Scan scan, List<Term.Column> wanted) {
    BitSet used = Columns.readBy(scan.conjuncts());
    used.or(Columns.ids(wanted));
    Map<Term.Column, ColumnPath> sources = new LinkedHashMap<>(scan.sources());
    sources.keySet().removeIf(column -> !used.get(column.id()));
    return new Relation.Scan(
        scan.table(),
        sources,
        exact(scan.conjuncts(), scan),
        lookUp(wanted, scan.columns()).stream().map(Definition::of).toList(),
        scan.reversed(),
        scan.wanted());
  }

  private Relation project(Relation.Project project, List<Term.Column> wanted) {
    BitSet needed = Columns.ids(wanted);
    List<Definition> kept = new ArrayList<>();
    for (Definition definition : project.definitions().reversed()) {
      if (needed.get(definition.column().id())) {
        kept.add(definition);
        needed.or(Columns.readBy(definition.term()));
      }
    }
    if (kept.isEmpty()) {
      return prune(project.input(), wanted);
    }
    Relation input = input(project.input(), needed, List.of());
    List<Term.Column> given = new ArrayList<>(input.columns());
    given.addAll(Definition.columns(kept));
    UnaryOperator<Term> exact = Columns.exactly(given);
    return new Relation.Project(
        input,
        kept.reversed().stream().map(each -> each.map(exact)).toList(),
        lookUp(wanted, given));
  }

  private Relation sort(Relation.Sort sort, BitSet needed) {
    List<Term.Column> keys = sort.keys().stream().map(Relation.SortKey::column).toList();
    Relation input = input(sort.input(), needed, keys);
    List<Term.Column> exact = lookUp(keys, input.columns());
    return new Relation.Sort(
        input,
        IntStream.range(0, keys.size())
            .mapToObj(i -> new Relation.SortKey(exact.get(i), sort.keys().get(i).descending()))
            .toList(),
        sort.wanted());
  }

  private Relation aggregate(Relation.Aggregate groups, BitSet needed) {
    List<Definition> aggregates = those(groups.aggregates(), needed);
    List<Term.Column> keys = Columns.among(groups.keys(), Columns.ids(groups.keys()));
    BitSet operands = Columns.readBy(termsOf(aggregates));
    operands.andNot(Columns.ids(keys));
    List<Term.Column> read = new ArrayList<>(keys);
    read.addAll(Columns.among(groups.input().columns(), operands));
    Relation input = prune(groups.input(), read);
    return new Relation.Aggregate(
        input, input.columns().subList(0, keys.size()), exactDefinitions(aggregates, input));
  }

  private static Relation values(Relation.Values values, BitSet needed) {
    return new Relation.Values(
        keep(values.columns(), values.columns(), needed),
        values.rows().stream().map(row -> keep(row, values.columns(), needed)).toList());
  }

  private Relation union(Relation.UnionAll union, BitSet needed) {
    List<Relation> inputs = new ArrayList<>();
    for (Relation input : union.inputs()) {
      inputs.add(prune(input, keep(input.columns(), union.columns(), needed)));
    }
    return new Relation.UnionAll(inputs, keep(union.columns(), union.columns(), needed));
  }

  /// The items that are in the positions of the needed columns.
  private static <T> List<T> keep(List<T> items, List<Term.Column> columns, BitSet needed) {
    return IntStream.range(0, items.size())
        .filter(i -> needed.get(columns.get(i).id()))
        .mapToObj(items::get)
        .toList();
  }
}
