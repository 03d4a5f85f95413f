package dev.eddy.bench.scan;

import static java.util.Objects.requireNonNull;

import dev.eddy.bench.data.DuckDb;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/// One conjunct, in a form that each engine can be given in its own words. A constant has the Java
/// type that matches its column's: `Long`, `Integer`, `Double`, `BigDecimal`, `LocalDate` or
/// `String`.
public record Condition(String column, Test test, Object value, @Nullable Object upper) {
  public enum Test {
    EQUAL,
    BELOW,
    ABOVE,
    AT_MOST,
    /// From the value up to the upper one, which passes too.
    THROUGH,
    /// From the value up to the upper one, which fails.
    UNTIL,
    CONTAINS
  }

  public Condition(String column, Test test, Object value) {
    this(column, test, value, null);
  }

  Object requireUpper() {
    return requireNonNull(upper);
  }

  String sql() {
    return column
        + switch (test) {
          case EQUAL -> " = " + sql(value);
          case BELOW -> " < " + sql(value);
          case ABOVE -> " > " + sql(value);
          case AT_MOST -> " <= " + sql(value);
          case THROUGH -> " BETWEEN " + sql(value) + " AND " + sql(requireUpper());
          case UNTIL -> " >= " + sql(value) + " AND " + column + " < " + sql(requireUpper());
          case CONTAINS -> " LIKE " + sql("%" + value + "%");
        };
  }

  private static String sql(Object constant) {
    return switch (constant) {
      case String text -> DuckDb.quote(text);
      case LocalDate day -> "DATE " + DuckDb.quote(day);
      default -> constant.toString();
    };
  }
}
