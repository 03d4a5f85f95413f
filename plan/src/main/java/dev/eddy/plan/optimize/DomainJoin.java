package dev.eddy.plan.optimize;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Decorrelates a subquery of any shape, after Neumann and Kemper's "Unnesting Arbitrary Queries".
/// It is used once.
///
/// The *domain* is the distinct values that the outer rows give the parameters. Each relation that
/// reads one is rewritten to have its rows for every row of the domain, with columns that say
/// which.
///
/// Lists and structs cannot be keys. If a parameter is one, the domain has the number of the outer
/// row in its place, and a relation that reads it looks it up by that number.
final class DomainJoin {
  /// A relation that has its own columns and those of `domain`.
  private record Pushed(Relation relation, List<Term.Column> domain) {}

  private record SharedPush(int number, List<Term.Column> domain) {}

  private final ColumnIds ids;
  private final SharedRelations shared;
  private final List<Term.Column> parameters;
  private final Correlation correlation;
  private final Map<Integer, SharedPush> sharedPushes = new HashMap<>();
  private final List<Term.Column> plainParameters = new ArrayList<>();
  private final List<Term.Column> nestedParameters = new ArrayList<>();

  // The numbers of two shared relations. The outer rows end with the nested arguments, and then the
  // columns of the domain.
  private int outerRows;
  private int domain;

  DomainJoin(
      ColumnIds ids,
      SharedRelations shared,
      List<Term.Column> parameters,
      Correlation correlation) {
    this.ids = ids;
    this.shared = shared;
    this.parameters = parameters;
    this.correlation = correlation;
  }

  /// See [Decorrelator#join].
  Relation join(
      JoinKind kind,
      Relation outer,
      Relation inner,
      List<Term> arguments,
      List<Term> conditions,
      Term.@Nullable Column mark) {
    List<Definition> given = new ArrayList<>();
    List<Definition> nested = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      boolean isNested = Family.of(arguments.get(i).type()) == Family.NESTED;
      (isNested ? nested : given).add(ids.copy(arguments.get(i)));
      (isNested ? nestedParameters : plainParameters).add(parameters.get(i));
    }
    Relation extended = Relation.Project.extending(outer, concat(nested, given));
    if (!nested.isEmpty()) {
      given.add(ids.copy(Term.Window.rowNumber(List.of(), List.of())));
      extended = new Relation.Window(extended, List.of(given.getLast()));
    }
    outerRows = shared.add(extended);
    Relation.SharedScan copy = shared.scan(outerRows);
    domain =
        shared.add(new Relation.Aggregate(copy, last(copy.columns(), given.size()), List.of()));
    Pushed pushed = push(inner);
    return Relation.Join.of(
        kind,
        shared.scanInPlace(outerRows),
        pushed.relation,
        FilterPushdown.concat(conditions, same(Definition.columns(given), pushed.domain)),
        mark);
  }

  private static List<Term.Column> last(List<Term.Column> columns, int count) {
    return columns.subList(columns.size() - count, columns.size());
  }

  private static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  static Term equal(Term a, Term b, boolean nullsMatch) {
    return nullsMatch
        ? new Term.Call(new ScalarFunction.NotDistinct(), List.of(a, b), Type.BOOL)
        : new Term.Compare(Comparison.EQ, a, b);
  }

  private static List<Term> same(List<Term.Column> left, List<Term.Column> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> {
          Term a = left.get(i);
          Term b = right.get(i);
          return equal(a, b, a.type().isNullable() && b.type().isNullable());
        })
        .toList();
  }

  /// The aggregates of `total` for a left join to pad. Those that count get other columns, and
  /// `counts` gets the definitions that make theirs 0 where they are padded.
  static List<Definition> padded(Relation.Aggregate total, ColumnIds ids, List<Definition> counts) {
    List<Definition> aggregates = new ArrayList<>();
    for (Definition aggregate : total.aggregates()) {
      Type type = aggregate.column().type();
      aggregates.add(type.isNullable() ? aggregate : ids.copy(aggregate.term()));
      if (!type.isNullable()) {
        List<Term> values = List.of(aggregates.getLast().column().nullable(), number(0, type));
        counts.add(new Definition(aggregate.column(), new Term.Coalesce(values, type)));
      }
    }
    return aggregates;
  }

  private static Term number(long value, Type type) {
    return new Term.Literal(type, new LiteralValue.Exact(BigDecimal.valueOf(value)));
  }

  /// Rows that have a column for each parameter that some relation reads.
  ///
  /// @param terms rewrites that relation's terms to read those columns
  private record Parameterized(Relation rows, UnaryOperator<Term> terms) {}

  private Parameterized readableBy(Relation reader, Pushed input) {
    List<Term.Column> plain = input.domain.subList(0, plainParameters.size());
    if (!new Correlation(Columns.ids(nestedParameters), shared).isReadBy(reader)) {
      return new Parameterized(input.relation, Columns.replacing(plainParameters, plain));
    }
    Relation outer = shared.scan(outerRows);
    List<Term.Column> nested =
        last(outer.columns(), nestedParameters.size() + input.domain.size())
            .subList(0, nestedParameters.size());
    Term sameRow = equal(input.domain.getLast(), outer.columns().getLast(), false);
    return new Parameterized(
        Relation.Join.of(JoinKind.INNER, input.relation, outer, List.of(sameRow)),
        Columns.replacing(concat(plainParameters, nestedParameters), concat(plain, nested)));
  }

  private Pushed push(Relation relation) {
    if (!correlation.within(relation)) {
      Relation values = shared.scan(domain);
      return new Pushed(
          Relation.Join.of(JoinKind.INNER, relation, values, List.of()), values.columns());
    }
    return switch (relation) {
      case Relation.Limit limit -> pushLimit(limit);
      case Relation.Unary unary -> over(unary, push(unary.input()));
      case Relation.Join join -> pushJoin(join);
      case Relation.UnionAll union -> pushUnion(union);
      default -> pushShared((Relation.SharedScan) relation);
    };
  }

  private Pushed over(Relation.Unary relation, Pushed input) {
    Parameterized readable = readableBy(relation, input);
    Relation rows = readable.rows;
    if (relation instanceof Relation.Aggregate groups && groups.keys().isEmpty()) {
      return total(groups, input);
    }
    Relation pushed =
        switch (relation) {
          case Relation.Filter filter ->
              new Relation.Filter(rows, filter.conjuncts().stream().map(readable.terms).toList());
          case Relation.Project project ->
              new Relation.Project(
                  rows,
                  project.definitions().stream().map(each -> each.map(readable.terms)).toList(),
                  concat(project.columns(), input.domain));
          case Relation.Aggregate groups ->
              new Relation.Aggregate(
                  rows, concat(groups.keys(), input.domain), groups.aggregates());
          case Relation.Window window ->
              new Relation.Window(
                  rows,
                  window.functions().stream()
                      .map(each -> each.map(call -> partitioned((Term.Window) call, input.domain)))
                      .toList());
          default -> relation.withInput(rows);
        };
    return new Pushed(pushed, input.domain);
  }

  private static Term partitioned(Term.Window call, List<Term.Column> more) {
    return new Term.Window(
        call.function(),
        call.arguments(),
        concat(more, call.partition()),
        call.order(),
        call.type());
  }

  /// An aggregate without keys has a row even for a row of the domain that has no input.
  private Pushed total(Relation.Aggregate total, Pushed input) {
    List<Definition> counts = new ArrayList<>();
    Relation groups =
        new Relation.Aggregate(input.relation, input.domain, padded(total, ids, counts));
    Relation values = shared.scan(domain);
    Relation all =
        Relation.Join.of(JoinKind.LEFT, values, groups, same(values.columns(), input.domain));
    return new Pushed(Relation.Project.extending(all, counts), values.columns());
  }

  /// Numbers the rows for each row of the domain.
  private Pushed pushLimit(Relation.Limit limit) {
    Relation rows = limit.input();
    if (rows instanceof Relation.Project pick && pick.definitions().isEmpty()) {
      rows = pick.input();
    }
    List<Ordering> order = List.of();
    if (rows instanceof Relation.Sort sort) {
      order =
          sort.keys().stream().map(k -> new Ordering(k.column(), k.descending(), false)).toList();
      rows = sort.input();
    }
    Pushed input = push(rows);
    Definition number = ids.copy(Term.Window.rowNumber(input.domain, order));
    Term offset = orElse(limit.rows().offset(), 0);
    Term place = new Term.Arithmetic(Operator.SUBTRACT, number.column(), offset, Type.I64);
    List<Term> within =
        List.of(
            Term.Check.of(number.column(), Condition.Interval.of(Comparison.GT, offset)),
            Term.Check.of(
                place,
                Condition.Interval.of(
                    Comparison.LE, orElse(limit.rows().limit(), Long.MAX_VALUE))));
    return new Pushed(
        new Relation.Filter(new Relation.Window(input.relation, List.of(number)), within),
        input.domain);
  }

  private static Term orElse(@Nullable Term count, long absent) {
    Term fallback = number(absent, Type.I64);
    return count == null ? fallback : new Term.Coalesce(List.of(count, fallback), Type.I64);
  }

  private Pushed pushJoin(Relation.Join join) {
    JoinKind kind = join.kind();
    boolean toRight = kind == JoinKind.FULL || correlation.within(join.right());
    boolean toLeft = kind != JoinKind.INNER || !toRight || correlation.within(join.left());
    Pushed left = toLeft ? push(join.left()) : new Pushed(join.left(), List.of());
    Pushed right = toRight ? push(join.right()) : new Pushed(join.right(), List.of());
    Pushed either = toLeft ? left : right;
    List<Term> conditions = new ArrayList<>(join.conditions());
    Parameterized readable = readableBy(join, either);
    conditions.replaceAll(readable.terms);
    if (toLeft && toRight) {
      conditions.addAll(same(left.domain, right.domain));
    }
    Relation joined =
        Relation.Join.of(
            kind,
            toLeft ? readable.rows : left.relation,
            toLeft ? right.relation : readable.rows,
            conditions,
            join.mark());
    if (kind != JoinKind.FULL) {
      return new Pushed(joined, either.domain);
    }
    List<Definition> merged = new ArrayList<>();
    for (int i = 0; i < left.domain.size(); i++) {
      Term.Column own = left.domain.get(i);
      List<Term> sides = List.of(own.nullable(), right.domain.get(i).nullable());
      merged.add(ids.copy(new Term.Coalesce(sides, own.type())));
    }
    return new Pushed(Relation.Project.extending(joined, merged), Definition.columns(merged));
  }

  private Pushed pushUnion(Relation.UnionAll union) {
    List<Relation> inputs = new ArrayList<>();
    for (Relation input : union.inputs()) {
      Pushed pushed = push(input);
      inputs.add(
          new Relation.Project(pushed.relation, List.of(), concat(input.columns(), pushed.domain)));
    }
    List<Term.Column> own = shared.scan(domain).columns();
    return new Pushed(new Relation.UnionAll(inputs, concat(union.columns(), own)), own);
  }

  private Pushed pushShared(Relation.SharedScan scan) {
    SharedPush known = sharedPushes.get(scan.number());
    if (known == null) {
      Pushed body = push(shared.get(scan.number()));
      known = new SharedPush(shared.add(body.relation), body.domain);
      sharedPushes.put(scan.number(), known);
    }
    List<Definition> own = known.domain.stream().map(ids::copy).toList();
    return new Pushed(
        new Relation.SharedScan(known.number, concat(scan.outputs(), own)),
        Definition.columns(own));
  }
}
