package dev.eddy.plan.optimize;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.logical.SharedRelations;
import dev.eddy.plan.optimize.Conjuncts.Equality;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Term;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Turns one subquery that reads the row around it into a join, so that it runs once for all rows.
/// It is used once.
///
/// The subquery knows the outer row by its *parameters*, columns that none of its relations gives.
/// Most read them only in filters, which then become the join's conditions. Any other is left to a
/// [DomainJoin].
public final class Decorrelator {
  /// A relation that reads no parameter, and the conditions that pick its rows for one outer row.
  private record Lifted(Relation relation, List<Term> conditions) {}

  private final ColumnIds ids;
  private final SharedRelations shared;
  private final List<Term.Column> parameters;
  private final List<Term> arguments;
  private final Correlation correlation;
  private final UnaryOperator<Term> bound;

  /// By the number of a shared relation: a scan of another that reads no parameter.
  private final Map<Integer, Lifted> liftedShared = new HashMap<>();

  /// @param arguments the value of each parameter, in terms of the outer row
  public Decorrelator(
      ColumnIds ids, SharedRelations shared, List<Term.Column> parameters, List<Term> arguments) {
    this.ids = ids;
    this.shared = shared;
    this.parameters = parameters;
    this.arguments = arguments;
    correlation = new Correlation(Columns.ids(parameters), shared);
    bound = Columns.replacing(parameters, arguments);
  }

  /// A semi, anti or mark join, by whether `inner` has a row.
  public Relation exists(
      JoinKind kind, Relation outer, Relation inner, Term.@Nullable Column mark) {
    Relation rows = inner;
    while (keepsSomeRow(rows)) {
      rows = rows.inputs().getFirst();
    }
    return correlation.within(rows)
        ? join(kind, outer, rows, List.of(), mark)
        : Relation.Join.of(kind, outer, atMost(1, rows), List.of(), mark);
  }

  private static boolean keepsSomeRow(Relation relation) {
    return relation instanceof Relation.Project
        || relation instanceof Relation.Sort
        || (relation instanceof Relation.Aggregate groups && !groups.keys().isEmpty())
        || (relation instanceof Relation.Limit(Relation _, RowLimit rows)
            && rows.offset() == null
            && rows.limit() instanceof Term.Literal limit
            && Selectivity.valueOf(limit) >= 1);
  }

  private static Relation atMost(long rows, Relation relation) {
    Term limit = new Term.Literal(Type.I64, new LiteralValue.Exact(BigDecimal.valueOf(rows)));
    return new Relation.Limit(relation, new RowLimit(limit, null));
  }

  /// Adds the columns of `inner`, which must have at most one row for each outer row.
  public Relation scalar(Relation outer, Relation inner) {
    Relation extended = oneRow(outer, inner);
    if (extended != null) {
      return extended;
    }
    return correlation.within(inner)
        ? join(JoinKind.SINGLE, outer, inner, List.of(), null)
        : Relation.Join.of(JoinKind.SINGLE, outer, atMost(2, inner), List.of());
  }

  /// As [#scalar] for a relation that has exactly one row; or null if `inner` is not seen to.
  private @Nullable Relation oneRow(Relation outer, Relation inner) {
    if (inner instanceof Relation.Project project) {
      Relation below = oneRow(outer, project.input());
      return below == null
          ? null
          : Relation.Project.extending(
              below, project.definitions().stream().map(each -> each.map(bound)).toList());
    }
    if (inner instanceof Relation.Values values) {
      return values.columns().isEmpty() && values.rows().size() == 1 ? outer : null;
    }
    if (!(inner instanceof Relation.Aggregate total) || !total.keys().isEmpty()) {
      return null;
    }
    if (!correlation.within(total)) {
      return Relation.Join.of(JoinKind.INNER, outer, total, List.of());
    }
    List<Definition> counts = new ArrayList<>();
    Lifted groups =
        liftAggregate(
            new Relation.Aggregate(
                total.input(), List.of(), DomainJoin.padded(total, ids, counts)));
    return groups == null
        ? null
        : Relation.Project.extending(
            Relation.Join.of(JoinKind.LEFT, outer, groups.relation, bind(groups.conditions)),
            counts);
  }

  private List<Term> bind(List<Term> terms) {
    return terms.stream().map(bound).toList();
  }

  /// Joins each outer row with the rows that `inner` has for it.
  public Relation join(
      JoinKind kind,
      Relation outer,
      Relation inner,
      List<Term> conditions,
      Term.@Nullable Column mark) {
    Lifted lifted = lift(inner);
    if (lifted == null) {
      return new DomainJoin(ids, shared, parameters, correlation)
          .join(kind, outer, inner, arguments, conditions, mark);
    }
    return Relation.Join.of(
        kind,
        outer,
        lifted.relation,
        FilterPushdown.concat(conditions, bind(lifted.conditions)),
        mark);
  }

  /// Null if something other than a filter reads a parameter, or a filter cannot be moved up.
  private @Nullable Lifted lift(Relation relation) {
    if (!correlation.within(relation)) {
      return new Lifted(relation, List.of());
    }
    if (relation instanceof Relation.Filter filter) {
      Lifted input = lift(filter.input());
      return input == null ? null : filtered(input, filter.conjuncts());
    }
    if (relation instanceof Relation.Join join) {
      return liftJoin(join);
    }
    if (relation instanceof Relation.Aggregate groups && !groups.keys().isEmpty()) {
      return liftAggregate(groups);
    }
    if (relation instanceof Relation.SharedScan scan) {
      return liftShared(scan);
    }
    if (!(relation instanceof Relation.Project project) || correlation.isReadBy(project)) {
      return null;
    }
    Lifted input = lift(project.input());
    if (input == null) {
      return null;
    }
    List<Term.Column> columns = new ArrayList<>(project.columns());
    columns.addAll(Columns.among(input.relation.columns(), Columns.readBy(input.conditions)));
    return new Lifted(
        new Relation.Project(input.relation, project.definitions(), columns), input.conditions);
  }

  private @Nullable Lifted liftShared(Relation.SharedScan scan) {
    Lifted body = liftedShared.get(scan.number());
    if (body == null) {
      Lifted rows = lift(shared.get(scan.number()));
      if (rows == null) {
        return null;
      }
      body = new Lifted(shared.scanInPlace(shared.add(rows.relation)), rows.conditions);
      liftedShared.put(scan.number(), body);
    }
    List<Term.Column> read =
        Columns.among(body.relation.columns(), Columns.readBy(body.conditions));
    List<Definition> own = read.stream().map(ids::copy).toList();
    return new Lifted(
        new Relation.SharedScan(
            ((Relation.SharedScan) body.relation).number(),
            Stream.concat(scan.outputs().stream(), own.stream()).toList()),
        body.conditions.stream().map(Columns.replacing(read, Definition.columns(own))).toList());
  }

  private Lifted filtered(Lifted input, List<Term> conjuncts) {
    List<Term> own = new ArrayList<>();
    List<Term> lifted = new ArrayList<>(input.conditions);
    for (Term conjunct : Conjuncts.factored(conjuncts)) {
      (correlation.isReadBy(conjunct) ? lifted : own).add(conjunct);
    }
    return new Lifted(Relation.Filter.of(input.relation, own), lifted);
  }

  private @Nullable Lifted liftJoin(Relation.Join join) {
    boolean inner = join.kind() == JoinKind.INNER;
    if (!inner
        && (join.kind() == JoinKind.FULL
            || correlation.isReadBy(join)
            || correlation.within(join.right()))) {
      return null;
    }
    Lifted left = lift(join.left());
    Lifted right = lift(join.right());
    if (left == null || right == null) {
      return null;
    }
    List<Term> conditions = FilterPushdown.concat(left.conditions, right.conditions);
    if (!inner) {
      return new Lifted(join.withInputs(List.of(left.relation, right.relation)), conditions);
    }
    Relation pairs = Relation.Join.of(JoinKind.INNER, left.relation, right.relation, List.of());
    return filtered(new Lifted(pairs, conditions), join.conditions());
  }

  /// Adds a key for each equality with the outer row.
  private @Nullable Lifted liftAggregate(Relation.Aggregate groups) {
    Lifted input = correlation.isReadBy(groups) ? null : lift(groups.input());
    if (input == null) {
      return null;
    }
    List<Term.Column> keys = new ArrayList<>(groups.keys());
    List<Definition> computed = new ArrayList<>();
    List<Term> conditions = new ArrayList<>();
    for (Term condition : input.conditions) {
      Equality key = Equality.across(condition, correlation.parameters());
      if (key != null) {
        Definition inner = ids.copy(key.right());
        computed.add(inner);
        keys.add(inner.column());
        conditions.add(DomainJoin.equal(key.left(), inner.column(), key.nullsMatch()));
      } else if (Columns.suffice(correlation.parameters(), condition)) {
        conditions.add(condition);
      } else {
        return null;
      }
    }
    Relation rows = Relation.Project.extending(input.relation, computed);
    return new Lifted(new Relation.Aggregate(rows, keys, groups.aggregates()), conditions);
  }
}
