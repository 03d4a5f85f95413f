package dev.eddy.plan.bind;

import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.WindowSyntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Logic;
import dev.eddy.plan.term.Ordering;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Resolves the names and checks the types of the expressions in one scope. One thread at a time.
public final class Binder {
  /// A selected column.
  public record Output(String name, Term term) {}

  /// The most arguments of `grouping`, which gives a bit for each.
  private static final int MAX_GROUPING_BITS = 63;

  private final QueryBinder queries;
  private final BindContext context;
  private final Scope scope;
  private final Coercion coercion;
  private final Operations operations;
  private final Functions functions;
  private final Windows windows;
  private final Aliases aliases = new Aliases();
  private boolean prefersExactAliases;

  /// While HAVING is bound, outside its aggregates: the group keys. Otherwise null.
  private @Nullable Collection<Term> groupKeys;

  /// For the expressions of one table.
  public Binder(Fields schema) {
    this(QueryBinder.of(Tables.NONE, Limits.DEFAULT), schema);
  }

  private Binder(QueryBinder queries, Fields schema) {
    this(
        queries, new Scope(queries.context.coercion, TableQuery.source(schema, queries)), Map.of());
  }

  /// @param windows those of the WINDOW clause
  Binder(QueryBinder queries, Scope scope, Map<String, WindowSyntax> windows) {
    this.queries = queries;
    this.scope = scope;
    context = queries.context;
    coercion = context.coercion;
    operations = context.operations;
    functions = new Functions(coercion, operations, this::bind);
    this.windows = new Windows(this, windows);
  }

  BindContext context() {
    return context;
  }

  /// Binds a selected expression. Without an alias, it is named after its column or field, or else
  /// by its SQL.
  public Output output(Expr expression) {
    Syntax node = (Syntax) expression;
    if (node instanceof Syntax.Alias alias) {
      return new Output(alias.name(), value(alias.operand()));
    }
    return node instanceof Syntax.Name name
        ? named(name)
        : new Output(node.toString(), value(node));
  }

  public Term value(Syntax node) {
    return Coercion.typed(bind(queries.depth().checked(node)), node);
  }

  /// Binds an expression that may be an untyped parameter, and that each row works out alone.
  Term perRow(Syntax node, String clause) {
    return checkPerRow(bind(queries.depth().checked(node)), clause, node);
  }

  /// Returns `term`, or throws if it depends on other rows, or makes more of them.
  Term checkPerRow(Term term, String clause, Syntax at) {
    if (Terms.hasAggregate(term) || has(term, BindContext.Generated.GROUPING)) {
      throw at.error(clause + " cannot hold an aggregate");
    }
    return checkBeforeWindows(term, clause, at);
  }

  /// Returns `term`, or throws if it holds a window function or an `unnest`.
  Term checkBeforeWindows(Term term, String clause, Syntax at) {
    if (Terms.contains(term, Term.Window.class::isInstance)) {
      throw at.error(clause + " cannot hold a window function. Use QUALIFY, or a subquery");
    }
    return checkNoUnnest(term, clause, at);
  }

  private Term checkNoUnnest(Term term, String clause, Syntax at) {
    if (has(term, BindContext.Generated.ELEMENT)) {
      throw at.error(clause + " cannot hold unnest. Put that in FROM");
    }
    return term;
  }

  private boolean has(Term term, BindContext.Generated kind) {
    return Terms.contains(term, part -> context.deferralOf(part) == kind);
  }

  /// From now on, a name that no column has may mean `output`.
  void addAlias(Output output) {
    aliases.add(output);
  }

  /// From now on, an alias that is spelt exactly comes before a column in another letter case.
  void preferExactAliases() {
    prefersExactAliases = true;
  }

  /// The selected column that `node` names, if it is a name of one part and there is one.
  @Nullable Term selected(Syntax node) {
    String name = node.bareName();
    if (name == null) {
      return null;
    }
    Term exact = aliases.exactly(name);
    return exact != null || hasExactly(name) ? exact : aliases.inAnyCase(name);
  }

  private boolean hasExactly(String name) {
    return scope.sources().stream().anyMatch(source -> source.columns.indexOf(name) >= 0);
  }

  /// Binds a filter as terms that must all be true, in the order written. `TRUE` gives none.
  ///
  /// A conjunct may read no column at all, as in `? = 1` or `FALSE`.
  public List<Term> conjuncts(Expr filter) {
    Syntax node = queries.depth().checked((Syntax) filter);
    Term condition = condition(node, "a filter");
    if (Terms.hasAggregate(condition)) {
      throw node.error("a filter runs before rows are grouped, and cannot hold an aggregate");
    }
    return Logic.conjuncts(checkPerRow(condition, "a filter", node));
  }

  /// Binds HAVING as terms that must all be true. Outside an aggregate, a name means a column that
  /// is a group key if there is one, and else a selected column.
  List<Term> groupConjuncts(Syntax filter, Collection<Term> keys) {
    groupKeys = keys;
    Term condition = condition(queries.depth().checked(filter), "HAVING");
    groupKeys = null;
    return Logic.conjuncts(checkBeforeWindows(condition, "HAVING", filter));
  }

  /// Binds QUALIFY as terms that must all be true.
  List<Term> windowConjuncts(Syntax filter) {
    Term condition = condition(queries.depth().checked(filter), "QUALIFY");
    return Logic.conjuncts(checkNoUnnest(condition, "QUALIFY", filter));
  }

  /// A sort key with the direction and the place for nulls that `node` gives it.
  static Ordering ordering(Syntax node, Term key) {
    return node instanceof Syntax.Order order
        ? new Ordering(key, order.isDescending(), order.nullsFirst())
        : new Ordering(key, false, false);
  }

  /// Returns `value`, or throws unless it is a list.
  static Term list(Term value, Syntax at) {
    DataType.Kind kind = Coercion.typed(value, at).type().kind();
    if (kind != DataType.Kind.LIST && kind != DataType.Kind.FIXED_SIZE_LIST) {
      throw at.error("type mismatch: unnest needs a list, but got " + Coercion.describe(value));
    }
    return value;
  }

  /// Binds a LIMIT or an OFFSET as an i64 that reads no column.
  Term rowCount(Syntax node, String clause) {
    Term count = bind(queries.depth().checked(node));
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
  Term bind(Syntax node) {
    return switch (node) {
      case Syntax.Name name -> named(name).term();
      case Syntax.Literal literal -> literal.term();
      case Syntax.Parameter parameter -> coercion.parameter(parameter);
      case Syntax.Compare compare -> functions.compare(compare);
      case Syntax.Between between -> between(between);
      case Syntax.In in -> in(in);
      case Syntax.InParameter in -> inParameter(in);
      case Syntax.IsNull test -> new Term.IsNull(bind(test.operand()), false);
      case Syntax.Like like ->
          operations.like(bind(like.text()), bind(like.pattern()), like.matching(), node);
      case Syntax.Logical logical -> logical(logical);
      case Syntax.Not not -> Logic.not(condition(not.operand(), "NOT"));
      case Syntax.Arithmetic math -> functions.arithmetic(math);
      case Syntax.Sign sign -> operations.sign(sign.negative(), bind(sign.operand()), node);
      case Syntax.Cast cast ->
          operations.convert(bind(cast.operand()), cast.type(), cast.lenient(), node);
      case Syntax.Case branches -> branches(branches);
      case Syntax.Call call -> call(call);
      case Syntax.IntervalLiteral _ -> throw Intervals.misplaced(node);
      case Syntax.Subquery subquery -> subquery(subquery).scalar();
      case Syntax.Exists exists -> subquery(exists.subquery()).exists();
      case Syntax.Any any -> any(any);
      case Syntax.Row _ ->
          throw node.error("Eddy supports several values in parentheses only before IN");
      case Syntax.Star _ -> throw node.error("* cannot stand here");
      case Syntax.Distinct _ -> throw node.error("only an aggregate takes DISTINCT");
      case Syntax.Order order -> throw misplaced(order);
      case Syntax.Alias _ -> throw node.error("AS names a selected column, and cannot stand here");
    };
  }

  private static BadQueryException misplaced(Syntax.Order order) {
    return order.error(order.keyword() + " belongs to ORDER BY, and cannot stand here");
  }

  private Output named(Syntax.Name node) {
    Output found = find(node);
    if (found == null) {
      throw scope.unknown(node);
    }
    return found;
  }

  /// A column comes first, then a selected column, and then a column of the query around this one.
  private @Nullable Output find(Syntax.Name node) {
    String name = node.bareName();
    Term exact = name == null ? null : aliases.exactly(name);
    if (name != null && exact != null && prefersExactAliases && !hasExactly(name)) {
      return new Output(name, repeatable(exact, node));
    }
    Output column = scope.find(node);
    if (column != null && (groupKeys == null || groupKeys.contains(column.term()))) {
      return column;
    }
    Term selected = name == null || exact != null ? exact : aliases.inAnyCase(name);
    if (name != null && selected != null) {
      return new Output(name, repeatable(selected, node));
    }
    return column != null || queries.outer == null ? column : queries.outer.find(node);
  }

  /// Returns `term`, or throws if it is so large that repeating it could take very long.
  private static Term repeatable(Term term, Syntax at) {
    if (!Terms.hasAtMost(term, Aliases.MAX_PARTS)) {
      throw at.error(
          "this stands for more than " + Aliases.MAX_PARTS + " parts. Select it in a subquery");
    }
    return term;
  }

  private SubqueryBinder subquery(Syntax.Subquery node) {
    return new SubqueryBinder(queries, this::find, node);
  }

  private Term any(Syntax.Any node) {
    List<Syntax> written =
        node.value() instanceof Syntax.Row row ? row.values() : List.of(node.value());
    if (written.size() > 1 && node.comparison() != Comparison.EQ) {
      throw node.error("Eddy supports several values in parentheses only before IN");
    }
    List<Term> values = written.stream().map(value -> repeatable(bind(value), value)).toList();
    return subquery(node.subquery()).any(node.comparison(), values, node);
  }

  /// The place where a function's name is given its meaning.
  private Term call(Syntax.Call node) {
    String name = node.name().toLowerCase(Locale.ROOT);
    Term special = specialCall(name, node);
    return special != null ? special : functions.call(name, node);
  }

  /// Null for a scalar function, so that nested calls of those do not keep this frame on the stack.
  private @Nullable Term specialCall(String lowerCaseName, Syntax.Call node) {
    if (node.options().over() != null) {
      return Aggregates.finish(lowerCaseName, windows.call(lowerCaseName, node));
    }
    if (Windows.needsWindow(lowerCaseName)) {
      throw node.error(node.name() + " is a window function, and needs an OVER");
    }
    if (Aggregates.names().contains(lowerCaseName)) {
      return Aggregates.finish(lowerCaseName, aggregate(lowerCaseName, node));
    }
    Term special =
        switch (lowerCaseName) {
          case "coalesce" -> coalesce(node);
          case "row_index" -> rowIndex(node);
          case "unnest" -> unnest(node);
          case "grouping", "grouping_id" -> grouping(node);
          default -> null;
        };
    if (special != null) {
      Functions.refuseOptions(node);
    }
    return special;
  }

  private Term aggregate(String lowerCaseName, Syntax.Call node) {
    Collection<Term> outside = groupKeys;
    groupKeys = null;
    OuterRow outer = queries.outer;
    int captured = outer == null ? 0 : outer.parameters().size();
    Term aggregate = Aggregates.bind(lowerCaseName, node, this);
    groupKeys = outside;
    List<Term.Column> read = Terms.columns(checkBeforeWindows(aggregate, "an aggregate", node));
    // An aggregate that reads only the columns of the query around this one belongs to that query.
    return outer != null && !read.isEmpty() && read.stream().allMatch(context::isOuter)
        ? outer.captureAggregate(aggregate, captured, node)
        : aggregate;
  }

  private Term rowIndex(Syntax.Call node) {
    if (!node.arguments().isEmpty()) {
      throw node.error("row_index takes no arguments");
    }
    if (scope.sources().size() != 1 || !(scope.sources().getFirst() instanceof TableSource table)) {
      throw node.error("row_index needs a FROM clause of one table");
    }
    if (context().lacksRowOrder) {
      throw node.error("the rows of a live table have no numbers. Use a key, or query a snapshot");
    }
    return table.column(ColumnPath.ROW_INDEX);
  }

  private Term unnest(Syntax.Call node) {
    if (node.arguments().size() != 1) {
      throw node.error("unnest takes one argument");
    }
    Term list = list(bind(node.arguments().getFirst()), node);
    return context.defer(
        BindContext.Generated.ELEMENT, node, List.of(list), list.type().element().nullable());
  }

  private Term grouping(Syntax.Call node) {
    if (node.arguments().isEmpty() || node.arguments().size() > MAX_GROUPING_BITS) {
      throw node.error("grouping takes 1 to " + MAX_GROUPING_BITS + " keys");
    }
    List<Term> keys = node.arguments().stream().map(this::value).toList();
    return context.defer(BindContext.Generated.GROUPING, node, keys, Type.I64);
  }

  Term condition(Syntax node, String what) {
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

  /// `(a, b) IN ((1, 2), (3, 4))`.
  private Term rowIn(Syntax.Row row, List<Syntax> items) {
    List<Term> values = row.values().stream().map(this::bind).toList();
    List<Term> rows = new ArrayList<>();
    for (Syntax item : items) {
      if (!(item instanceof Syntax.Row other) || other.values().size() != values.size()) {
        throw item.error("expected " + values.size() + " values in parentheses");
      }
      List<Term> equalities = new ArrayList<>();
      for (Syntax value : other.values()) {
        equalities.add(
            operations.compare(
                Comparison.EQ, repeatable(values.get(equalities.size()), row), bind(value), value));
      }
      rows.add(Logic.and(equalities));
    }
    return Logic.or(rows);
  }

  private Term in(Syntax.In node) {
    if (node.value() instanceof Syntax.Row row) {
      return rowIn(row, node.items());
    }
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
    Term list =
        coercion.list(coercion.adapt(coercion.parameter(node.list()), value.type(), value, node));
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
