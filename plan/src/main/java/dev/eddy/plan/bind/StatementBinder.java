package dev.eddy.plan.bind;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Binds the clauses of one query, which must be given in SQL's order, since that numbers the
/// parameters. Each item is SQL text or an [Expr]. One thread at a time.
public final class StatementBinder {
  private final Fields schema;
  private final Binder binder;
  private final Limits limits;
  private final List<Binder.Output> outputs = new ArrayList<>();
  private final List<Term> conjuncts = new ArrayList<>();
  private final Set<Term> keys = new LinkedHashSet<>();
  private final List<Statement.SortKey> order = new ArrayList<>();

  /// The selected terms and the sort keys, with where each was written.
  private final List<Written> results = new ArrayList<>();

  private record Written(Term term, Syntax at) {}

  public StatementBinder(Fields schema) {
    this(schema, Limits.DEFAULT);
  }

  public StatementBinder(Fields schema, Limits limits) {
    this.limits = limits;
    this.schema = schema;
    binder = new Binder(schema);
  }

  /// No items means all columns.
  public StatementBinder select(List<Object> items) {
    for (Object item : items) {
      Syntax node = parse(item);
      add(binder.output(node), node);
    }
    for (int i = 0; items.isEmpty() && i < schema.size(); i++) {
      add(
          new Binder.Output(schema.name(i), binder.column(i)),
          (Syntax) Expr.column(schema.name(i)));
    }
    return this;
  }

  private void add(Binder.Output output, Syntax at) {
    outputs.add(output);
    results.add(new Written(output.term(), at));
  }

  /// The column, or field of a struct, that `name` means.
  public Term.Column column(String name) {
    Syntax node = parse(name);
    if (!(binder.value(node) instanceof Term.Column column) || column.isRowIndex()) {
      throw node.error("expected the name of a column");
    }
    return column;
  }

  public StatementBinder where(List<Object> items) {
    for (Object item : items) {
      conjuncts.addAll(binder.conjuncts(parse(item)));
    }
    binder.allowAliases(outputs);
    return this;
  }

  /// A name means a column of the table if there is one, and else a selected column.
  public StatementBinder groupBy(List<Object> items) {
    for (Object item : items) {
      Syntax node = parseAmongOutputs(item);
      Term key = Coercion.comparable(positionOrValue(node), "GROUP BY", node);
      if (Terms.hasAggregate(key)) {
        throw node.error("GROUP BY cannot hold an aggregate");
      }
      keys.add(key);
    }
    return this;
  }

  /// A name alone means a selected column if there is one, and else a column of the table.
  public StatementBinder orderBy(List<Object> items) {
    for (Object item : items) {
      Syntax node = parseSortKey(item);
      Syntax value = node instanceof Syntax.Order key ? key.operand() : node;
      Term selected = Names.selected(outputs, value);
      Term key =
          Coercion.comparable(
              selected != null ? selected : positionOrValue(value), "ORDER BY", value);
      order.add(
          new Statement.SortKey(key, node instanceof Syntax.Order sorted && sorted.isDescending()));
      results.add(new Written(key, value));
    }
    return this;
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

  private Syntax parse(Object item) {
    Syntax node = (Syntax) (item instanceof String text ? binder.parse(text) : item);
    return node.checkDepth(limits.expressionDepth());
  }

  private Syntax parseAmongOutputs(Object item) {
    return item instanceof String text && isName(text) ? (Syntax) Expr.column(text) : parse(item);
  }

  private Syntax parseSortKey(Object item) {
    if (item instanceof String text && !isName(text) && text.indexOf(' ') >= 0) {
      String name = text.substring(0, text.lastIndexOf(' '));
      String direction = text.substring(name.length() + 1).toUpperCase(Locale.ROOT);
      if (isName(name) && (direction.equals("ASC") || direction.equals("DESC"))) {
        return new Syntax.Order(direction.equals("DESC"), Syntax.of(Expr.column(name)), null);
      }
    }
    return parseAmongOutputs(item);
  }

  /// Whether text is exactly the name of a column, or an alias.
  private boolean isName(String text) {
    for (int i = 0; i < outputs.size(); i++) {
      if (results.get(i).at() instanceof Syntax.Alias && outputs.get(i).name().equals(text)) {
        return true;
      }
    }
    return schema.indexOf(text) >= 0;
  }

  public Statement finish(boolean reversed, long limit) {
    Statement.Grouping grouping = null;
    if (!keys.isEmpty() || results.stream().anyMatch(result -> Terms.hasAggregate(result.term()))) {
      Set<Term.Aggregate> aggregates = new LinkedHashSet<>();
      results.forEach(result -> collect(result.term(), result.at(), aggregates));
      grouping = new Statement.Grouping(List.copyOf(keys), List.copyOf(aggregates));
    }
    if (reversed && (grouping != null || !order.isEmpty())) {
      throw new BadQueryException(
          "reverse() turns the table's own order round, so its query cannot aggregate or sort. Use ORDER BY with DESC");
    }
    return new Statement(
        List.copyOf(outputs),
        List.copyOf(conjuncts),
        grouping,
        List.copyOf(order),
        reversed,
        limit,
        binder.parameters());
  }

  /// Finds a term's aggregates, and checks that it has one value for each group.
  private void collect(Term term, Syntax at, Set<Term.Aggregate> aggregates) {
    if (term instanceof Term.Aggregate aggregate) {
      aggregates.add(aggregate);
    } else if (keys.stream().noneMatch(term::equals)) {
      if (term instanceof Term.Column) {
        throw at.error(
            "column "
                + term
                + " must be in GROUP BY, or within an aggregate such as first("
                + term
                + ")");
      }
      for (Term operand : Terms.operands(term)) {
        collect(operand, at, aggregates);
      }
    }
  }
}
