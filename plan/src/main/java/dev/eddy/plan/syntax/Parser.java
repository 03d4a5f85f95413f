package dev.eddy.plan.syntax;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Lexer.Kind;
import dev.eddy.plan.syntax.Lexer.Token;
import dev.eddy.plan.syntax.Syntax.Connective;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.DatePart;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Interval;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Parses SQL expressions by precedence climbing.
public final class Parser {
  // How tightly operators bind, loosest first.
  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int IS = 4;
  private static final int COMPARE = 5;
  private static final int MATCH = 6;
  private static final int OTHER = 7;
  private static final int SUM = 8;
  private static final int PRODUCT = 9;
  private static final int POWER = 10;
  private static final int ZONE = 11;
  private static final int SIGN = 12;
  private static final int SUFFIX = 13;

  /// The highest number that `$n` may have.
  private static final int MAX_PARAMETER = 1_000_000;

  /// The most elements that a cast may fix a list at, as in DuckDB.
  private static final int MAX_LIST_SIZE = 100_000;

  private static final int MAX_LIST_DEPTH = 16;

  /// Words that continue a type's name, as in `DOUBLE PRECISION` and `TIMESTAMP WITH TIME ZONE`.
  private static final Set<String> TYPE_WORDS =
      Set.of("PRECISION", "VARYING", "WITH", "WITHOUT", "TIME", "ZONE");

  private final Tokens in;
  private final CallParser calls;

  /// Null for a lone expression.
  private final @Nullable StatementParser queries;

  private int depth;

  /// How many calls, lists and CASEs are open.
  private int enclosures;

  private int parameterCount;

  Parser(Tokens in, @Nullable StatementParser queries) {
    this.in = in;
    this.queries = queries;
    calls = new CallParser(in, this);
  }

  /// Parses an expression, which may end in `AS name`, or as a sort key does.
  public static Syntax parse(String text) {
    Tokens in = new Tokens(text);
    Parser parser = new Parser(in, null);
    Syntax expression = parser.expression();
    Place suffix = in.place();
    expression =
        in.accept("AS")
            ? new Syntax.Alias(in.anyName(), expression, suffix)
            : parser.ordered(expression);
    if (!in.at(Kind.END)) {
      throw in.expected("an operator or the end");
    }
    return expression;
  }

  boolean isInStatement() {
    return queries != null;
  }

  int parameterCount() {
    return parameterCount;
  }

  WindowSyntax window() {
    return calls.window();
  }

  /// A sort key, with any direction and place for nulls that follow it.
  Syntax ordered(Syntax key) {
    Token first = in.current();
    boolean descending = !in.accept("ASC") && in.accept("DESC");
    boolean nullsFirst = !in.accept("NULLS", "LAST") && in.accept("NULLS", "FIRST");
    return in.place().equals(first.place())
        ? key
        : new Syntax.Order(descending, nullsFirst, key, first.place());
  }

  Syntax expression() {
    return expression(OR);
  }

  /// An expression that ends before any comparison or keyword.
  Syntax operand() {
    return expression(OTHER);
  }

  /// Parses for as long as operators bind at least as tightly as `floor`.
  private Syntax expression(int floor) {
    // An operand in parentheses takes two calls for its one level.
    if (++depth > 2 * Syntax.MAX_DEPTH) {
      throw in.place().error(Syntax.TOO_DEEP);
    }
    Syntax left = in.at("(") ? parenthesized() : prefix();
    for (int level = level(); level >= floor; level = level()) {
      left = infix(left, level);
    }
    depth--;
    return left;
  }

  /// An operand of a call, a list, a CASE or a prefix. These take the most stack, and each is a
  /// level, so they are refused as soon as there are too many.
  Syntax enclosed() {
    return enclosed(OR);
  }

  private Syntax enclosed(int floor) {
    if (++enclosures > Syntax.MAX_DEPTH) {
      throw in.place().error(Syntax.TOO_DEEP);
    }
    Syntax operand = expression(floor);
    enclosures--;
    return operand;
  }

  private int level() {
    return switch (in.current().key()) {
      case "OR" -> OR;
      case "AND" -> AND;
      case "IS", "ISNULL", "NOTNULL" -> IS;
      case "=", "==", "<>", "!=", "<", "<=", ">", ">=" -> COMPARE;
      case "NOT", "BETWEEN", "IN", "LIKE", "ILIKE", "SIMILAR" -> MATCH;
      case "||", "&", "|", "<<", ">>", "~", "!~", "<->", "<=>" -> OTHER;
      case "+", "-" -> SUM;
      case "*", "/", "//", "%" -> PRODUCT;
      case "^", "**" -> POWER;
      case "AT" -> in.at("AT", "TIME") ? ZONE : 0;
      case "::", "[", "." -> SUFFIX;
      case "COLLATE", "GLOB" -> throw in.lacks(in.current().key());
      case "->", "->>" -> throw in.lacks("lambdas or JSON's operators");
      default -> 0;
    };
  }

  private Syntax infix(Syntax left, int level) {
    if (level == MATCH) {
      Place not = in.place();
      return in.accept("NOT") ? new Syntax.Not(match(left), not) : match(left);
    }
    Token operator = in.advance();
    return switch (level) {
      case OR, AND ->
          new Syntax.Logical(
              level == OR ? Connective.OR : Connective.AND,
              left,
              expression(level + 1),
              operator.place());
      case IS -> test(left, operator);
      case COMPARE -> comparison(left, operator);
      case OTHER, POWER, ZONE -> operatorCall(left, operator, level);
      case SUFFIX -> suffix(left, operator);
      default ->
          new Syntax.Arithmetic(
              bySymbol(Operator.values(), operator.key()),
              left,
              expression(level + 1),
              operator.place());
    };
  }

  private Syntax operatorCall(Syntax left, Token operator, int level) {
    if (level == ZONE) {
      in.expect("TIME");
      in.expect("ZONE");
    }
    String function =
        switch (operator.key()) {
          case "AT" -> "AT TIME ZONE";
          case "^", "**" -> "pow";
          case "~", "!~" -> "regexp_matches";
          default -> operator.key();
        };
    Syntax call = new Syntax.Call(function, List.of(left, expression(level + 1)), operator.place());
    return operator.key().equals("!~") ? new Syntax.Not(call, operator.place()) : call;
  }

  private Syntax suffix(Syntax value, Token operator) {
    Place place = operator.place();
    if (operator.key().equals("::")) {
      return new Syntax.Cast(type(), false, value, place);
    }
    if (operator.key().equals(".")) {
      Syntax field = new Syntax.Literal(Literals.of(in.anyName()), place);
      return new Syntax.Call("struct_extract", List.of(value, field), place);
    }
    Syntax first = in.at(":") ? new Syntax.Literal(Literals.number("1"), place) : enclosed();
    Syntax call;
    if (in.accept(":")) {
      Syntax last = in.at("]") ? new Syntax.Literal(Literals.number("-1"), place) : enclosed();
      call = new Syntax.Call("array_slice", List.of(value, first, last), place);
    } else {
      call = new Syntax.Call("array_extract", List.of(value, first), place);
    }
    in.expect("]");
    return call;
  }

  private Syntax test(Syntax value, Token is) {
    boolean whole = !is.key().equals("IS");
    boolean negated = whole ? is.key().equals("NOTNULL") : in.accept("NOT");
    Syntax test;
    if (whole || in.accept("NULL") || in.accept("UNKNOWN")) {
      test = new Syntax.IsNull(value, is.place());
    } else if (in.at("TRUE") || in.at("FALSE")) {
      Syntax bool = new Syntax.Cast(Type.BOOL, false, value, is.place());
      test = new Syntax.Call(Syntax.Call.NOT_DISTINCT, List.of(bool, prefix()), is.place());
    } else if (in.accept("DISTINCT", "FROM")) {
      negated = !negated;
      test =
          new Syntax.Call(
              Syntax.Call.NOT_DISTINCT, List.of(value, expression(COMPARE)), is.place());
    } else {
      throw in.expected("NULL, TRUE, FALSE or DISTINCT FROM");
    }
    return negated ? new Syntax.Not(test, is.place()) : test;
  }

  private Syntax comparison(Syntax left, Token operator) {
    Comparison comparison =
        switch (operator.key()) {
          case "==" -> Comparison.EQ;
          case "!=" -> Comparison.NE;
          default -> bySymbol(Comparison.values(), operator.key());
        };
    if (queries != null && (in.at("ANY", "(") || in.at("SOME", "(") || in.at("ALL", "("))) {
      boolean all = in.advance().key().equals("ALL");
      Syntax any =
          new Syntax.Any(
              all ? comparison.negated() : comparison, left, subquery(), operator.place());
      return all ? new Syntax.Not(any, operator.place()) : any;
    }
    Syntax right = expression(MATCH);
    if (level() == COMPARE) {
      throw Lexer.error(in.place(), "comparisons cannot be chained. Join them with AND");
    }
    return new Syntax.Compare(comparison, left, right, operator.place());
  }

  private static <T> T bySymbol(T[] operators, String symbol) {
    int index = 0;
    while (!String.valueOf(operators[index]).equals(symbol)) {
      index++;
    }
    return operators[index];
  }

  private Syntax match(Syntax value) {
    Token operator = in.current();
    if (in.accept("BETWEEN")) {
      Syntax low = operand();
      in.expect("AND");
      return new Syntax.Between(value, low, operand(), operator.place());
    }
    if (in.accept("IN")) {
      return in(value, operator.place());
    }
    if (in.accept("SIMILAR", "TO")) {
      return new Syntax.Call("regexp_full_match", List.of(value, operand()), operator.place());
    }
    if (!in.accept("LIKE") && !in.accept("ILIKE")) {
      throw in.expected("BETWEEN, IN, LIKE or ILIKE");
    }
    Syntax pattern = operand();
    boolean escaped = in.accept("ESCAPE");
    Token at = in.current();
    String escape = escaped ? in.text() : "";
    Matching matching = located(at, () -> Matching.of(operator.key().equals("ILIKE"), escape));
    return new Syntax.Like(matching, value, pattern, operator.place());
  }

  private Syntax in(Syntax value, Place place) {
    if (in.at(Kind.PARAMETER)) {
      return new Syntax.InParameter(value, parameter(), place);
    }
    Place open = in.place();
    in.expect("(");
    List<Syntax> items =
        in.at(")") ? List.of() : itemsFrom(atQuery() ? query(open) : enclosed(), open);
    closeList(")");
    return items.size() == 1 && items.getFirst() instanceof Syntax.Subquery subquery
        ? new Syntax.Any(Comparison.EQ, value, subquery, place)
        : new Syntax.In(value, items, place);
  }

  /// Whether a subquery starts here, after its parenthesis.
  private boolean atQuery() {
    if (queries == null && in.at("SELECT") && in.peek().isName()) {
      throw in.place().error("a subquery needs a statement. Prepare it with a Catalog");
    }
    return queries != null && queries.atQuery();
  }

  private Syntax.Subquery query(Place open) {
    return subqueryOf(requireNonNull(queries).query(), open);
  }

  /// What lies between two parentheses, given its first value.
  private List<Syntax> itemsFrom(Syntax first, Place open) {
    if (queries != null && first instanceof Syntax.Subquery subquery) {
      if (queries.atRestOfQuery()) {
        return List.of(subqueryOf(queries.rest(subquery.query()), open));
      }
      if (open.equals(first.place())) {
        return List.of(first);
      }
    }
    List<Syntax> items = new ArrayList<>(List.of(first));
    while (in.accept(",")) {
      items.add(enclosed());
    }
    return items;
  }

  private void closeList(String symbol) {
    if (!in.accept(symbol)) {
      throw in.expected("a comma or " + symbol);
    }
  }

  private Syntax.Subquery subquery() {
    Place open = in.place();
    in.expect("(");
    Syntax.Subquery subquery = query(open);
    in.expect(")");
    return subquery;
  }

  /// For a query that ends before the current token.
  private Syntax.Subquery subqueryOf(QuerySyntax query, Place open) {
    String sql = open.text().substring(open.offset() + 1, in.place().offset());
    return new Syntax.Subquery(query, sql.strip(), open);
  }

  /// A lone expression's are numbered when it is bound, since it is one clause among others.
  private Syntax.Parameter parameter() {
    Token mark = in.advance();
    String digits = mark.text().substring(1);
    if (queries == null) {
      if (!digits.isEmpty()) {
        throw Lexer.error(mark.place(), "outside a statement, a parameter is written ?");
      }
      return new Syntax.Parameter(mark.place());
    }
    int number =
        digits.isEmpty() ? parameterCount + 1 : digits.length() > 9 ? 0 : Integer.parseInt(digits);
    if (number < 1 || number > MAX_PARAMETER) {
      throw mark.place().error("parameters are numbered from 1 to " + MAX_PARAMETER);
    }
    parameterCount = Math.max(parameterCount, number);
    return new Syntax.Parameter(number - 1, mark.place());
  }

  /// Apart from [#prefix], whose frame is large, since parentheses may nest the deepest.
  private Syntax parenthesized() {
    Place open = in.advance().place();
    List<Syntax> items = itemsFrom(atQuery() ? query(open) : expression(OR), open);
    in.expect(")");
    return items.size() == 1 ? items.getFirst() : new Syntax.Row(items, open);
  }

  private Syntax prefix() {
    Token first = in.current();
    if (queries == null ? first.isName() : Keywords.isName(first)) {
      return named(in.advance());
    }

    if (in.accept("-") || in.accept("+")) {
      Syntax operand = enclosed(SIGN);
      return first.key().equals("-")
              && operand instanceof Syntax.Literal number
              && Family.of(number.term().type()) == Family.NUMBER
          ? new Syntax.Literal(Literals.negated(number.term()), first.place())
          : new Syntax.Sign(first.key().equals("-"), operand, first.place());
    }
    if (in.accept("NOT")) {
      return new Syntax.Not(enclosed(NOT), first.place());
    }
    if (in.accept("~")) {
      return new Syntax.Call("~", List.of(enclosed(SUM)), first.place());
    }
    if (in.accept("CASE")) {
      return branches(first);
    }
    if (in.accept("[")) {
      List<Syntax> elements = in.at("]") ? List.of() : in.list(this::enclosed);
      closeList("]");
      return new Syntax.Call("list_value", elements, first.place());
    }
    return in.at(Kind.PARAMETER) ? parameter() : constant(first);
  }

  private Syntax constant(Token first) {
    if (in.at(Kind.NUMBER) || in.at(Kind.TEXT)) {
      in.advance();
      return literal(
          first,
          () ->
              first.kind() == Kind.TEXT
                  ? Literals.of(first.text())
                  : Literals.number(first.text()));
    }
    if (in.accept("NULL")) {
      return new Syntax.Literal(Literals.NULL, first.place());
    }
    if (in.accept("TRUE") || in.accept("FALSE")) {
      return new Syntax.Literal(Literals.of(first.key().equals("TRUE")), first.place());
    }
    throw in.expected(
        first.kind() == Kind.WORD
            ? "a value (a column with this name needs \"double quotes\")"
            : "a value");
  }

  /// What starts with a name: a typed literal, a call, or a column.
  private Syntax named(Token name) {
    if (name.key().equals("INTERVAL")
        && (in.at(Kind.TEXT) || in.at(Kind.NUMBER) || in.at(Kind.PARAMETER) || in.at("("))) {
      return interval(name);
    }
    if (name.kind() == Kind.WORD && in.at(Kind.TEXT)) {
      return typedLiteral(name);
    }
    if (queries != null && name.key().equals("EXISTS") && in.at("(")) {
      return new Syntax.Exists(subquery(), name.place());
    }
    if (name.kind() == Kind.WORD && in.accept("(")) {
      return calls.call(name);
    }
    return path(name.text(), name.place());
  }

  Syntax name() {
    Place place = in.place();
    return path(in.anyName(), place);
  }

  private Syntax path(String first, Place place) {
    List<String> parts = new ArrayList<>(List.of(first));
    while (in.accept(".")) {
      if (queries != null && in.accept("*")) {
        return new Syntax.Star(String.join(".", parts), List.of(), List.of(), place);
      }
      parts.add(in.anyName());
    }
    return new Syntax.Name(parts, place);
  }

  /// Its unit is within the text, or follows it: `'1 day'`, `'1' DAY`, `1 DAY` or `? DAY`.
  private Syntax interval(Token name) {
    if (in.at(Kind.PARAMETER) || in.at("(")) {
      Syntax amount = in.at("(") ? parenthesized() : parameter();
      DatePart unit = in.at(Kind.WORD) ? DatePart.named(in.current().text()) : null;
      if (unit == null || !unit.isUnit()) {
        throw in.expected("a unit, such as DAY");
      }
      in.advance();
      return new Syntax.Call("to_" + unit + "s", List.of(amount), name.place());
    }
    Token amount = in.advance();
    boolean unitFollows = in.at(Kind.WORD) && DatePart.named(in.current().text()) != null;
    String text = amount.text() + (unitFollows ? " " + in.advance().text() : "");
    return new Syntax.IntervalLiteral(located(amount, () -> Interval.parse(text)), name.place());
  }

  private Syntax typedLiteral(Token name) {
    Token content = in.current();
    if (name.key().equals("X")) {
      in.advance();
      return literal(content, () -> Literals.hex(content.text()));
    }

    Type type = TypeNames.find(name.key(), List.of());
    if (type == null) {
      throw in.expected("an operator");
    }
    in.advance();
    if (name.key().equals("DATE")
        || name.key().equals("TIME")
        || name.key().equals("TIMESTAMP")
        || name.key().equals("TIMESTAMPTZ")
        || name.key().equals("UUID")) {
      return literal(content, () -> Literals.read(content.text(), type));
    }
    return new Syntax.Cast(
        type, false, literal(content, () -> Literals.of(content.text())), name.place());
  }

  private Syntax branches(Token start) {
    List<Syntax> parts = new ArrayList<>();
    Syntax subject = in.at("WHEN") ? null : enclosed();
    in.expect("WHEN");
    do {
      parts.add(enclosed());
      in.expect("THEN");
      parts.add(enclosed());
    } while (in.accept("WHEN"));
    parts.add(in.accept("ELSE") ? enclosed() : new Syntax.Literal(Literals.NULL, in.place()));
    in.expect("END");
    return new Syntax.Case(subject, parts, start.place());
  }

  Type type() {
    Token first = in.current();
    if (first.kind() != Kind.WORD) {
      throw in.expected("a type");
    }
    StringBuilder name = new StringBuilder(in.advance().key());
    List<String> arguments = new ArrayList<>();
    if (in.accept("(")) {
      do {
        String sign = in.accept("-") ? "-" : "";
        if (in.at(Kind.SYMBOL) || in.at(Kind.PARAMETER) || in.at(Kind.END)) {
          throw in.expected("a size or a unit");
        }
        arguments.add(sign + in.advance().text());
      } while (in.accept(","));
      in.expect(")");
    }
    while (TYPE_WORDS.contains(in.current().key())) {
      name.append(' ').append(in.advance().key());
    }
    Type type = located(first, () -> TypeNames.require(name.toString(), arguments));
    for (int lists = 1; in.accept("["); lists++) {
      if (lists > MAX_LIST_DEPTH) {
        throw in.place().error("a type may have lists " + MAX_LIST_DEPTH + " deep");
      }
      type = in.at("]") ? Type.list(type) : Type.fixedSizeList(type, listSize());
      in.expect("]");
    }
    return type;
  }

  private int listSize() {
    String digits = in.current().text();
    int size = in.at(Kind.NUMBER) && digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
    if (size < 1 || size > MAX_LIST_SIZE) {
      throw in.expected("] or a size from 1 to " + MAX_LIST_SIZE);
    }
    in.advance();
    return size;
  }

  private static Syntax literal(Token at, Supplier<Term.Literal> reader) {
    return new Syntax.Literal(located(at, reader), at.place());
  }

  /// Makes an error of `reader` point at a token.
  private static <T> T located(Token at, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (BadQueryException e) {
      throw at.place().error(String.valueOf(e.getMessage()));
    }
  }
}
