package dev.eddy.plan.syntax;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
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

/// Parses one SQL expression by precedence climbing.
public final class Parser {
  // How tightly operators bind, loosest first.
  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int IS = 4;
  private static final int COMPARE = 5;
  private static final int MATCH = 6;
  private static final int SUM = 7;
  private static final int PRODUCT = 8;
  private static final int SIGN = 9;
  private static final int SUFFIX = 10;

  /// Words that continue a type's name, as in `DOUBLE PRECISION` and `TIMESTAMP WITH TIME ZONE`.
  private static final Set<String> TYPE_WORDS =
      Set.of("PRECISION", "VARYING", "WITH", "WITHOUT", "TIME", "ZONE");

  private final Lexer lexer;
  private Token token;
  private int depth;

  /// How many calls, lists and CASEs are open.
  private int enclosures;

  private Parser(String text) {
    lexer = new Lexer(text);
    token = lexer.next();
  }

  /// Parses an expression, which may end in `AS name`, `ASC` or `DESC`.
  public static Syntax parse(String text) {
    Parser parser = new Parser(text);
    Syntax expression = parser.expression(OR);
    Token suffix = parser.token;
    if (parser.accept("AS")) {
      expression = new Syntax.Alias(parser.anyName(), expression, suffix.place());
    } else if (parser.accept("ASC") || parser.accept("DESC")) {
      expression = new Syntax.Order(suffix.key().equals("DESC"), expression, suffix.place());
    }
    if (parser.token.kind() != Kind.END) {
      throw parser.expected("an operator or the end");
    }
    return expression;
  }

  /// Parses for as long as operators bind at least as tightly as `floor`.
  private Syntax expression(int floor) {
    // An operand in parentheses takes two calls for its one level.
    if (++depth > 2 * Syntax.MAX_DEPTH) {
      throw token.place().error(Syntax.TOO_DEEP);
    }
    Syntax left = prefix();
    for (int level = level(); level >= floor; level = level()) {
      left = infix(left, level);
    }
    depth--;
    return left;
  }

  /// An operand of a call, a list or a CASE. These take the most stack, and each is sure to be a
  /// level, so they are refused as soon as there are too many.
  private Syntax enclosed() {
    if (++enclosures > Syntax.MAX_DEPTH) {
      throw token.place().error(Syntax.TOO_DEEP);
    }
    Syntax operand = expression(OR);
    enclosures--;
    return operand;
  }

  private int level() {
    return switch (token.key()) {
      case "OR" -> OR;
      case "AND" -> AND;
      case "IS" -> IS;
      case "=", "==", "<>", "!=", "<", "<=", ">", ">=" -> COMPARE;
      case "NOT", "BETWEEN", "IN", "LIKE", "ILIKE" -> MATCH;
      case "+", "-" -> SUM;
      case "*", "/", "//", "%" -> PRODUCT;
      case "::" -> SUFFIX;
      default -> 0;
    };
  }

  private Syntax infix(Syntax left, int level) {
    if (level == MATCH) {
      Token not = token;
      return accept("NOT") ? new Syntax.Not(match(left), not.place()) : match(left);
    }
    Token operator = advance();
    return switch (level) {
      case OR, AND ->
          new Syntax.Logical(
              level == OR ? Connective.OR : Connective.AND,
              left,
              expression(level + 1),
              operator.place());
      case IS -> nullTest(left, operator);
      case COMPARE -> comparison(left, operator);
      case SUFFIX -> new Syntax.Cast(type(), false, left, operator.place());
      default ->
          new Syntax.Arithmetic(
              bySymbol(Operator.values(), operator.key()),
              left,
              expression(level + 1),
              operator.place());
    };
  }

  private Syntax nullTest(Syntax value, Token is) {
    boolean negated = accept("NOT");
    expect("NULL");
    Syntax test = new Syntax.IsNull(value, is.place());
    return negated ? new Syntax.Not(test, is.place()) : test;
  }

  private Syntax comparison(Syntax left, Token operator) {
    Comparison comparison =
        switch (operator.key()) {
          case "==" -> Comparison.EQ;
          case "!=" -> Comparison.NE;
          default -> bySymbol(Comparison.values(), operator.key());
        };
    Syntax right = expression(MATCH);
    if (level() == COMPARE) {
      throw Lexer.error(token.place(), "comparisons cannot be chained. Join them with AND");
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
    Token operator = token;
    if (accept("BETWEEN")) {
      Syntax low = expression(SUM);
      expect("AND");
      return new Syntax.Between(value, low, expression(SUM), operator.place());
    }
    if (accept("IN")) {
      if (accept("?")) {
        return new Syntax.InParameter(value, operator.place());
      }
      expect("(");
      return new Syntax.In(value, listToClose(), operator.place());
    }
    if (!accept("LIKE") && !accept("ILIKE")) {
      throw expected("BETWEEN, IN, LIKE or ILIKE");
    }
    Syntax pattern = expression(SUM);
    boolean escaped = accept("ESCAPE");
    Token at = token;
    String escape = escaped ? text() : "";
    Matching matching = located(at, () -> Matching.of(operator.key().equals("ILIKE"), escape));
    return new Syntax.Like(matching, value, pattern, operator.place());
  }

  private List<Syntax> listToClose() {
    List<Syntax> items = new ArrayList<>();
    while (!accept(")")) {
      if (!items.isEmpty() && !accept(",")) {
        throw expected("a comma or )");
      }
      items.add(enclosed());
    }
    return items;
  }

  private Syntax prefix() {
    Token first = token;
    if (first.isName()) {
      return named(advance());
    }
    if (first.kind() == Kind.NUMBER || first.kind() == Kind.TEXT) {
      advance();
      return literal(
          first,
          () ->
              first.kind() == Kind.TEXT
                  ? Literals.of(first.text())
                  : Literals.number(first.text()));
    }
    if (accept("(")) {
      Syntax inner = expression(OR);
      expect(")");
      return inner;
    }
    if (accept("-") || accept("+")) {
      Syntax operand = expression(SIGN);
      return first.key().equals("-")
              && operand instanceof Syntax.Literal number
              && Family.of(number.term().type()) == Family.NUMBER
          ? new Syntax.Literal(Literals.negated(number.term()), first.place())
          : new Syntax.Sign(first.key().equals("-"), operand, first.place());
    }
    if (accept("NOT")) {
      return new Syntax.Not(expression(NOT), first.place());
    }
    if (accept("CASE")) {
      return branches(first);
    }
    if (accept("?")) {
      return new Syntax.Parameter(first.place());
    }
    if (accept("NULL")) {
      return new Syntax.Literal(Literals.NULL, first.place());
    }
    if (accept("TRUE") || accept("FALSE")) {
      return new Syntax.Literal(Literals.of(first.key().equals("TRUE")), first.place());
    }
    throw expected(
        first.kind() == Kind.WORD
            ? "a value (a column with this name needs \"double quotes\")"
            : "a value");
  }

  /// What starts with a name: a typed literal, a call, or a column.
  private Syntax named(Token name) {
    if (name.key().equals("INTERVAL")
        && (token.kind() == Kind.TEXT || token.kind() == Kind.NUMBER)) {
      return interval(name);
    }
    if (name.kind() == Kind.WORD && token.kind() == Kind.TEXT) {
      return typedLiteral(name);
    }
    if (name.kind() == Kind.WORD && accept("(")) {
      return call(name);
    }
    List<String> parts = new ArrayList<>(List.of(name.text()));
    while (accept(".")) {
      parts.add(anyName());
    }
    return new Syntax.Name(parts, name.place());
  }

  /// Its unit is within the text, or follows it: `'1 day'`, `'1' DAY` or `1 DAY`.
  private Syntax interval(Token name) {
    Token amount = advance();
    boolean unitFollows = token.kind() == Kind.WORD && DatePart.named(token.text()) != null;
    String text = amount.text() + (unitFollows ? " " + advance().text() : "");
    return new Syntax.IntervalLiteral(located(amount, () -> Interval.parse(text)), name.place());
  }

  private Syntax typedLiteral(Token name) {
    Token content = token;
    if (name.key().equals("X")) {
      advance();
      return literal(content, () -> Literals.hex(content.text()));
    }

    Type type = TypeNames.find(name.key(), List.of());
    if (type == null) {
      throw expected("an operator");
    }
    advance();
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

  private Syntax call(Token name) {
    if (name.key().equals("CAST") || name.key().equals("TRY_CAST")) {
      Syntax value = enclosed();
      expect("AS");
      Type type = type();
      expect(")");
      return new Syntax.Cast(type, name.key().equals("TRY_CAST"), value, name.place());
    }
    Token first = token;
    if (name.key().equals("EXTRACT")) {
      Syntax part =
          new Syntax.Literal(
              Literals.of(first.kind() == Kind.TEXT ? text() : anyName()), first.place());
      expect("FROM");
      Syntax value = enclosed();
      expect(")");
      return new Syntax.Call("date_part", List.of(part, value), name.place());
    }
    if (accept("DISTINCT")) {
      Syntax value = enclosed();
      expect(")");
      return new Syntax.Call(
          name.text(), List.of(new Syntax.Distinct(value, first.place())), name.place());
    }
    if (accept("*")) {
      expect(")");
      return new Syntax.Call(name.text(), List.of(new Syntax.Star(first.place())), name.place());
    }
    return new Syntax.Call(name.text(), listToClose(), name.place());
  }

  private Syntax branches(Token start) {
    List<Syntax> parts = new ArrayList<>();
    Syntax subject = token.key().equals("WHEN") ? null : enclosed();
    expect("WHEN");
    do {
      parts.add(enclosed());
      expect("THEN");
      parts.add(enclosed());
    } while (accept("WHEN"));
    parts.add(accept("ELSE") ? enclosed() : new Syntax.Literal(Literals.NULL, token.place()));
    expect("END");
    return new Syntax.Case(subject, parts, start.place());
  }

  private Type type() {
    Token first = token;
    if (first.kind() != Kind.WORD) {
      throw expected("a type");
    }
    StringBuilder name = new StringBuilder(advance().key());
    List<String> arguments = new ArrayList<>();
    if (accept("(")) {
      do {
        String sign = accept("-") ? "-" : "";
        if (token.kind() == Kind.SYMBOL || token.kind() == Kind.END) {
          throw expected("a size or a unit");
        }
        arguments.add(sign + advance().text());
      } while (accept(","));
      expect(")");
    }
    while (TYPE_WORDS.contains(token.key())) {
      name.append(' ').append(advance().key());
    }
    return located(first, () -> TypeNames.require(name.toString(), arguments));
  }

  /// A name where no keyword could stand, so that keywords serve too.
  private String anyName() {
    if (token.kind() != Kind.WORD && token.kind() != Kind.QUOTED_NAME) {
      throw expected("a name");
    }
    return advance().text();
  }

  private String text() {
    if (token.kind() != Kind.TEXT) {
      throw expected("text in 'single quotes'");
    }
    return advance().text();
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

  private Token advance() {
    Token current = token;
    token = lexer.next();
    return current;
  }

  private boolean accept(String key) {
    boolean found = token.key().equals(key);
    if (found) {
      advance();
    }
    return found;
  }

  private void expect(String key) {
    if (!accept(key)) {
      throw expected(key);
    }
  }

  private BadQueryException expected(String what) {
    String found =
        switch (token.kind()) {
          case END -> "the end";
          case TEXT -> Sql.text(token.text());
          case QUOTED_NAME -> Sql.quoted(token.text());
          default -> token.text();
        };
    return Lexer.error(token.place(), "expected " + what + ", but found " + Sql.brief(found));
  }
}
