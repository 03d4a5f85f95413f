package dev.eddy.plan.bind;

import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.Syntax.Form;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Resolves the names and checks the types of one query's expressions. One thread at a time.
public final class Binder {
  /// A selected column.
  public record Output(String name, Term term) {}

  private final Fields schema;
  private final Coercion coercion = new Coercion();
  private final Operations operations = new Operations(coercion);
  private final Functions functions = new Functions(coercion, operations, this::bind);
  private List<Output> aliases = List.of();

  public Binder(Fields schema) {
    this.schema = schema;
  }

  /// Parses SQL, except that text which is exactly a column's name means that column.
  public Expr parse(String text) {
    return schema.indexOf(text) >= 0 ? Expr.column(text) : Expr.parse(text);
  }

  /// Binds a selected expression. Without an alias, it is named after its column or field, or else
  /// by its SQL.
  public Output output(Expr expression) {
    Syntax node = (Syntax) expression;
    Syntax value = node.form() == Form.ALIAS ? node.operand(0) : node;
    String name =
        switch (node.form()) {
          case ALIAS -> (String) node.detail();
          case NAME -> ((Syntax.Name) node.detail()).parts().getLast();
          default -> node.toString();
        };
    return new Output(name, value(value));
  }

  public Term value(Syntax node) {
    return Coercion.typed(bind(node), node);
  }

  /// From now on, a name that no column has may mean one of `outputs`.
  void allowAliases(List<Output> outputs) {
    aliases = outputs;
  }

  /// Binds a filter as terms that must all be true, in the order written. `TRUE` gives none.
  ///
  /// A conjunct may read no column at all, as in `? = 1` or `FALSE`.
  public List<Term> conjuncts(Expr filter) {
    Term condition = condition((Syntax) filter, "a filter");
    if (Terms.hasAggregate(condition)) {
      throw ((Syntax) filter)
          .error("a filter runs before rows are grouped, and cannot hold an aggregate");
    }
    return Logic.conjuncts(condition);
  }

  public Term.Column column(int index) {
    return Names.column(List.of(index), schema.name(index), schema.type(index));
  }

  /// The parameters so far, numbered in the order bound.
  public List<ParameterInfo> parameters() {
    return coercion.parameters();
  }

  /// Operands are bound from left to right, which numbers the parameters.
  private Term bind(Syntax node) {
    Object detail = node.detail();
    return switch (node.form()) {
      case NAME -> name(node);
      case LITERAL -> (Term) detail;
      case PARAMETER -> coercion.newParameter();
      case COMPARE ->
          operations.compare(
              (Comparison) detail, bind(node.operand(0)), bind(node.operand(1)), node);
      case BETWEEN -> between(node);
      case IN -> in(node);
      case IN_PARAMETER -> inParameter(node);
      case IS_NULL -> new Term.IsNull(bind(node.operand(0)), false);
      case LIKE ->
          operations.like(bind(node.operand(0)), bind(node.operand(1)), (Matching) detail, node);
      case AND -> Logic.and(conditions(node));
      case OR -> Logic.or(conditions(node));
      case NOT -> Logic.not(condition(node.operand(0), "NOT"));
      case ARITHMETIC ->
          node.operand(0).form() == Form.INTERVAL || node.operand(1).form() == Form.INTERVAL
              ? functions.shift(node)
              : operations.arithmetic(
                  (Operator) detail, bind(node.operand(0)), bind(node.operand(1)), node);
      case SIGN -> operations.sign(detail.equals("-"), bind(node.operand(0)), node);
      case CAST, TRY_CAST ->
          operations.convert(
              bind(node.operand(0)), (Type) detail, node.form() == Form.TRY_CAST, node);
      case CASE, SWITCH -> branches(node);
      case CALL -> call(node);
      case INTERVAL ->
          throw node.error(
              "an interval can only be added to a date or a time, or be the width of a time_bucket");
      case STAR -> throw node.error("* cannot stand here");
      case DISTINCT -> throw node.error("only count takes DISTINCT");
      case ORDER -> throw node.error(detail + " belongs to ORDER BY, and cannot stand here");
      case ALIAS -> throw node.error("AS names a selected column, and cannot stand here");
    };
  }

  private Term name(Syntax node) {
    boolean isColumn = schema.indexOf(((Syntax.Name) node.detail()).parts().getFirst()) >= 0;
    Term selected = isColumn ? null : Names.selected(aliases, node);
    return selected != null ? selected : Names.resolve(schema, node);
  }

  private Term aggregate(Aggregation function, Syntax node) {
    List<Syntax> operands = node.operands();
    Form first = operands.isEmpty() ? Form.STAR : operands.getFirst().form();
    if (function == Aggregation.COUNT && first == Form.STAR) {
      return new Term.Aggregate(function, List.of(), Type.I64);
    }
    if (operands.size() != 1) {
      throw node.error(function + " takes one argument");
    }
    return function == Aggregation.COUNT && first == Form.DISTINCT
        ? Aggregates.call(Aggregation.COUNT_DISTINCT, bind(operands.getFirst().operand(0)), node)
        : Aggregates.call(function, bind(operands.getFirst()), node);
  }

  /// The place where a function's name is given its meaning.
  private Term call(Syntax node) {
    String name = (String) node.detail();
    Aggregation aggregation = Aggregation.named(name.toLowerCase(Locale.ROOT));
    if (aggregation != null) {
      return aggregate(aggregation, node);
    }
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "coalesce" -> coalesce(node);
      case "row_index" -> rowIndex(node);
      default -> functions.call(name.toLowerCase(Locale.ROOT), node);
    };
  }

  private static Term rowIndex(Syntax node) {
    if (!node.operands().isEmpty()) {
      throw node.error("row_index takes no arguments");
    }
    return Term.Column.ROW_INDEX;
  }

  private Term condition(Syntax node, String what) {
    return coercion.require(bind(node), Type.BOOL, what, node);
  }

  private List<Term> conditions(Syntax node) {
    List<Term> terms = new ArrayList<>();
    for (Syntax operand : node.operands()) {
      terms.add(condition(operand, node.form().name()));
    }
    return terms;
  }

  private Term between(Syntax node) {
    Term value = bind(node.operand(0));
    Term low = operations.compare(Comparison.GE, value, bind(node.operand(1)), node.operand(1));
    Term high = operations.compare(Comparison.LE, value, bind(node.operand(2)), node.operand(2));
    return Logic.and(List.of(low, high));
  }

  private Term in(Syntax node) {
    List<Syntax> operands = node.operands();
    Term value = bind(operands.getFirst());
    List<Term> equalities = new ArrayList<>();
    for (Syntax item : operands.subList(1, operands.size())) {
      equalities.add(operations.compare(Comparison.EQ, value, bind(item), item));
    }
    return Logic.or(equalities);
  }

  private Term inParameter(Syntax node) {
    Term value = value(node.operand(0));
    if (Family.of(value.type()) == Family.NULL) {
      throw node.error("nothing tells the type of this list");
    }
    Term list = coercion.list(coercion.adapt(bind(node.operand(1)), value.type(), value, node));
    return Term.Check.of(value, new Condition.Members(List.of(list), false));
  }

  private Term branches(Syntax node) {
    List<Syntax> parts = node.operands();
    Term subject = node.form() == Form.SWITCH ? bind(parts.getFirst()) : null;
    List<Term> conditions = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    for (int i = subject == null ? 0 : 1; i + 1 < parts.size(); i += 2) {
      Syntax when = parts.get(i);
      conditions.add(
          subject == null
              ? condition(when, "WHEN")
              : operations.compare(Comparison.EQ, subject, bind(when), when));
      results.add(bind(parts.get(i + 1)));
    }
    // DuckDB works out the type from the ELSE first.
    results.addFirst(bind(parts.getLast()));
    results = coercion.unify(results, "CASE", node);
    List<Term> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      operands.add(conditions.get(i));
      operands.add(results.get(i + 1));
    }
    operands.add(results.getFirst());
    boolean nullable = results.stream().anyMatch(result -> result.type().isNullable());
    return new Term.Case(operands, results.getFirst().type().withNullability(nullable));
  }

  private Term coalesce(Syntax node) {
    List<Term> values = new ArrayList<>();
    for (Syntax operand : node.operands()) {
      values.add(bind(operand));
    }
    if (values.isEmpty()) {
      throw node.error("coalesce needs at least one value");
    }
    if (values.size() == 1) {
      return values.getFirst();
    }
    values = coercion.unify(values, "coalesce", node);
    boolean nullable = values.stream().allMatch(value -> value.type().isNullable());
    return new Term.Coalesce(values, values.getFirst().type().withNullability(nullable));
  }
}
