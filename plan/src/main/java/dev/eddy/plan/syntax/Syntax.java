package dev.eddy.plan.syntax;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An immutable node of an expression as written, and the only implementation of [Expr].
///
/// `toString()` is SQL that parses to the same meaning. A node that was built in code has no place.
public abstract sealed class Syntax implements Expr {
  /// How deeply expressions may nest. A chain of AND, or of OR, counts as one level.
  public static final int MAX_DEPTH = 500;

  /// How many nodes an expression may have, counting shared ones at each use.
  static final int MAX_SIZE = 10_000_000;

  static final String TOO_DEEP = "the expression nests more than " + MAX_DEPTH + " levels deep";

  final List<Syntax> children;
  private final @Nullable Place place;
  private final int depth;
  private final long size;

  private Syntax(List<Syntax> children, @Nullable Place place) {
    this(children, null, place);
  }

  /// @param chain the operator of this node, if it is AND or OR
  private Syntax(List<Syntax> children, @Nullable Connective chain, @Nullable Place place) {
    this.children = List.copyOf(children);
    this.place = place;
    int deepest = 1;
    long nodes = 1;
    for (Syntax child : children) {
      deepest = Math.max(deepest, child.depth + (child.continues(chain) ? 0 : 1));
      nodes += child.size;
    }
    depth = deepest;
    size = nodes;
    if (depth > MAX_DEPTH || size > MAX_SIZE) {
      String message =
          depth > MAX_DEPTH ? TOO_DEEP : "the expression has more than " + MAX_SIZE + " parts";
      throw place == null ? new BadQueryException(message) : place.error(message);
    }
  }

  public static Syntax of(Expr expression) {
    return (Syntax) expression;
  }

  public static List<Syntax> of(List<? extends Expr> expressions) {
    List<Syntax> nodes = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      nodes.add(of(expression));
    }
    return nodes;
  }

  /// The name, if this is a name of one part.
  public final @Nullable String bareName() {
    return this instanceof Name name && name.parts.size() == 1 ? name.parts.getFirst() : null;
  }

  /// The number, if this is an integer literal that a long holds.
  public final @Nullable Long integerLiteral() {
    return this instanceof Literal literal
            && literal.term.type().isInteger()
            && literal.term.value() instanceof LiteralValue.Exact exact
        ? exact.number().longValue()
        : null;
  }

  /// Returns this, or throws if it nests deeper than an engine's own limit.
  public final Syntax checkDepth(int limit) {
    if (depth > limit) {
      throw error("the expression nests more than " + limit + " levels deep");
    }
    return this;
  }

  /// Null if it was built in code.
  public final @Nullable Place place() {
    return place;
  }

  /// An error that points at this node.
  public final BadQueryException error(String message) {
    return (place != null ? place : new Place(toString(), 0)).error(message);
  }

  /// The SQL, in parentheses if it needs them as an operand.
  String nested() {
    return "(" + this + ")";
  }

  private boolean continues(@Nullable Connective chain) {
    return this instanceof Logical logical && logical.connective == chain;
  }

  private static List<Syntax> prepend(Syntax first, List<Syntax> rest) {
    List<Syntax> all = new ArrayList<>(List.of(first));
    all.addAll(rest);
    return all;
  }

  public enum Connective {
    AND,
    OR
  }

  /// A column, then any fields within it.
  public static final class Name extends Syntax {
    private final List<String> parts;

    public Name(List<String> parts, @Nullable Place place) {
      super(List.of(), place);
      this.parts = List.copyOf(parts);
    }

    public List<String> parts() {
      return parts;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return Sql.path(parts);
    }
  }

  public static final class Literal extends Syntax {
    private final Term.Literal term;

    public Literal(Term.Literal term, @Nullable Place place) {
      super(List.of(), place);
      this.term = requireNonNull(term);
    }

    public Term.Literal term() {
      return term;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return term.toString();
    }
  }

  public static final class IntervalLiteral extends Syntax {
    private final Interval interval;

    public IntervalLiteral(Interval interval, @Nullable Place place) {
      super(List.of(), place);
      this.interval = requireNonNull(interval);
    }

    public Interval interval() {
      return interval;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return interval.toString();
    }
  }

  /// The `*` of `count(*)` or of a select list, or the `ALL` of ORDER BY.
  public static final class Star extends Syntax {
    private final @Nullable String table;
    private final List<Syntax> excluded;

    public Star(@Nullable Place place) {
      this(null, List.of(), List.of(), place);
    }

    Star(
        @Nullable String table,
        List<Syntax> excluded,
        List<Syntax> replaced,
        @Nullable Place place) {
      super(replaced, place);
      this.table = table;
      this.excluded = List.copyOf(excluded);
    }

    /// The `t` of `t.*`.
    public @Nullable String table() {
      return table;
    }

    /// The names after EXCLUDE.
    public List<Syntax> excluded() {
      return excluded;
    }

    /// The [Alias]es after REPLACE.
    public List<Syntax> replaced() {
      return children;
    }

    @Override
    public String toString() {
      return table == null ? "*" : Sql.name(table) + ".*";
    }
  }

  /// A `?`.
  public static final class Parameter extends Syntax {
    /// In place of the index of one that is numbered as it is bound.
    public static final int NEXT = -1;

    private final int index;

    public Parameter(@Nullable Place place) {
      this(NEXT, place);
    }

    Parameter(int index, @Nullable Place place) {
      super(List.of(), place);
      this.index = index;
    }

    public int index() {
      return index;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return "?";
    }
  }

  /// A query in parentheses. As a value, it has one column and at most one row.
  public static final class Subquery extends Syntax {
    private final QuerySyntax query;
    private final String sql;

    Subquery(QuerySyntax query, String sql, Place place) {
      super(List.of(), place);
      this.query = query;
      this.sql = sql;
    }

    public QuerySyntax query() {
      return query;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return "(" + sql + ")";
    }
  }

  public static final class Exists extends Syntax {
    Exists(Subquery subquery, Place place) {
      super(List.of(subquery), place);
    }

    public Subquery subquery() {
      return (Subquery) children.get(0);
    }

    @Override
    public String toString() {
      return "EXISTS " + subquery();
    }
  }

  /// Whether a comparison holds with any row of a subquery. IN is `= ANY`, and ALL is NOT ANY of
  /// the opposite comparison.
  public static final class Any extends Syntax {
    private final Comparison comparison;

    Any(Comparison comparison, Syntax value, Subquery subquery, Place place) {
      super(List.of(value, subquery), place);
      this.comparison = comparison;
    }

    public Comparison comparison() {
      return comparison;
    }

    public Syntax value() {
      return children.get(0);
    }

    public Subquery subquery() {
      return (Subquery) children.get(1);
    }

    @Override
    public String toString() {
      return value().nested() + " " + comparison + " ANY " + subquery();
    }
  }

  /// Several values in parentheses.
  public static final class Row extends Syntax {
    Row(List<Syntax> values, Place place) {
      super(values, place);
    }

    public List<Syntax> values() {
      return children;
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return "(" + Sql.join(children, ", ", Syntax::toString) + ")";
    }
  }

  public static final class Compare extends Syntax {
    private final Comparison comparison;

    public Compare(Comparison comparison, Syntax left, Syntax right, @Nullable Place place) {
      super(List.of(left, right), place);
      this.comparison = requireNonNull(comparison);
    }

    public Comparison comparison() {
      return comparison;
    }

    public Syntax left() {
      return children.get(0);
    }

    public Syntax right() {
      return children.get(1);
    }

    @Override
    public String toString() {
      return left().nested() + " " + comparison + " " + right().nested();
    }
  }

  public static final class Between extends Syntax {
    public Between(Syntax value, Syntax low, Syntax high, @Nullable Place place) {
      super(List.of(value, low, high), place);
    }

    public Syntax value() {
      return children.get(0);
    }

    public Syntax low() {
      return children.get(1);
    }

    public Syntax high() {
      return children.get(2);
    }

    @Override
    public String toString() {
      return value().nested() + " BETWEEN " + low().nested() + " AND " + high().nested();
    }
  }

  public static final class In extends Syntax {
    public In(Syntax value, List<Syntax> items, @Nullable Place place) {
      super(prepend(value, items), place);
    }

    public Syntax value() {
      return children.get(0);
    }

    public List<Syntax> items() {
      return children.subList(1, children.size());
    }

    @Override
    public String toString() {
      return value().nested() + " IN (" + Sql.join(items(), ", ", Syntax::toString) + ")";
    }
  }

  /// `IN ?`, where one parameter stands for the whole list.
  public static final class InParameter extends Syntax {
    public InParameter(Syntax value, Parameter list, @Nullable Place place) {
      super(List.of(value, list), place);
    }

    public Parameter list() {
      return (Parameter) children.get(1);
    }

    public Syntax value() {
      return children.get(0);
    }

    @Override
    public String toString() {
      return value().nested() + " IN ?";
    }
  }

  public static final class IsNull extends Syntax {
    public IsNull(Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    public String toString() {
      return operand().nested() + " IS NULL";
    }
  }

  public static final class Like extends Syntax {
    private final Matching matching;

    public Like(Matching matching, Syntax text, Syntax pattern, @Nullable Place place) {
      super(List.of(text, pattern), place);
      this.matching = requireNonNull(matching);
    }

    public Matching matching() {
      return matching;
    }

    public Syntax text() {
      return children.get(0);
    }

    public Syntax pattern() {
      return children.get(1);
    }

    @Override
    public String toString() {
      return text().nested() + matching.sql(false, pattern().nested());
    }
  }

  /// AND or OR.
  public static final class Logical extends Syntax {
    private final Connective connective;

    public Logical(Connective connective, Syntax left, Syntax right, @Nullable Place place) {
      super(List.of(left, right), connective, place);
      this.connective = connective;
    }

    public Connective connective() {
      return connective;
    }

    /// All operands of a chain of the same connective, found without recursion.
    public List<Syntax> operands() {
      List<Syntax> operands = new ArrayList<>();
      Deque<Syntax> pending = new ArrayDeque<>(children);
      while (!pending.isEmpty()) {
        Syntax next = pending.pop();
        if (next.continues(connective)) {
          pending.push(next.children.getLast());
          pending.push(next.children.getFirst());
        } else {
          operands.add(next);
        }
      }
      return operands;
    }

    @Override
    public String toString() {
      return Sql.<Syntax>join(
          operands(),
          " " + connective + " ",
          operand -> operand instanceof Logical ? operand.nested() : operand.toString());
    }
  }

  public static final class Not extends Syntax {
    public Not(Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    public String toString() {
      return "NOT " + operand().nested();
    }
  }

  public static final class Arithmetic extends Syntax {
    private final Operator operator;

    public Arithmetic(Operator operator, Syntax left, Syntax right, @Nullable Place place) {
      super(List.of(left, right), place);
      this.operator = requireNonNull(operator);
    }

    public Operator operator() {
      return operator;
    }

    public Syntax left() {
      return children.get(0);
    }

    public Syntax right() {
      return children.get(1);
    }

    @Override
    public String toString() {
      return left().nested() + " " + operator + " " + right().nested();
    }
  }

  /// `+` or `-` before one operand.
  public static final class Sign extends Syntax {
    private final boolean negative;

    public Sign(boolean negative, Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
      this.negative = negative;
    }

    public boolean negative() {
      return negative;
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return (negative ? "-" : "+")
          + (operand() instanceof Name ? operand() : "(" + operand() + ")");
    }
  }

  public static final class Case extends Syntax {
    private final @Nullable Syntax subject;

    /// @param branches pairs of a WHEN and its result, then the ELSE
    public Case(@Nullable Syntax subject, List<Syntax> branches, @Nullable Place place) {
      super(subject == null ? branches : prepend(subject, branches), place);
      this.subject = subject;
    }

    /// The `x` of `CASE x WHEN`, which each WHEN is compared with. Without one, each is a
    /// condition.
    public @Nullable Syntax subject() {
      return subject;
    }

    /// Pairs of a WHEN and its result, then the ELSE.
    public List<Syntax> branches() {
      return children.subList(subject == null ? 0 : 1, children.size());
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return (subject == null ? "CASE" : "CASE " + subject) + Sql.branches(branches());
    }
  }

  /// CAST, or if it is lenient, TRY_CAST.
  public static final class Cast extends Syntax {
    private final Type type;
    private final boolean lenient;

    public Cast(Type type, boolean lenient, Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
      this.type = requireNonNull(type);
      this.lenient = lenient;
    }

    public Type type() {
      return type;
    }

    public boolean lenient() {
      return lenient;
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    String nested() {
      return toString();
    }

    @Override
    public String toString() {
      return (lenient ? "TRY_CAST(" : "CAST(") + operand() + " AS " + TypeNames.inCast(type) + ")";
    }
  }

  /// A function or an aggregate, with its name as written; or an operator that acts as one.
  public static final class Call extends Syntax {
    public static final String NOT_DISTINCT = "IS NOT DISTINCT FROM";

    private static final Set<String> OPERATORS =
        Set.of("||", "&", "|", "<<", ">>", "<->", "<=>", "AT TIME ZONE", NOT_DISTINCT);

    private final String name;
    private final int argumentCount;
    private final CallOptions options;

    public Call(String name, List<Syntax> arguments, @Nullable Place place) {
      this(name, arguments, CallOptions.NONE, place);
    }

    Call(String name, List<Syntax> arguments, CallOptions options, @Nullable Place place) {
      super(Stream.concat(arguments.stream(), options.parts().stream()).toList(), place);
      this.name = requireNonNull(name);
      argumentCount = arguments.size();
      this.options = options;
    }

    public String name() {
      return name;
    }

    public List<Syntax> arguments() {
      return children.subList(0, argumentCount);
    }

    public CallOptions options() {
      return options;
    }

    private boolean isInfix() {
      return argumentCount == 2 && OPERATORS.contains(name);
    }

    @Override
    String nested() {
      return isInfix() || name.equals("~") ? super.nested() : toString();
    }

    @Override
    public String toString() {
      return isInfix()
          ? children.get(0).nested() + " " + name + " " + children.get(1).nested()
          : name + options.sql(Sql.join(arguments(), ", ", Syntax::toString));
    }
  }

  /// The first argument of an aggregate, as in `count(DISTINCT x)`.
  public static final class Distinct extends Syntax {
    public Distinct(Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    public String toString() {
      return "DISTINCT " + operand();
    }
  }

  /// A sort key followed by its direction, or the place of its nulls.
  public static final class Order extends Syntax {
    private final boolean isDescending;
    private final boolean nullsFirst;

    public Order(boolean isDescending, boolean nullsFirst, Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
      this.isDescending = isDescending;
      this.nullsFirst = nullsFirst;
    }

    public boolean nullsFirst() {
      return nullsFirst;
    }

    public boolean isDescending() {
      return isDescending;
    }

    public Syntax operand() {
      return children.get(0);
    }

    public String keyword() {
      return (isDescending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : "");
    }

    @Override
    public String toString() {
      return operand() + " " + keyword();
    }
  }

  /// `operand AS name`.
  public static final class Alias extends Syntax {
    private final String name;

    public Alias(String name, Syntax operand, @Nullable Place place) {
      super(List.of(operand), place);
      this.name = requireNonNull(name);
    }

    public String name() {
      return name;
    }

    public Syntax operand() {
      return children.get(0);
    }

    @Override
    public String toString() {
      return operand() + " AS " + Sql.name(name);
    }
  }
}
