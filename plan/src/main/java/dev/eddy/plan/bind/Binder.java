package dev.eddy.plan.bind;

import dev.eddy.plan.term.Logic;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.logical.ColumnIds;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Aggregation;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Resolves the names and checks the types of one query's expressions. One thread at a time.
public final class Binder {
  /// A selected column.
  public record Output(String name, Term term) {}

  private final Fields schema;
  private final Coercion coercion = new Coercion();
  private final Operations operations = new Operations(coercion);
  private final Functions functions = new Functions(coercion, operations, this::bind);
  private final ColumnIds ids = new ColumnIds();
  private final TableScope table;
  private List<Output> aliases = List.of();

  /// While HAVING is bound, outside its aggregates: the group keys. Otherwise null.
  private @Nullable Collection<Term> groupKeys;

  public Binder(Fields schema) {
    this.schema = schema;
    table = new TableScope(schema, ids);
  }

  ColumnIds ids() {
    return ids;
  }

  public TableScope table() {
    return table;
  }

  /// Parses SQL, except that text which is exactly a column's name means that column.
  public Expr parse(String text) {
    return schema.indexOf(text) >= 0 ? Expr.column(text) : Expr.parse(text);
  }

  /// Binds a selected expression. Without an alias, it is named after its column or field, or else
  /// by its SQL.
  public Output output(Expr expression) {
    Syntax node = (Syntax) expression;
    if (node instanceof Syntax.Alias alias) {
      return new Output(alias.name(), value(alias.operand()));
    }
    String name = node instanceof Syntax.Name column ? column.parts().getLast() : node.toString();
    return new Output(name, value(node));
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
    return table.column(ColumnPath.of(schema, index));
  }

  /// Binds HAVING as terms that must all be true. Outside an aggregate, a name means a column that
  /// is a group key if there is one, and else a selected column.
  List<Term> groupConjuncts(Syntax filter, Collection<Term> keys) {
    groupKeys = keys;
    Term condition = condition(filter, "HAVING");
    groupKeys = null;
    return Logic.conjuncts(condition);
  }

  /// Binds a LIMIT or an OFFSET as an i64 that reads no column.
  Term rowCount(Syntax node, String clause) {
    Term count = bind(node);
    if (!Terms.isConstant(count)) {
      throw node.error(clause + " takes a constant or a parameter, and cannot read a column");
    }
    if (count instanceof Term.Literal literal && node.integerLiteral() != null) {
      return new Term.Literal(Type.I64, literal.value());
    }
    return count.type().isInteger()
        ? Coercion.cast(count, Type.I64)
        : coercion.require(count, Type.I64, clause, node);
  }

  /// The parameters so far, numbered in the order bound.
  public List<ParameterInfo> parameters() {
    return coercion.parameters();
  }

  /// Operands are bound from left to right, which numbers the parameters.
  private Term bind(Syntax node) {
    return switch (node) {
      case Syntax.Name name -> name(name);
      case Syntax.Literal literal -> literal.term();
      case Syntax.Parameter _ -> coercion.newParameter();
      case Syntax.Compare compare ->
          functions.compare(compare);
      case Syntax.Between between -> between(between);
      case Syntax.In in -> in(in);
      case Syntax.InParameter in -> inParameter(in);
      case Syntax.IsNull test -> new Term.IsNull(bind(test.operand()), false);
      case Syntax.Like like ->
          operations.like(bind(like.text()), bind(like.pattern()), like.matching(), node);
      case Syntax.Logical logical -> logical(logical);
      case Syntax.Not not -> Logic.not(condition(not.operand(), "NOT"));
      case Syntax.Arithmetic math -> arithmetic(math);
      case Syntax.Sign sign -> operations.sign(sign.negative(), bind(sign.operand()), node);
      case Syntax.Cast cast ->
          operations.convert(bind(cast.operand()), cast.type(), cast.lenient(), node);
      case Syntax.Case branches -> branches(branches);
      case Syntax.Call call -> call(call);
      case Syntax.IntervalLiteral _ ->
          throw Intervals.misplaced(node);
      case Syntax.Subquery _, Syntax.Exists _, Syntax.Any _, Syntax.Row _, Syntax.Star _ -> throw node.error("* cannot stand here");
      case Syntax.Distinct _ -> throw node.error("only count takes DISTINCT");
      case Syntax.Order order -> throw misplaced(order);
      case Syntax.Alias _ -> throw node.error("AS names a selected column, and cannot stand here");
    };
  }

  private static BadQueryException misplaced(Syntax.Order order) {
    return order.error(order.keyword() + " belongs to ORDER BY, and cannot stand here");
  }

  private Term arithmetic(Syntax.Arithmetic node) {
    return functions.arithmetic(node);
  }

  private Term name(Syntax.Name node) {
    Term selected = Names.selected(aliases, node);
    if (selected != null && schema.indexOf(node.parts().getFirst()) < 0) {
      return selected;
    }
    Term column = table.column(Names.resolve(schema, node));
    return selected != null && groupKeys != null && !groupKeys.contains(column) ? selected : column;
  }

  private Term aggregate(Aggregation function, Syntax.Call node) {
    List<Syntax> arguments = node.arguments();
    if (function == Aggregation.COUNT
        && (arguments.isEmpty() || arguments.getFirst() instanceof Syntax.Star)) {
      return new Term.Aggregate(function, List.of(), Type.I64);
    }
    if (arguments.size() != 1) {
      throw node.error(function + " takes one argument");
    }
    return function == Aggregation.COUNT && arguments.getFirst() instanceof Syntax.Distinct distinct
        ? Aggregates.call(Aggregation.COUNT_DISTINCT, bind(distinct.operand()), node)
        : Aggregates.call(function, bind(arguments.getFirst()), node);
  }

  /// The place where a function's name is given its meaning.
  private Term call(Syntax.Call node) {
    String name = node.name().toLowerCase(Locale.ROOT);
    Term special = specialCall(name, node);
    return special != null ? special : functions.call(name, node);
  }

  /// Binds an aggregate, `coalesce` or `row_index`. Null for a scalar function, so that nested
  /// calls of those do not keep this frame on the stack.
  private @Nullable Term specialCall(String lowerCaseName, Syntax.Call node) {
    Aggregation aggregation = Aggregation.named(lowerCaseName);
    if (aggregation != null) {
      Collection<Term> outside = groupKeys;
      groupKeys = null;
      Term aggregate = aggregate(aggregation, node);
      groupKeys = outside;
      return aggregate;
    }
    return switch (lowerCaseName) {
      case "coalesce" -> coalesce(node);
      case "row_index" -> rowIndex(node);
      default -> null;
    };
  }

  private Term rowIndex(Syntax.Call node) {
    if (!node.arguments().isEmpty()) {
      throw node.error("row_index takes no arguments");
    }
    return table.column(ColumnPath.ROW_INDEX);
  }

  private Term condition(Syntax node, String what) {
    return coercion.require(bind(node), Type.BOOL, what, node);
  }

  private Term logical(Syntax.Logical node) {
    List<Term> terms = new ArrayList<>();
    for (Syntax operand : node.operands()) {
      terms.add(condition(operand, node.connective().name()));
    }
    return node.connective() == Syntax.Connective.AND ? Logic.and(terms) : Logic.or(terms);
  }

  private Term between(Syntax.Between node) {
    Term subject = Subjects.standIn(bind(node.value()));
    Term low = operations.compare(Comparison.GE, subject, bind(node.low()), node.low());
    Term high = operations.compare(Comparison.LE, subject, bind(node.high()), node.high());
    return Subjects.share(subject, Logic.and(List.of(low, high)));
  }

  private Term in(Syntax.In node) {
    Term subject = Subjects.standIn(bind(node.value()));
    List<Term> equalities = new ArrayList<>();
    for (Syntax item : node.items()) {
      equalities.add(operations.compare(Comparison.EQ, subject, bind(item), item));
    }
    return Subjects.share(subject, Logic.or(equalities));
  }

  private Term inParameter(Syntax.InParameter node) {
    Term value = value(node.value());
    if (Family.of(value.type()) == Family.NULL) {
      throw node.error("nothing tells the type of this list");
    }
    Term list = coercion.list(coercion.adapt(coercion.newParameter(), value.type(), value, node));
    return Term.Check.of(value, new Condition.Members(List.of(list), false));
  }

  private Term branches(Syntax.Case node) {
    List<Syntax> parts = node.branches();
    Syntax written = node.subject();
    Term subject = written == null ? null : Subjects.standIn(bind(written));
    List<Term> conditions = new ArrayList<>();
    List<Term> results = new ArrayList<>();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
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
    Term choice = new Term.Case(operands, results.getFirst().type().withNullability(nullable));
    return subject == null ? choice : Subjects.share(subject, choice);
  }

  private Term coalesce(Syntax.Call node) {
    List<Term> values = new ArrayList<>();
    for (Syntax operand : node.arguments()) {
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
