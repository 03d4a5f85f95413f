package dev.eddy.testkit.expression;

import static dev.eddy.testkit.expression.RandomColumn.pick;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.term.Family;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Writes random expressions over the [RandomColumn]s, keeping clear of the documented differences
/// from DuckDB.
public final class RandomSql {
  private static final List<Family> FAMILIES =
      List.of(
          Family.NUMBER,
          Family.NUMBER,
          Family.NUMBER,
          Family.NUMBER,
          Family.BOOL,
          Family.TEXT,
          Family.TEXT,
          Family.BINARY,
          Family.UUID,
          Family.INSTANT,
          Family.TIME);

  private final Random random;

  public RandomSql(Random random) {
    this.random = random;
  }

  public String any(int depth) {
    return of(pick(random, FAMILIES), depth);
  }

  public String of(Family family, int depth) {
    if (depth == 0) {
      return random.nextInt(4) == 0 ? literal(family) : column(family).name();
    }
    Supplier<String> same = () -> of(family, random.nextInt(depth));
    Supplier<String> condition = () -> of(Family.BOOL, random.nextInt(depth));
    return switch (random.nextInt(family == Family.BOOL || family == Family.NUMBER ? 12 : 5)) {
      case 0 -> "coalesce(" + list(same) + ")";
      case 1 ->
          "CASE WHEN "
              + condition.get()
              + " THEN "
              + same.get()
              + maybe(" WHEN " + condition.get() + " THEN " + same.get())
              + maybe(" ELSE " + same.get())
              + " END";
      case 2 ->
          "CASE i8 WHEN 1 THEN "
              + same.get()
              + " WHEN u8 THEN "
              + same.get()
              + " ELSE "
              + same.get()
              + " END";
      case 3, 4 -> cast(family, depth - 1);
      default -> "(" + (family == Family.BOOL ? condition(depth) : arithmetic(same)) + ")";
    };
  }

  private String cast(Family family, int depth) {
    RandomColumn target = column(family);
    Family source =
        random.nextInt(3) == 0
            ? Family.TEXT
            : switch (family) {
              case TEXT -> pick(random, FAMILIES);
              case NUMBER, BOOL -> random.nextInt(5) == 0 ? Family.BOOL : Family.NUMBER;
              default -> family;
            };
    String value =
        family == Family.TIME && random.nextBoolean()
            ? "ts_us"
            : source == Family.TEXT ? column(source).name() : of(source, depth);
    if (target.name().equals("ts_s") && source != Family.TEXT) {
      // DuckDB has no cast from nanoseconds to seconds.
      value = pick(random, List.of("ts_us", "ts_ms", "dt"));
    }
    if (target.type().kind() == Kind.DATE && random.nextBoolean()) {
      return "(dt " + pick(random, List.of("+ i8", "- u16", "+ 30")) + ")";
    }
    return (source == Family.TEXT || random.nextBoolean() ? "TRY_CAST(" : "CAST(")
        + value
        + " AS "
        + target.duckType()
        + ")";
  }

  private String arithmetic(Supplier<String> number) {
    return switch (random.nextInt(20)) {
      case 0 -> "- " + number.get();
      case 1 -> "dt - dt2";
      default ->
          number.get()
              + pick(
                  random, List.of(" + ", " + ", " - ", " - ", " * ", " * ", " / ", " % ", " // "))
              + number.get();
    };
  }

  private String condition(int depth) {
    Family family = pick(random, FAMILIES);
    Supplier<String> value = () -> of(family, random.nextInt(depth));
    Supplier<String> constant = () -> random.nextInt(8) == 0 ? "NULL" : literal(family);
    Supplier<String> other = () -> (random.nextBoolean() ? constant : value).get();
    Supplier<String> condition = () -> of(Family.BOOL, depth - 1);
    Supplier<String> operator =
        () -> pick(random, List.of(" = ", " <> ", " < ", " <= ", " > ", " >= "));
    String column = column(family).name();
    Supplier<String> test = () -> column + operator.get() + constant.get();
    return switch (random.nextInt(12)) {
      case 0 -> condition.get() + " AND " + condition.get();
      case 1 -> condition.get() + " OR " + condition.get() + maybe(" AND " + condition.get());
      case 2 -> "NOT " + condition.get();
      case 3 -> value.get() + " IS " + maybe("NOT ") + "NULL";
      case 4 -> value.get() + maybe(" NOT") + " BETWEEN " + other.get() + " AND " + other.get();
      case 5 ->
          value.get()
              + maybe(" NOT")
              + " IN ("
              + list(random.nextBoolean() ? constant : other)
              + ")";
      case 6 ->
          of(Family.TEXT, depth - 1)
              + maybe(" NOT")
              + pick(random, List.of(" LIKE ", " ILIKE "))
              + pattern();
      case 7 ->
          maybe("NOT ")
              + "("
              + test.get()
              + pick(random, List.of(" AND ", " OR "))
              + test.get()
              + maybe(" AND " + test.get())
              + ")";
      case 8 -> constant.get() + operator.get() + column;
      default -> value.get() + operator.get() + other.get();
    };
  }

  private String pattern() {
    if (random.nextInt(4) == 0) {
      return "s2";
    }
    List<String> parts =
        List.of("%", "%", "%", "_", "_", "a", "b", "ab", "é", "i", "😀", "!%", "!_");
    return Sql.text(
            String.join(
                "", Stream.generate(() -> pick(random, parts)).limit(random.nextInt(6)).toList()))
        + maybe(" ESCAPE '!'");
  }

  private String literal(Family family) {
    RandomColumn like = column(family);
    while (like.type().isFloat() || like.name().equals("ts_ns")) {
      like = column(family);
    }
    Object value = like.value(random, random.nextInt(4) == 0);
    String text = like.text(value);
    return switch (like.type().kind()) {
      case UTF8 -> Sql.text(text);
      case BINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
      case UUID, DATE, TIME, TIMESTAMP -> like.type().kind() + " " + Sql.text(text);
      default -> text.length() > 30 ? "1.5" : "(" + text + ")";
    };
  }

  private RandomColumn column(Family family) {
    return pick(
        random,
        RandomColumn.ALL.stream().filter(column -> Family.of(column.type()) == family).toList());
  }

  private String list(Supplier<String> item) {
    return String.join(", ", Stream.generate(item).limit(1 + random.nextInt(3)).toList());
  }

  private String maybe(String text) {
    return random.nextBoolean() ? text : "";
  }
}
