package dev.eddy.plan.bind;

import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.Relation.Definition;
import dev.eddy.plan.syntax.QuerySyntax;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/// Binds what lines up the columns of several rows or queries: VALUES and the set operations.
final class SetBinder {
  private final QueryBinder queries;
  private final BindContext context;

  SetBinder(QueryBinder queries) {
    this.queries = queries;
    context = queries.context;
  }

  BoundQuery values(QuerySyntax.Values values) {
    Binder binder = new Binder(queries, new Scope(context.coercion), Map.of());
    List<Syntax> first = values.rows().getFirst();
    List<List<Term>> rows = new ArrayList<>();
    for (List<Syntax> row : values.rows()) {
      if (row.size() != first.size()) {
        throw row.getFirst()
            .error(
                "this row has %d values, and the first has %d".formatted(row.size(), first.size()));
      }
      rows.add(new ArrayList<>(row.stream().map(cell -> binder.perRow(cell, "VALUES")).toList()));
    }
    List<Term.Column> columns = new ArrayList<>();
    for (Syntax at : first) {
      int column = columns.size();
      List<Term> cells =
          context.coercion.unify(rows.stream().map(row -> row.get(column)).toList(), "VALUES", at);
      IntStream.range(0, rows.size()).forEach(row -> rows.get(row).set(column, cells.get(row)));
      columns.add(columnFor("col" + column, cells));
    }
    List<String> names = columns.stream().map(Term.Column::sql).toList();
    if (rows.stream().flatMap(List::stream).allMatch(Terms::isConstant)) {
      return new BoundQuery(new Relation.Values(columns, rows), names);
    }
    List<Relation> each =
        rows.stream()
            .map(row -> new RowPlanner(context, Relation.Values.oneRow()).project(row))
            .toList();
    return new BoundQuery(new Relation.UnionAll(each, columns), names);
  }

  private Term.Column columnFor(String name, List<Term> values) {
    boolean nullable = values.stream().anyMatch(value -> value.type().isNullable());
    return context.ids.named(name, values.getFirst().type().withNullability(nullable));
  }

  BoundQuery combine(QuerySyntax.SetOperation operation) {
    boolean union = operation.operator() == QuerySyntax.SetOperator.UNION;
    if (!union && operation.operands().size() > PlanDepth.MAX_JOINS) {
      throw PlanDepth.tooManyJoins(operation.place());
    }
    List<BoundQuery> operands = operation.operands().stream().map(queries::bind).toList();
    List<String> names = operands.getFirst().names();
    if (operation.byName()) {
      Map<String, String> all = new LinkedHashMap<>();
      operands.forEach(q -> q.names().forEach(n -> all.putIfAbsent(n.toLowerCase(Locale.ROOT), n)));
      names = List.copyOf(all.values());
    }
    List<Term.Column> columns = new ArrayList<>();
    List<Relation> inputs = align(operands, names, operation, columns);
    Relation rows = union ? new Relation.UnionAll(inputs, columns) : compare(inputs, operation);
    if (!operation.all()) {
      rows = new Relation.Aggregate(rows, rows.columns(), List.of());
    }
    return new BoundQuery(rows, names);
  }

  /// Gives the operands the same types, and adds a column of each to `columns`.
  private List<Relation> align(
      List<BoundQuery> operands,
      List<String> names,
      QuerySyntax.SetOperation operation,
      List<Term.Column> columns) {
    String what = operation.operator().name();
    Syntax at = new Syntax.Star(operation.place());
    List<List<Definition>> converted = new ArrayList<>();
    for (BoundQuery operand : operands) {
      if (!operation.byName() && operand.names().size() != names.size()) {
        throw at.error(
            "the queries of %s have %d and %d columns"
                .formatted(what, names.size(), operand.names().size()));
      }
      converted.add(new ArrayList<>());
    }
    List<List<Term.Column>> given = operands.stream().map(q -> q.relation().columns()).toList();
    for (String name : names) {
      List<Term> values = new ArrayList<>();
      for (int i = 0; i < operands.size(); i++) {
        int index =
            operation.byName() ? Names.indexOf(operands.get(i).names(), name) : columns.size();
        values.add(index < 0 ? Literals.NULL : given.get(i).get(index));
      }
      values = context.coercion.unify(values, what, at);
      if (!operation.all() || operation.operator() != QuerySyntax.SetOperator.UNION) {
        Coercion.comparable(values.getFirst(), what, at);
      }
      for (int i = 0; i < operands.size(); i++) {
        converted.get(i).add(context.ids.copy(values.get(i)));
      }
      columns.add(columnFor(Sql.name(name), values));
    }
    return IntStream.range(0, operands.size())
        .<Relation>mapToObj(i ->
            new Relation.Project(
                operands.get(i).relation(), converted.get(i), Definition.columns(converted.get(i))))
        .toList();
  }

  /// INTERSECT or EXCEPT. With ALL, the n-th copy of a row matches only the n-th on the other side.
  private Relation compare(List<Relation> inputs, QuerySyntax.SetOperation operation) {
    JoinKind kind =
        operation.operator() == QuerySyntax.SetOperator.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    Relation rows = inputs.getFirst();
    List<Term.Column> columns = rows.columns();
    for (Relation other : inputs.subList(1, inputs.size())) {
      Relation left = operation.all() ? numbered(rows) : rows;
      Relation right = operation.all() ? numbered(other) : other;
      List<Term.Column> theirs = right.columns();
      List<Term> same = new ArrayList<>();
      for (Term.Column column : left.columns()) {
        List<Term> sides = List.of(column, theirs.get(same.size()));
        same.add(new Term.Call(new ScalarFunction.NotDistinct(), sides, Type.BOOL));
      }
      rows = new Relation.Project(Relation.Join.of(kind, left, right, same), List.of(), columns);
    }
    return rows;
  }

  private Relation numbered(Relation rows) {
    return new Relation.Window(
        rows, List.of(context.ids.copy(Term.Window.rowNumber(rows.columns(), List.of()))));
  }
}
