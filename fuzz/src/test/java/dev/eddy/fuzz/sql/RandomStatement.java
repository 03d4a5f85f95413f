package dev.eddy.fuzz.sql;

import dev.eddy.fuzz.sql.SampleTables.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Writes one random statement on the [SampleTables].
///
/// Every statement has one right answer. No expression can fail, since the order in which errors
/// are met is undefined. A LIMIT follows an order on all columns, an as-of join looks among unique
/// values, and no window function tells peers apart, since ties may be broken either way.
final class RandomStatement {
  private enum Kind {
    INTEGER("id", "w", "k", "k", "m", "u"),
    FLOAT("f"),
    DECIMAL("d"),
    TEXT("s", "x"),
    DATE("day"),
    BOOL("p");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> columns;

    Kind(String... columns) {
      this.columns = List.of(columns);
    }
  }

  private record Value(String sql, Kind kind) {}

  /// A query, or a part of a FROM clause.
  ///
  /// @param rows the most that it can have
  private record Rows(String sql, List<Value> columns, int rows) {}

  /// What is in sight where a query or an expression is written.
  ///
  /// @param outer the columns of the queries around it
  /// @param named the queries of WITH, each with its name for its SQL
  /// @param depth how many more queries may nest
  /// @param room the most rows that a query may make, which keeps statements quick
  private record Context(List<Value> outer, List<Rows> named, int depth, int room) {
    Context deeper() {
      return new Context(outer, named, depth - 1, room);
    }

    Context forEachOf(int rows) {
      return new Context(outer, named, depth, Math.max(room / Math.max(rows, 1), 11));
    }

    Context seeing(List<Value> more) {
      return new Context(concat(outer, more), named, depth, room);
    }

    Context alone() {
      return new Context(List.of(), named, depth, room);
    }
  }

  private static final int ROOM = 2500;

  /// For a condition that has no subquery, and reads no outer column.
  private static final Context PLAIN = new Context(List.of(), List.of(), 0, 0);

  private final SplittableRandom random;
  private int names;

  private RandomStatement(long seed) {
    random = new SplittableRandom(seed);
  }

  static String of(long seed) {
    RandomStatement writer = new RandomStatement(seed);
    Context context = new Context(List.of(), List.of(), writer.pick(1, 1, 1, 2, 2, 3), ROOM);
    return writer.query(writer.kinds(), context).sql;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T pickFrom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> List<T> some(int most, Supplier<T> item) {
    return Stream.generate(item).limit(1 + random.nextInt(most)).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static String list(List<Value> values) {
    return values.stream().map(Value::sql).collect(Collectors.joining(", "));
  }

  private Kind kind() {
    return chance(45) ? Kind.INTEGER : chance(30) ? Kind.TEXT : pick(Kind.values());
  }

  private List<Kind> kinds() {
    return some(3, this::kind);
  }

  /// A kind that compares with `kind`, and is most often the same.
  private Kind like(Kind kind) {
    boolean isNumber = kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DECIMAL;
    return isNumber && chance(15) ? pick(Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL) : kind;
  }

  // Queries

  /// Its columns are called `c0`, `c1` and so on.
  private Rows query(List<Kind> kinds, Context context) {
    // With a WITH in a correlated query, DuckDB can give more rows for one more condition.
    if (context.depth > 0 && context.outer.isEmpty() && chance(10)) {
      Rows body = query(kinds(), context.deeper().forEachOf(50));
      Rows name = new Rows("q" + names++, body.columns, body.rows);
      Context within =
          new Context(
              context.outer, concat(context.named, List.of(name)), context.depth, context.room);
      Rows rest = select(kinds, within);
      return new Rows(
          "WITH %s AS (%s) %s".formatted(name.sql, body.sql, rest.sql), rest.columns, rest.rows);
    }
    Rows rows =
        context.depth > 0 && chance(14)
            ? setOperation(kinds, context.deeper())
            : select(kinds, context);
    if (!chance(15)) {
      return rows;
    }
    String order =
        rows.columns.stream()
            .map(column -> column.sql + pick("", "", " DESC", " NULLS FIRST", " DESC NULLS FIRST"))
            .collect(
                Collectors.joining(
                    ", ", " ORDER BY ", pick("", " LIMIT 1", " LIMIT 5", " LIMIT 70 OFFSET 2")));
    return new Rows(rows.sql + order, rows.columns, rows.rows);
  }

  private Rows setOperation(List<Kind> kinds, Context context) {
    Rows left = query(kinds, context);
    Rows right = query(kinds, context);
    String operator = pick("UNION", "UNION", "INTERSECT", "EXCEPT") + pick("", " ALL");
    return new Rows(
        "(%s) %s (%s)".formatted(left.sql, operator, right.sql),
        left.columns,
        left.rows + right.rows);
  }

  private Rows select(List<Kind> kinds, Context context) {
    Rows from = from(context);
    Context each = context.forEachOf(from.rows);
    String clauses = " FROM " + from.sql + where(from.columns, each);
    List<String> items = new ArrayList<>();
    if (chance(25)) {
      List<Value> keys = some(2, () -> pickFrom(from.columns)).stream().distinct().toList();
      // In many correlated queries, DuckDB loses the one row that an aggregate without keys has for
      // no input. So only a scalar subquery has one.
      boolean allowsTotals = context.outer.isEmpty();
      boolean total = allowsTotals && chance(20);
      String sets = allowsTotals ? pick("%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)") : "%s";
      for (Kind kind : kinds) {
        boolean isKey = !total && keys.stream().anyMatch(key -> key.kind == kind) && chance(70);
        items.add(isKey ? value(kind, keys, each) : aggregate(kind, from.columns));
      }
      clauses += total ? "" : " GROUP BY " + sets.replace("%s", list(keys));
      clauses +=
          chance(20)
              ? " HAVING "
                  + aggregate(Kind.INTEGER, from.columns)
                  + comparison()
                  + literal(Kind.INTEGER)
              : "";
    } else {
      kinds.forEach(kind ->
          items.add(chance(6) ? window(kind, from.columns) : value(kind, from.columns, each)));
      clauses += chance(3) ? " QUALIFY " + window(Kind.INTEGER, from.columns) + " <= 2" : "";
    }
    List<Value> columns =
        IntStream.range(0, kinds.size()).mapToObj(i -> new Value("c" + i, kinds.get(i))).toList();
    String selected =
        IntStream.range(0, kinds.size())
            .mapToObj(i -> items.get(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    return new Rows(
        "SELECT " + (chance(10) ? "DISTINCT " : "") + selected + clauses, columns, from.rows + 1);
  }

  private String where(List<Value> columns, Context context) {
    List<String> conjuncts = new ArrayList<>();
    if (!context.outer.isEmpty() && chance(75)) {
      conjuncts.add(link(columns, context.outer, chance(70) ? " = " : comparison()));
    }
    if (chance(45)) {
      conjuncts.add(condition(columns, context));
    }
    return conjuncts.isEmpty() ? "" : " WHERE " + String.join(" AND ", conjuncts);
  }

  // Tables and joins

  private Rows from(Context context) {
    Rows rows = table(context);
    for (int joins = pick(0, 0, 0, 1, 1, 1, 2, 3);
        joins > 0 && rows.rows <= context.room;
        joins--) {
      rows = join(rows, context);
    }
    return rows;
  }

  private Rows table(Context context) {
    if (!context.named.isEmpty() && chance(50)) {
      return aliased("%s", pickFrom(context.named));
    }
    return context.depth > 0 && chance(18)
        ? aliased("(%s)", query(kinds(), context.deeper()))
        : stored(context.room);
  }

  private Rows stored(int room) {
    List<Sample> fitting =
        SampleTables.ALL.stream().filter(sample -> sample.rows() <= room).toList();
    Sample sample = pickFrom(chance(7) ? fitting : fitting.subList(2, fitting.size()));
    List<Value> columns =
        Stream.of(Kind.values())
            .flatMap(kind -> kind.columns.stream().map(name -> new Value(name, kind)))
            .toList();
    return aliased("%s", new Rows(sample.name(), columns, sample.rows()));
  }

  private Rows aliased(String form, Rows rows) {
    String name = "t" + names++;
    List<Value> columns =
        rows.columns.stream().map(c -> new Value(name + "." + c.sql, c.kind)).toList();
    return new Rows(form.replace("%s", rows.sql) + " " + name, columns, rows.rows);
  }

  private Rows join(Rows left, Context context) {
    Context each = context.forEachOf(left.rows);
    int form = random.nextInt(100);
    if (form < 10) {
      return asOf(left, stored(context.room));
    }
    if (form < 18 && context.depth > 0) {
      Rows right = aliased("LATERAL (%s)", query(kinds(), each.deeper().seeing(left.columns)));
      return joined(
          left, pick("JOIN", "LEFT JOIN"), right, "true", left.rows * Math.max(right.rows, 1));
    }

    String type = pick("", "", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ", "SEMI ", "ANTI ") + "JOIN";
    boolean byId = form < 40;
    Rows right =
        byId
            ? stored(context.room)
            : table(type.equals("JOIN") || chance(30) ? each : each.alone());
    List<String> on = new ArrayList<>();
    if (byId) {
      on.add(column(Kind.INTEGER, left.columns) + " = " + right.columns.get(random.nextInt(2)).sql);
    } else {
      on.addAll(
          some(
              chance(70) ? 1 : 3,
              () -> link(left.columns, right.columns, chance(65) ? " = " : comparison())));
    }
    if (chance(25)) {
      // DuckDB lacks outer joins whose conditions read the query around them.
      on.add(
          condition(
              concat(left.columns, right.columns),
              type.equals("JOIN") ? each.forEachOf(right.rows) : PLAIN));
    }
    int pairs =
        byId ? left.rows + right.rows : Math.max(left.rows * right.rows, left.rows + right.rows);
    return joined(left, type, right, String.join(" AND ", on), pairs);
  }

  private Rows asOf(Rows left, Rows right) {
    if (left.columns.stream().noneMatch(column -> column.sql.endsWith(".id"))) {
      return left;
    }
    List<Value> stored =
        left.columns.stream().filter(column -> !column.sql.contains(".c")).toList();
    String on =
        column(Kind.INTEGER, stored)
            + pick(" < ", " <= ", " > ", " >= ")
            + right.columns.get(random.nextInt(2)).sql;
    if (chance(70)) {
      Kind kind = kind();
      on += " AND " + column(kind, stored) + " = " + column(kind, right.columns);
    }
    return joined(left, pick("ASOF JOIN", "ASOF LEFT JOIN"), right, on, left.rows);
  }

  private static Rows joined(Rows left, String type, Rows right, String on, int pairs) {
    String sql = "%s %s %s ON %s".formatted(left.sql, type, right.sql, on);
    return type.startsWith("SEMI") || type.startsWith("ANTI")
        ? new Rows(sql, left.columns, left.rows)
        : new Rows(sql, concat(left.columns, right.columns), pairs);
  }

  /// Compares a column of each side.
  private String link(List<Value> left, List<Value> right, String comparison) {
    Value first = pickFrom(left.size() < right.size() ? left : right);
    return first.sql
        + comparison
        + column(like(first.kind), left.size() < right.size() ? right : left);
  }

  // Expressions

  private String comparison() {
    return pick(
        " = ",
        " < ",
        " <= ",
        " > ",
        " >= ",
        " <> ",
        " IS NOT DISTINCT FROM ",
        " IS DISTINCT FROM ");
  }

  private String literal(Kind kind) {
    return switch (kind) {
      case INTEGER -> String.valueOf(random.nextInt(5));
      case FLOAT -> pick("0", "1", "2.5", "'NaN'") + "::DOUBLE";
      case DECIMAL -> pick("0.5", "2.0", "3.50");
      case TEXT -> pick("'a'", "'b'", "'k1'", "''");
      case DATE -> pick("DATE '2024-02-29'", "DATE '2024-03-02'");
      case BOOL -> pick("true", "false");
    };
  }

  /// A literal if there is no such column.
  private String column(Kind kind, List<Value> columns) {
    List<Value> suited = columns.stream().filter(column -> column.kind == kind).toList();
    // In parentheses, a number in an ORDER BY is still a position.
    return suited.isEmpty() ? "coalesce(" + literal(kind) + ")" : pickFrom(suited).sql;
  }

  private String value(Kind kind, List<Value> columns, Context context) {
    String column = column(kind, !context.outer.isEmpty() && chance(10) ? context.outer : columns);
    int form = random.nextInt(100);
    if (form < 7 && context.depth > 0) {
      return scalar(kind, context.deeper().seeing(chance(80) ? columns : List.of()));
    }
    if (form < 50 && kind == Kind.BOOL) {
      return "(" + condition(columns, context) + ")";
    }
    return switch (form / 3) {
      case 3 ->
          "coalesce(%s, %s)".formatted(column, chance(50) ? literal(kind) : column(kind, columns));
      case 4 -> "CASE WHEN %s THEN %s END".formatted(condition(columns, context), column);
      case 5 -> kind == Kind.INTEGER ? "(" + column + pick(" + 1)", " % 3)") : column;
      case 6 -> kind == Kind.TEXT ? "(" + column + " || '')" : "coalesce(" + literal(kind) + ")";
      default -> column;
    };
  }

  private String scalar(Kind kind, Context context) {
    if (chance(30)) {
      return "(FROM (%s) ORDER BY 1%s LIMIT 1)"
          .formatted(query(List.of(kind), context).sql, pick("", " DESC"));
    }
    if (chance(25)) {
      Rows table = stored(ROOM);
      return "(SELECT %s FROM %s WHERE %s = %s)"
          .formatted(
              column(kind, table.columns),
              table.sql,
              table.columns.getFirst().sql,
              column(Kind.INTEGER, context.outer));
    }
    Rows from = from(context);
    return "(SELECT %s FROM %s%s)"
        .formatted(
            aggregate(kind, from.columns),
            from.sql,
            where(from.columns, context.forEachOf(from.rows)));
  }

  private String condition(List<Value> columns, Context context) {
    Kind kind = pickFrom(columns).kind;
    int form = random.nextInt(100);
    if (form < 35 && context.depth > 0) {
      Context inner = context.deeper().seeing(chance(65) ? columns : List.of());
      String test =
          switch (form % 5) {
            case 0, 1 -> pick("", "NOT ") + "EXISTS";
            case 2, 3 -> column(kind, columns) + pick(" IN", " NOT IN");
            default ->
                column(kind, columns) + pick(" < ", " >= ", " <> ", " = ") + pick("ANY", "ALL");
          };
      return test + " (" + query(List.of(like(kind)), inner).sql + ")";
    }
    return switch (form % 10) {
      case 0, 1 ->
          "("
              + condition(columns, context)
              + pick(" OR ", " OR ", " AND ")
              + condition(columns, context)
              + ")";
      case 2 -> "NOT (" + condition(columns, context) + ")";
      case 3 -> column(kind, columns) + pick(" IS NULL", " IS NOT NULL");
      case 4 ->
          "%s%s IN (%s, %s)"
              .formatted(column(kind, columns), pick("", " NOT"), literal(kind), literal(kind));
      case 5, 6 -> column(kind, columns) + comparison() + literal(kind);
      default -> column(kind, columns) + comparison() + value(like(kind), columns, context);
    };
  }

  /// It reads a column of its own query, since otherwise it would belong to the query around it.
  private String aggregate(Kind kind, List<Value> columns) {
    if (kind == Kind.INTEGER && chance(50)) {
      return "count(" + pick("*", pickFrom(columns).sql, "DISTINCT " + pickFrom(columns).sql) + ")";
    }
    boolean sums =
        (kind == Kind.INTEGER || kind == Kind.FLOAT || kind == Kind.DECIMAL) && chance(40);
    String call =
        (sums ? pick("sum(", "sum(", "sum(DISTINCT ") : pick("min(", "max("))
            + column(kind, columns)
            + ")";
    call += chance(10) ? " FILTER (WHERE " + condition(columns, PLAIN) + ")" : "";
    // DuckDB's sum is a HUGEINT, which it compares with a decimal only by narrowing one of them.
    return sums && kind == Kind.INTEGER ? call + "::BIGINT" : call;
  }

  /// It writes no dense_rank, on which DuckDB can crash.
  private String window(Kind kind, List<Value> columns) {
    String call =
        kind == Kind.INTEGER && chance(60)
            ? pick("rank()", "count(*)", "sum(" + column(kind, columns) + ")")
            : pick("min(", "max(") + column(kind, columns) + ")";
    String partition = chance(70) ? "PARTITION BY " + list(some(2, () -> pickFrom(columns))) : "";
    String order =
        chance(70) ? " ORDER BY " + pickFrom(columns).sql + pick("", " DESC", " NULLS FIRST") : "";
    String frame =
        order.isEmpty()
            ? ""
            : pick(
                "",
                "",
                " GROUPS 1 PRECEDING",
                " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    return call
        + " OVER ("
        + partition
        + order
        + frame
        + ")"
        + (call.startsWith("sum") ? "::BIGINT" : "");
  }
}
