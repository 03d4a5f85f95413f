package dev.eddy.plan.syntax;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Lexer.Kind;
import dev.eddy.plan.syntax.Lexer.Token;
import dev.eddy.plan.syntax.WindowSyntax.Bound;
import dev.eddy.plan.syntax.WindowSyntax.Exclusion;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.WindowFunction.Edge;
import dev.eddy.plan.term.WindowFunction.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Parses what follows a function's name and its opening parenthesis, windows included.
final class CallParser {
  private static final Set<String> WINDOW_CLAUSES =
      Set.of("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS");

  private final Tokens in;
  private final Parser values;

  CallParser(Tokens in, Parser values) {
    this.in = in;
    this.values = values;
  }

  Syntax call(Token name) {
    return switch (name.key()) {
      case "CAST", "TRY_CAST" -> cast(name);
      case "EXTRACT" -> extract(name);
      case "POSITION" -> position(name);
      case "SUBSTRING" -> substring(name);
      case "TRIM" -> trim(name);
      default -> options(name, arguments());
    };
  }

  private Syntax cast(Token name) {
    Syntax value = values.enclosed();
    in.expect("AS");
    Type type = values.type();
    in.expect(")");
    return new Syntax.Cast(type, name.key().equals("TRY_CAST"), value, name.place());
  }

  private Syntax extract(Token name) {
    Place place = in.place();
    Syntax part =
        new Syntax.Literal(Literals.of(in.at(Kind.TEXT) ? in.text() : in.anyName()), place);
    in.expect("FROM");
    return close("date_part", name, List.of(part, values.enclosed()));
  }

  private Syntax position(Token name) {
    Syntax wanted = values.operand();
    in.expect("IN");
    return close("strpos", name, List.of(values.enclosed(), wanted));
  }

  private Syntax substring(Token name) {
    List<Syntax> arguments = in.list(values::enclosed);
    if (arguments.size() == 1 && (in.at("FROM") || in.at("FOR"))) {
      arguments.add(
          in.accept("FROM")
              ? values.enclosed()
              : new Syntax.Literal(Literals.number("1"), in.place()));
      if (in.accept("FOR")) {
        arguments.add(values.enclosed());
      }
    }
    return close(name.text(), name, arguments);
  }

  private Syntax trim(Token name) {
    boolean sided =
        (in.at("LEADING") || in.at("TRAILING") || in.at("BOTH")) && in.peek().kind() != Kind.SYMBOL;
    String function =
        switch (sided ? in.advance().key() : "BOTH") {
          case "LEADING" -> "ltrim";
          case "TRAILING" -> "rtrim";
          default -> "trim";
        };
    List<Syntax> arguments = in.at("FROM") ? new ArrayList<>() : in.list(values::enclosed);
    if (in.accept("FROM")) {
      arguments.addFirst(values.enclosed());
    }
    return close(function, name, arguments);
  }

  private Syntax close(String function, Token name, List<Syntax> arguments) {
    in.expect(")");
    return new Syntax.Call(function, arguments, name.place());
  }

  private List<Syntax> arguments() {
    Place place = in.place();
    List<Syntax> arguments = new ArrayList<>();
    if (in.at(")") || in.at("ORDER", "BY")) {
      return arguments;
    }
    if (in.accept("*")) {
      return List.of(new Syntax.Star(place));
    }
    boolean distinct = in.accept("DISTINCT");
    if (!distinct && values.isInStatement()) {
      in.accept("ALL");
    }
    // A loop in place of Tokens.list, since nested calls would take its frames too.
    do {
      arguments.add(values.enclosed());
    } while (in.accept(","));
    if (distinct) {
      arguments.set(0, new Syntax.Distinct(arguments.getFirst(), place));
    }
    return arguments;
  }

  private Syntax options(Token name, List<Syntax> arguments) {
    List<Syntax> order = orderBy();
    boolean ignoresNulls = ignoresNulls();
    if (!in.accept(")")) {
      throw in.expected("a comma or )");
    }
    ignoresNulls |= ignoresNulls();
    boolean withinGroup = order.isEmpty() && in.accept("WITHIN", "GROUP");
    if (withinGroup) {
      in.expect("(");
      if (!in.at("ORDER", "BY")) {
        throw in.expected("ORDER BY");
      }
      order = orderBy();
      in.expect(")");
    }
    Syntax filter = null;
    if (in.accept("FILTER", "(")) {
      in.accept("WHERE");
      filter = values.enclosed();
      in.expect(")");
    }
    WindowSyntax over = null;
    if (in.accept("OVER")) {
      over = in.at("(") ? window() : new WindowSyntax(in.anyName(), List.of(), List.of(), null);
    }
    CallOptions options = new CallOptions(order, withinGroup, ignoresNulls, filter, over);
    return new Syntax.Call(name.text(), arguments, options, name.place());
  }

  private boolean ignoresNulls() {
    return !in.accept("RESPECT", "NULLS") && in.accept("IGNORE", "NULLS");
  }

  private List<Syntax> orderBy() {
    return in.accept("ORDER", "BY") ? in.list(() -> values.ordered(values.enclosed())) : List.of();
  }

  /// A window in its parentheses.
  WindowSyntax window() {
    in.expect("(");
    String base =
        in.current().isName() && !WINDOW_CLAUSES.contains(in.current().key()) ? in.anyName() : null;
    List<Syntax> partition = in.accept("PARTITION", "BY") ? in.list(values::enclosed) : List.of();
    List<Syntax> order = orderBy();
    WindowSyntax.Frame frame = in.at("ROWS") || in.at("RANGE") || in.at("GROUPS") ? frame() : null;
    in.expect(")");
    return new WindowSyntax(base, partition, order, frame);
  }

  private WindowSyntax.Frame frame() {
    Token unit = in.advance();
    boolean between = in.accept("BETWEEN");
    Bound start = bound();
    Bound end = new Bound(Edge.CURRENT_ROW, null);
    if (between) {
      in.expect("AND");
      end = bound();
    }
    if (start.edge() == Edge.UNBOUNDED_FOLLOWING
        || end.edge() == Edge.UNBOUNDED_PRECEDING
        || start.edge().compareTo(end.edge()) > 0) {
      throw unit.place().error("a frame cannot end before it starts");
    }
    return new WindowSyntax.Frame(Unit.valueOf(unit.key()), start, end, exclusion());
  }

  private Bound bound() {
    if (in.accept("CURRENT", "ROW")) {
      return new Bound(Edge.CURRENT_ROW, null);
    }
    Syntax offset = in.accept("UNBOUNDED") ? null : values.operand();
    if (in.accept("PRECEDING")) {
      return new Bound(offset == null ? Edge.UNBOUNDED_PRECEDING : Edge.PRECEDING, offset);
    }
    if (!in.accept("FOLLOWING")) {
      throw in.expected("PRECEDING or FOLLOWING");
    }
    return new Bound(offset == null ? Edge.UNBOUNDED_FOLLOWING : Edge.FOLLOWING, offset);
  }

  private Exclusion exclusion() {
    if (!in.accept("EXCLUDE") || in.accept("NO", "OTHERS")) {
      return Exclusion.NO_OTHERS;
    }
    if (in.accept("CURRENT", "ROW")) {
      return Exclusion.CURRENT_ROW;
    }
    if (!in.at("GROUP") && !in.at("TIES")) {
      throw in.expected("CURRENT ROW, GROUP, TIES or NO OTHERS");
    }
    return Exclusion.valueOf(in.advance().key());
  }
}
