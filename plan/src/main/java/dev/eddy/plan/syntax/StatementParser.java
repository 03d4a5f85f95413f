package dev.eddy.plan.syntax;

import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.Lexer.Kind;
import dev.eddy.plan.syntax.QuerySyntax.SetOperator;
import dev.eddy.plan.term.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Parses one statement by recursive descent.
public final class StatementParser {
  /// How deeply queries may nest.
  static final int MAX_DEPTH = 64;

  static final String TOO_DEEP = "queries nest more than " + MAX_DEPTH + " levels deep";

  private static final Set<String> AFTER_OPERAND =
      Set.of("UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH");

  private final Tokens in;
  private final Parser values;
  private final FromParser tables;
  private int depth;

  private StatementParser(String text) {
    in = new Tokens(text);
    values = new Parser(in, this);
    tables = new FromParser(in, values, this);
  }

  /// Parses a query, which may end in a semicolon.
  public static Statement parse(String text) {
    StatementParser parser = new StatementParser(text);
    Tokens in = parser.in;
    QuerySyntax query = parser.query();
    boolean ended = false;
    while (in.accept(";")) {
      ended = true;
    }
    if (!in.at(Kind.END)) {
      throw ended
          ? in.place().error("only one statement can be run at a time")
          : in.expected("the end of the statement");
    }
    return new Statement(
        query, parser.values.parameterCount(), List.copyOf(parser.tables.named), text.strip());
  }

  void descend() {
    if (++depth > MAX_DEPTH) {
      throw in.place().error(TOO_DEEP);
    }
  }

  void ascend() {
    depth--;
  }

  boolean atQuery() {
    return in.at("SELECT") || in.at("WITH") || in.at("FROM") || in.at("VALUES", "(");
  }

  /// Whether a query in parentheses turns out to be the start of a longer one.
  boolean atRestOfQuery() {
    return AFTER_OPERAND.contains(in.current().key());
  }

  QuerySyntax query() {
    descend();
    List<QuerySyntax.Cte> ctes = List.of();
    if (in.accept("WITH")) {
      if (in.at("RECURSIVE") && !in.peek().key().equals("AS")) {
        throw in.lacks("WITH RECURSIVE");
      }
      ctes = in.list(this::cte);
    }
    QuerySyntax query = rest(operand());
    ascend();
    return ctes.isEmpty() ? query : new QuerySyntax.With(ctes, query);
  }

  private QuerySyntax.Cte cte() {
    Place place = in.place();
    String name = in.anyName();
    List<String> columns = in.at("(") ? in.enclosedList(in::anyName) : List.of();
    in.expect("AS");
    // Either is a hint, which changes no result.
    if (!in.accept("MATERIALIZED")) {
      in.accept("NOT", "MATERIALIZED");
    }
    return new QuerySyntax.Cte(name, columns, enclosedQuery(), place);
  }

  QuerySyntax enclosedQuery() {
    in.expect("(");
    QuerySyntax query = query();
    in.expect(")");
    return query;
  }

  /// The set operations, order and limit that follow a query's first operand.
  QuerySyntax rest(QuerySyntax first) {
    return ordered(chain(chain(first, true), false));
  }

  /// @param tight whether to take the INTERSECTs, which bind more tightly, or the others
  private QuerySyntax chain(QuerySyntax first, boolean tight) {
    int outer = depth;
    QuerySyntax query = first;
    QuerySyntax.SetOperation open = null;
    while (tight ? in.at("INTERSECT") : (in.at("UNION") || in.at("EXCEPT"))) {
      Place place = in.place();
      SetOperator operator = SetOperator.valueOf(in.advance().key());
      boolean all = !in.accept("DISTINCT") && in.accept("ALL");
      boolean byName = operator == SetOperator.UNION && in.accept("BY", "NAME");
      if (open == null
          || open.operator() != operator
          || open.all() != all
          || open.byName() != byName) {
        if (open != null) {
          descend();
        }
        List<QuerySyntax> operands = new ArrayList<>(List.of(query));
        open = new QuerySyntax.SetOperation(operator, all, byName, operands, place);
        query = open;
      }
      open.operands().add(tight ? operand() : chain(operand(), true));
    }
    depth = outer;
    return query;
  }

  private QuerySyntax operand() {
    if (in.at("(")) {
      return enclosedQuery();
    }
    if (in.at("VALUES")) {
      return values();
    }
    if (in.at("SELECT") || in.at("FROM")) {
      return select();
    }
    throw Keywords.startsOtherStatement(in.current())
        ? in.lacks(in.current().key() + " here. A statement is a query, such as SELECT")
        : in.expected("SELECT");
  }

  QuerySyntax values() {
    in.expect("VALUES");
    return new QuerySyntax.Values(in.list(() -> in.enclosedList(values::expression)));
  }

  private QuerySyntax select() {
    Place start = in.place();
    FromSyntax from = in.accept("FROM") ? tables.parse() : null;
    List<Syntax> distinct = null;
    List<Syntax> items = List.of(new Syntax.Star(start));
    if (in.accept("SELECT")) {
      if (in.accept("DISTINCT")) {
        distinct = in.accept("ON") ? in.enclosedList(values::expression) : List.of();
      } else {
        in.accept("ALL");
      }
      items = items();
    }
    if (in.at("INTO")) {
      throw in.lacks("SELECT INTO");
    }
    if (from == null && in.accept("FROM")) {
      from = tables.parse();
    }
    List<Syntax> where = condition("WHERE");
    QuerySyntax.GroupBy groupBy =
        in.accept("GROUP", "BY") ? new GroupByParser(in, values).parse() : QuerySyntax.GroupBy.NONE;
    List<Syntax> having = condition("HAVING");
    Map<String, WindowSyntax> windows = windows();
    List<Syntax> qualify = condition("QUALIFY");
    if (in.at("USING", "SAMPLE")) {
      throw in.lacks("USING SAMPLE");
    }
    return new QuerySyntax.Select(distinct, items, from, where, groupBy, having, windows, qualify);
  }

  private List<Syntax> items() {
    List<Syntax> items = new ArrayList<>();
    do {
      items.add(item());
      // As in DuckDB, the last may have a comma after it.
    } while (in.accept(",") && !atEndOfItems());
    return items;
  }

  private boolean atEndOfItems() {
    return in.at(Kind.END) || in.at(")") || in.at(";") || Keywords.startsClause(in.current());
  }

  private Syntax item() {
    Place place = in.place();
    Syntax value = in.accept("*") ? new Syntax.Star(place) : values.expression();
    if (value instanceof Syntax.Star star) {
      List<Syntax> excluded = in.accept("EXCLUDE") ? oneOrMore(values::name) : List.of();
      List<Syntax> replaced = in.accept("REPLACE") ? oneOrMore(this::replacement) : List.of();
      if (in.at("RENAME")) {
        throw in.lacks("RENAME");
      }
      return new Syntax.Star(star.table(), excluded, replaced, place);
    }
    Place as = in.place();
    if (in.accept("AS")) {
      return new Syntax.Alias(in.at(Kind.TEXT) ? in.text() : in.anyName(), value, as);
    }
    return Keywords.isAlias(in.current()) ? new Syntax.Alias(in.anyName(), value, as) : value;
  }

  private List<Syntax> oneOrMore(Supplier<Syntax> item) {
    return in.at("(") ? in.enclosedList(item) : List.of(item.get());
  }

  private Syntax replacement() {
    Syntax value = values.expression();
    in.expect("AS");
    Place place = in.place();
    return new Syntax.Alias(in.anyName(), value, place);
  }

  private List<Syntax> condition(String clause) {
    return in.accept(clause) ? List.of(values.expression()) : List.of();
  }

  private Map<String, WindowSyntax> windows() {
    Map<String, WindowSyntax> windows = new LinkedHashMap<>();
    for (boolean more = in.accept("WINDOW"); more; more = in.accept(",")) {
      Place place = in.place();
      String name = in.anyName();
      in.expect("AS");
      if (windows.put(name.toLowerCase(Locale.ROOT), values.window()) != null) {
        throw place.error("there are two windows named " + Sql.quoted(name));
      }
    }
    return windows;
  }

  private QuerySyntax ordered(QuerySyntax query) {
    List<Syntax> order = in.accept("ORDER", "BY") ? in.list(this::sortKey) : List.of();
    Syntax limit = limit();
    Syntax offset = null;
    if (in.accept("OFFSET")) {
      offset = values.expression();
      acceptRows();
      limit = limit == null ? limit() : limit;
    }
    return order.isEmpty() && limit == null && offset == null
        ? query
        : new QuerySyntax.Ordered(query, order, limit, offset);
  }

  /// `ALL` stands for every selected column.
  private Syntax sortKey() {
    Place place = in.place();
    return values.ordered(in.accept("ALL") ? new Syntax.Star(place) : values.expression());
  }

  private @Nullable Syntax limit() {
    Place place = in.place();
    if (in.accept("LIMIT")) {
      Syntax rows = in.accept("ALL") ? null : values.expression();
      if (in.at("PERCENT")) {
        throw in.lacks("a LIMIT in percent");
      }
      return rows;
    }
    if (!in.accept("FETCH", "FIRST") && !in.accept("FETCH", "NEXT")) {
      return null;
    }
    Syntax rows =
        in.at("ROW") || in.at("ROWS")
            ? new Syntax.Literal(Literals.number("1"), place)
            : values.operand();
    acceptRows();
    if (in.at("WITH", "TIES")) {
      throw in.lacks("WITH TIES");
    }
    in.expect("ONLY");
    return rows;
  }

  private void acceptRows() {
    if (!in.accept("ROWS")) {
      in.accept("ROW");
    }
  }
}
