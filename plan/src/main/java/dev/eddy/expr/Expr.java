package dev.eddy.expr;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Parser;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.Syntax.Form;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Operator;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/// A SQL expression, built in code so that no name or value needs quoting.
///
/// ```java
/// Expr filter = column("symbol").eq(parameter()).and(column("size").ge(literal(100)));
/// ```
///
/// Immutable, and shared by threads. Names and types are checked when a query is prepared.
/// `toString()` gives the expression as SQL.
public sealed interface Expr permits Syntax {
  /// Parses SQL, which may end in `AS name`, `ASC` or `DESC`.
  ///
  /// @throws dev.eddy.error.BadQueryException if the syntax is wrong
  static Expr parse(String sql) {
    return Parser.parse(sql);
  }

  /// The column with exactly this name, or a field of a struct within it.
  static Expr column(String name, String... fields) {
    List<String> path = new ArrayList<>(List.of(name));
    path.addAll(List.of(fields));
    return Syntax.of(Form.NAME, new Syntax.Name(path));
  }

  /// A `?`. Each use is a parameter of its own, numbered from left to right.
  static Expr parameter() {
    return Syntax.of(Form.PARAMETER, "?");
  }

  static Expr nullLiteral() {
    return Syntax.of(Form.LITERAL, Literals.NULL);
  }

  static Expr literal(boolean value) {
    return Syntax.of(Form.LITERAL, Literals.of(value));
  }

  static Expr literal(long value) {
    return Syntax.of(Form.LITERAL, Literals.integer(BigDecimal.valueOf(value)));
  }

  static Expr literal(double value) {
    return Syntax.of(Form.LITERAL, Literals.of(value));
  }

  static Expr literal(BigDecimal value) {
    return Syntax.of(Form.LITERAL, Literals.decimal(value));
  }

  static Expr literal(String value) {
    return Syntax.of(Form.LITERAL, Literals.of(value));
  }

  static Expr literal(byte[] value) {
    return Syntax.of(Form.LITERAL, Literals.of(value));
  }

  static Expr literal(UUID value) {
    return Syntax.of(Form.LITERAL, Literals.of(value));
  }

  static Expr literal(LocalDate value) {
    return Syntax.of(Form.LITERAL, Literals.date(value.toEpochDay()));
  }

  static Expr literal(LocalTime value) {
    return Syntax.of(
        Form.LITERAL, Literals.time(value.toSecondOfDay(), value.get(ChronoField.NANO_OF_SECOND)));
  }

  /// A timestamp without a zone.
  static Expr literal(LocalDateTime value) {
    return Syntax.of(
        Form.LITERAL,
        Literals.timestamp(
            value.toEpochSecond(ZoneOffset.UTC), value.get(ChronoField.NANO_OF_SECOND), null));
  }

  /// A timestamp in UTC.
  static Expr literal(Instant value) {
    return Syntax.of(
        Form.LITERAL, Literals.timestamp(value.getEpochSecond(), value.getNano(), "UTC"));
  }

  /// A length of time, such as `"1 day 12 hours"`, to add, to subtract or for `time_bucket`.
  ///
  /// @throws dev.eddy.error.BadQueryException if the text is not one
  static Expr interval(String text) {
    return Syntax.of(Form.INTERVAL, Literals.interval(text));
  }

  /// `CASE WHEN condition THEN result ELSE otherwise END`.
  static Expr when(Expr condition, Expr result, Expr otherwise) {
    return Syntax.of(Form.CASE, "", condition, result, otherwise);
  }

  /// The first of the values that is not null.
  static Expr coalesce(Expr first, Expr... rest) {
    return Syntax.of(Form.CALL, "coalesce", first, List.of(rest));
  }

  /// A function or an aggregate, by its SQL name. `call("count")` counts rows.
  static Expr call(String function, Expr... arguments) {
    return Syntax.of(Form.CALL, function, arguments);
  }

  /// `count(DISTINCT value)`.
  static Expr countDistinct(Expr value) {
    return call("count", Syntax.of(Form.DISTINCT, "", value));
  }

  default Expr eq(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.EQ, this, other);
  }

  default Expr ne(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.NE, this, other);
  }

  default Expr lt(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.LT, this, other);
  }

  default Expr le(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.LE, this, other);
  }

  default Expr gt(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.GT, this, other);
  }

  default Expr ge(Expr other) {
    return Syntax.of(Form.COMPARE, Comparison.GE, this, other);
  }

  /// Includes both ends.
  default Expr between(Expr low, Expr high) {
    return Syntax.of(Form.BETWEEN, "", this, low, high);
  }

  /// False if there are no values.
  default Expr in(Expr... values) {
    return in(List.of(values));
  }

  /// False if there are no values.
  default Expr in(List<? extends Expr> values) {
    return Syntax.of(Form.IN, "", this, values);
  }

  /// `IN ?`: the list is one parameter, which each execution may give any number of values.
  default Expr inParameter() {
    return Syntax.of(Form.IN_PARAMETER, "", this, parameter());
  }

  default Expr isNull() {
    return Syntax.of(Form.IS_NULL, "", this);
  }

  default Expr isNotNull() {
    return isNull().not();
  }

  /// In the pattern, `%` is any text and `_` any one code point.
  default Expr like(Expr pattern) {
    return Syntax.of(Form.LIKE, Syntax.matching(false, ""), this, pattern);
  }

  /// `escape`, an ASCII character, makes the next character of the pattern stand for itself.
  default Expr like(Expr pattern, char escape) {
    return Syntax.of(Form.LIKE, Syntax.matching(false, String.valueOf(escape)), this, pattern);
  }

  /// As [#like(Expr)], ignoring case.
  default Expr ilike(Expr pattern) {
    return Syntax.of(Form.LIKE, Syntax.matching(true, ""), this, pattern);
  }

  /// As [#like(Expr, char)], ignoring case.
  default Expr ilike(Expr pattern, char escape) {
    return Syntax.of(Form.LIKE, Syntax.matching(true, String.valueOf(escape)), this, pattern);
  }

  default Expr and(Expr other) {
    return Syntax.of(Form.AND, "", this, other);
  }

  default Expr or(Expr other) {
    return Syntax.of(Form.OR, "", this, other);
  }

  default Expr not() {
    return Syntax.of(Form.NOT, "", this);
  }

  default Expr plus(Expr other) {
    return Syntax.of(Form.ARITHMETIC, Operator.ADD, this, other);
  }

  default Expr minus(Expr other) {
    return Syntax.of(Form.ARITHMETIC, Operator.SUBTRACT, this, other);
  }

  default Expr times(Expr other) {
    return Syntax.of(Form.ARITHMETIC, Operator.MULTIPLY, this, other);
  }

  /// SQL's `/`, which gives a float even for two integers.
  default Expr dividedBy(Expr other) {
    return Syntax.of(Form.ARITHMETIC, Operator.DIVIDE, this, other);
  }

  /// SQL's `%`, which has the sign of this value.
  default Expr remainder(Expr other) {
    return Syntax.of(Form.ARITHMETIC, Operator.REMAINDER, this, other);
  }

  default Expr negate() {
    return Syntax.of(Form.SIGN, "-", this);
  }

  /// A value that cannot be converted fails the execution. The type's nullability is ignored.
  default Expr cast(DataType type) {
    return Syntax.of(Form.CAST, Type.of(type), this);
  }

  /// A value that cannot be converted gives null.
  default Expr tryCast(DataType type) {
    return Syntax.of(Form.TRY_CAST, Type.of(type), this);
  }

  /// Names a selected column.
  default Expr as(String name) {
    return Syntax.of(Form.ALIAS, name, this);
  }

  /// As a sort key, puts the greatest values first. Nulls still come last.
  default Expr descending() {
    return Syntax.of(Form.ORDER, "DESC", this);
  }
}
