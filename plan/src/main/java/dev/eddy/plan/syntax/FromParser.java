package dev.eddy.plan.syntax;

import dev.eddy.plan.syntax.FromSyntax.Alias;
import dev.eddy.plan.syntax.FromSyntax.JoinType;
import dev.eddy.plan.syntax.Lexer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Parses the FROM clauses of one statement.
final class FromParser {
  private static final Set<String> JOIN_WORDS =
      Set.of("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "CROSS", "NATURAL", "ASOF");

  private final Tokens in;
  private final Parser values;
  private final StatementParser queries;

  /// Every table that has been named.
  final List<FromSyntax.Named> named = new ArrayList<>();

  FromParser(Tokens in, Parser values, StatementParser queries) {
    this.in = in;
    this.values = values;
    this.queries = queries;
  }

  FromSyntax parse() {
    FromSyntax from = joins(table());
    for (Place comma = in.place(); in.accept(","); comma = in.place()) {
      from = cross(from, joins(table()), comma);
    }
    return from;
  }

  private static FromSyntax cross(FromSyntax left, FromSyntax right, Place place) {
    return new FromSyntax.Join(JoinType.INNER, false, left, right, null, List.of(), false, place);
  }

  private FromSyntax joins(FromSyntax first) {
    FromSyntax from = first;
    while (JOIN_WORDS.contains(in.current().key())) {
      from = join(from);
    }
    if (in.at("POSITIONAL") || in.at("PIVOT") || in.at("UNPIVOT") || in.at("TABLESAMPLE")) {
      throw in.lacks(in.at("POSITIONAL") ? "POSITIONAL JOIN" : in.current().key());
    }
    if (in.at("USING", "SAMPLE")) {
      throw in.lacks("USING SAMPLE");
    }
    return from;
  }

  private FromSyntax join(FromSyntax left) {
    Place place = in.place();
    if (in.accept("CROSS")) {
      in.expect("JOIN");
      return cross(left, table(), place);
    }
    boolean natural = in.accept("NATURAL");
    boolean asOf = !natural && in.accept("ASOF");
    JoinType type = joinType();
    in.expect("JOIN");
    FromSyntax right = table();
    if (natural) {
      return new FromSyntax.Join(type, false, left, right, null, List.of(), true, place);
    }
    // In `a JOIN b JOIN c ON p ON q`, the second join is the right side of the first.
    queries.descend();
    right = joins(right);
    queries.ascend();
    if (in.accept("USING")) {
      List<String> using = in.enclosedList(in::anyName);
      return new FromSyntax.Join(type, asOf, left, right, null, using, false, place);
    }
    if (!in.accept("ON")) {
      throw in.expected("ON or USING");
    }
    return new FromSyntax.Join(
        type, asOf, left, right, values.expression(), List.of(), false, place);
  }

  private JoinType joinType() {
    for (JoinType type : JoinType.values()) {
      if (in.accept(type.name())) {
        if (type == JoinType.LEFT || type == JoinType.RIGHT || type == JoinType.FULL) {
          in.accept("OUTER");
        }
        return type;
      }
    }
    return JoinType.INNER;
  }

  private FromSyntax table() {
    // As in DuckDB, a table sees those before it whether or not this is said.
    in.accept("LATERAL");
    Place place = in.place();
    if (in.accept("(")) {
      return enclosed(place);
    }
    if (in.at("VALUES", "(")) {
      return new FromSyntax.Derived(queries.values(), alias(), place);
    }
    if (in.accept("UNNEST", "(")) {
      Syntax list = values.expression();
      in.expect(")");
      if (in.at("WITH", "ORDINALITY")) {
        throw in.lacks("WITH ORDINALITY");
      }
      return new FromSyntax.Unnest(list, alias(), place);
    }
    boolean isPath = in.at(Kind.TEXT);
    if (!isPath && !Keywords.isName(in.current())) {
      throw in.expected("a table");
    }
    if (in.peek().key().equals("(")) {
      throw in.lacks("the table function " + in.current().text());
    }
    StringBuilder name = new StringBuilder(in.advance().text());
    while (!isPath && in.accept(".")) {
      name.append('.').append(in.anyName());
    }
    named.add(new FromSyntax.Named(name.toString(), isPath, alias(), place));
    return named.getLast();
  }

  /// A query or a join, after its opening parenthesis.
  private FromSyntax enclosed(Place place) {
    if (queries.atQuery()) {
      return derived(queries.query(), place);
    }
    queries.descend();
    FromSyntax first = table();
    queries.ascend();
    if (first instanceof FromSyntax.Derived inner
        && inner.alias().name() == null
        && (in.at(")") || queries.atRestOfQuery())) {
      return derived(queries.rest(inner.query()), place);
    }
    FromSyntax joined = joins(first);
    in.expect(")");
    Alias alias = alias();
    return alias.name() == null
        ? joined
        : new FromSyntax.Derived(QuerySyntax.Select.all(joined), alias, place);
  }

  private FromSyntax derived(QuerySyntax query, Place place) {
    in.expect(")");
    return new FromSyntax.Derived(query, alias(), place);
  }

  private Alias alias() {
    if (!in.accept("AS") && !Keywords.isAlias(in.current())) {
      return Alias.NONE;
    }
    return new Alias(in.anyName(), in.at("(") ? in.enclosedList(in::anyName) : List.of());
  }
}
