package dev.eddy.plan.bind;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.SelectClauses.Clause;
import dev.eddy.plan.logical.LogicalPlan;
import dev.eddy.plan.logical.Optimizer;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.logical.RowLimit;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds the clauses of one query, and makes its logical plan. One thread at a time.
public final class SelectBinder {
  private final Fields schema;
  private final Binder binder;
  private final Limits limits;
  private final List<Binder.Output> outputs = new ArrayList<>();
  private final Set<String> aliases = new HashSet<>();
  private final List<Term> conjuncts = new ArrayList<>();
  private final Set<Term> keys = new LinkedHashSet<>();
  private final List<Term> having = new ArrayList<>();
  private final List<BoundSelect.Ordering> order = new ArrayList<>();

  /// The terms that are computed after grouping, with where each was written.
  private final List<Written> results = new ArrayList<>();

  private record Written(Term term, Syntax at) {}

  private SelectBinder(Fields schema, Limits limits) {
    this.limits = limits;
    this.schema = schema;
    binder = new Binder(schema);
  }

  /// @throws BadQueryException for a syntax error, an unknown column or a type mismatch
  public static LogicalPlan bind(SelectClauses clauses, Fields schema, Limits limits) {
    return new SelectBinder(schema, limits).bind(clauses);
  }

  /// The column, or field of a struct, that `name` means.
  public static ColumnPath column(String name, Fields schema) {
    Binder binder = new Binder(schema);
    Syntax node = Syntax.of(binder.parse(name));
    ColumnPath path =
        binder.value(node) instanceof Term.Column column
            ? binder.table().sources().get(column)
            : null;
    if (path == null || path.equals(ColumnPath.ROW_INDEX)) {
      throw node.error("expected the name of a column");
    }
    return path;
  }

  /// @throws UnsupportedException if Eddy cannot read one of them
  public static List<ColumnPath> allColumns(Fields schema) {
    Binder binder = new Binder(schema);
    for (int i = 0; i < schema.size(); i++) {
      binder.column(i);
    }
    return List.copyOf(binder.table().sources().values());
  }

  private LogicalPlan bind(SelectClauses clauses) {
    select(clauses.get(Clause.SELECT));
    for (SelectItem item : clauses.get(Clause.WHERE)) {
      conjuncts.addAll(binder.conjuncts(parse(item)));
    }
    binder.allowAliases(outputs);
    clauses.get(Clause.GROUP_BY).forEach(this::groupBy);
    clauses.get(Clause.HAVING).forEach(this::having);
    clauses.get(Clause.ORDER_BY).forEach(this::orderBy);
    RowLimit rows = new RowLimit(rowCount(clauses, Clause.LIMIT), rowCount(clauses, Clause.OFFSET));
    boolean groups =
        !keys.isEmpty()
            || !clauses.get(Clause.HAVING).isEmpty()
            || results.stream().anyMatch(result -> Terms.hasAggregate(result.term()));
    if (clauses.reversed() && (groups || !order.isEmpty())) {
      throw new BadQueryException(
          "reverse() turns the table's own order round, so its query cannot aggregate or sort. Use ORDER BY with DESC");
    }
    BoundSelect select =
        new BoundSelect(
            outputs.stream().map(Binder.Output::term).toList(),
            List.copyOf(conjuncts),
            groups ? grouping() : null,
            List.copyOf(order),
            clauses.reversed(),
            rows);
    Relation root = new SelectPlanner(binder.ids()).plan(select, binder.table().sources());
    Fields result =
        new Fields(
            outputs.stream().map(Binder.Output::name).toList(),
            select.outputs().stream().map(Term::type).toList());
    return new LogicalPlan(Optimizer.optimize(root), result, binder.parameters(), select.sql());
  }

  private void select(List<SelectItem> items) {
    for (SelectItem item : items) {
      Syntax node = parse(item);
      add(binder.output(node), node);
    }
    for (int i = 0; items.isEmpty() && i < schema.size(); i++) {
      String name = schema.name(i);
      add(new Binder.Output(name, binder.column(i)), Syntax.of(Expr.column(name)));
    }
  }

  private void add(Binder.Output output, Syntax at) {
    outputs.add(output);
    results.add(new Written(output.term(), at));
    if (at instanceof Syntax.Alias) {
      aliases.add(output.name());
    }
  }

  /// A name means a column of the table if there is one, and else a selected column.
  private void groupBy(SelectItem item) {
    Syntax node = parseAmongOutputs(item);
    Term key = Coercion.comparable(positionOrValue(node), "GROUP BY", node);
    if (Terms.hasAggregate(key)) {
      throw node.error("GROUP BY cannot hold an aggregate");
    }
    keys.add(key);
  }

  private void having(SelectItem item) {
    Syntax node = parseAmongOutputs(item);
    for (Term conjunct : binder.groupConjuncts(node, keys)) {
      having.add(conjunct);
      results.add(new Written(conjunct, node));
    }
  }

  /// A name alone means a selected column if there is one, and else a column of the table.
  private void orderBy(SelectItem item) {
    Syntax node = parseSortKey(item);
    Syntax value = node instanceof Syntax.Order key ? key.operand() : node;
    Term selected = Names.selected(outputs, value);
    Term key =
        Coercion.comparable(
            selected != null ? selected : positionOrValue(value), "ORDER BY", value);
    boolean descending = node instanceof Syntax.Order sorted && sorted.isDescending();
    order.add(new BoundSelect.Ordering(key, descending));
    results.add(new Written(key, value));
  }

  private @Nullable Term rowCount(SelectClauses clauses, Clause clause) {
    List<SelectItem> items = clauses.get(clause);
    return items.isEmpty() ? null : binder.rowCount(parse(items.getFirst()), clause.name());
  }

  private Term positionOrValue(Syntax node) {
    Long position = node.integerLiteral();
    if (position == null) {
      return binder.value(node);
    }
    if (position <= 0 || position > outputs.size()) {
      throw node.error("a number here means a selected column, from 1 to " + outputs.size());
    }
    return outputs.get(position.intValue() - 1).term();
  }

  private Syntax parse(SelectItem item) {
    Expr expression =
        item instanceof SelectItem.Text text
            ? binder.parse(text.sql())
            : ((SelectItem.Built) item).expression();
    return Syntax.of(expression).checkDepth(limits.expressionDepth());
  }

  private Syntax parseAmongOutputs(SelectItem item) {
    return item instanceof SelectItem.Text(String text) && isName(text)
        ? Syntax.of(Expr.column(text))
        : parse(item);
  }

  private Syntax parseSortKey(SelectItem item) {
    if (item instanceof SelectItem.Text(String text) && !isName(text) && text.indexOf(' ') >= 0) {
      String name = text.substring(0, text.lastIndexOf(' '));
      String direction = text.substring(name.length() + 1).toUpperCase(Locale.ROOT);
      if (isName(name) && (direction.equals("ASC") || direction.equals("DESC"))) {
        return new Syntax.Order(direction.equals("DESC"), false, Syntax.of(Expr.column(name)), null);
      }
    }
    return parseAmongOutputs(item);
  }

  /// Whether text is exactly the name of a column, or an alias.
  private boolean isName(String text) {
    return aliases.contains(text) || schema.indexOf(text) >= 0;
  }

  private BoundSelect.Grouping grouping() {
    Set<Term.Aggregate> aggregates = new LinkedHashSet<>();
    results.forEach(result -> collect(result.term(), result.at(), aggregates));
    return new BoundSelect.Grouping(
        List.copyOf(keys), List.copyOf(aggregates), List.copyOf(having));
  }

  /// Finds a term's aggregates, and checks that it has one value for each group.
  private void collect(Term term, Syntax at, Set<Term.Aggregate> aggregates) {
    if (term instanceof Term.Aggregate aggregate) {
      aggregates.add(aggregate);
    } else if (!keys.contains(term)) {
      if (term instanceof Term.Column) {
        throw at.error(
            "column %s must be in GROUP BY, or within an aggregate such as first(%s)"
                .formatted(term, term));
      }
      for (Term operand : Terms.operands(term)) {
        collect(operand, at, aggregates);
      }
    }
  }
}
