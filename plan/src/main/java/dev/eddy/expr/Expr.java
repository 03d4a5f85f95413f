package dev.eddy.expr;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Parser;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Matching;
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
    return new Syntax.Name(path, null);
  }

  /// A `?`. Each use is a parameter of its own, numbered from left to right.
  static Expr parameter() {
    return new Syntax.Parameter(null);
  }

  static Expr nullLiteral() {
    return new Syntax.Literal(Literals.NULL, null);
  }

  static Expr literal(boolean value) {
    return new Syntax.Literal(Literals.of(value), null);
  }

  static Expr literal(long value) {
    return new Syntax.Literal(Literals.integer(BigDecimal.valueOf(value)), null);
  }

  static Expr literal(double value) {
    return new Syntax.Literal(Literals.of(value), null);
  }

  static Expr literal(BigDecimal value) {
    return new Syntax.Literal(Literals.decimal(value), null);
  }

  static Expr literal(String value) {
    return new Syntax.Literal(Literals.of(value), null);
  }

  static Expr literal(byte[] value) {
    return new Syntax.Literal(Literals.of(value), null);
  }

  static Expr literal(UUID value) {
    return new Syntax.Literal(Literals.of(value), null);
  }

  static Expr literal(LocalDate value) {
    return new Syntax.Literal(Literals.date(value.toEpochDay()), null);
  }

  static Expr literal(LocalTime value) {
    return new Syntax.Literal(
        Literals.time(value.toSecondOfDay(), value.get(ChronoField.NANO_OF_SECOND)), null);
  }

  /// A timestamp without a zone.
  static Expr literal(LocalDateTime value) {
    return new Syntax.Literal(
        Literals.timestamp(
            value.toEpochSecond(ZoneOffset.UTC), value.get(ChronoField.NANO_OF_SECOND), null),
        null);
  }

  /// A timestamp in UTC.
  static Expr literal(Instant value) {
    return new Syntax.Literal(
        Literals.timestamp(value.getEpochSecond(), value.getNano(), "UTC"), null);
  }

  /// A length of time, such as `"1 day 12 hours"`, to add, to subtract or for `time_bucket`.
  ///
  /// @throws dev.eddy.error.BadQueryException if the text is not one
  static Expr interval(String text) {
    return new Syntax.IntervalLiteral(Literals.interval(text), null);
  }

  /// `CASE WHEN condition THEN result ELSE otherwise END`.
  static Expr when(Expr condition, Expr result, Expr otherwise) {
    return new Syntax.Case(null, Syntax.of(List.of(condition, result, otherwise)), null);
  }

  /// The first of the values that is not null.
  static Expr coalesce(Expr first, Expr... rest) {
    List<Expr> values = new ArrayList<>(List.of(first));
    values.addAll(List.of(rest));
    return new Syntax.Call("coalesce", Syntax.of(values), null);
  }

  /// A function or an aggregate, by its SQL name. `call("count")` counts rows.
  static Expr call(String function, Expr... arguments) {
    return new Syntax.Call(function, Syntax.of(List.of(arguments)), null);
  }

  /// `count(DISTINCT value)`.
  static Expr countDistinct(Expr value) {
    return call("count", new Syntax.Distinct(Syntax.of(value), null));
  }

  default Expr eq(Expr other) {
    return new Syntax.Compare(Comparison.EQ, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr ne(Expr other) {
    return new Syntax.Compare(Comparison.NE, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr lt(Expr other) {
    return new Syntax.Compare(Comparison.LT, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr le(Expr other) {
    return new Syntax.Compare(Comparison.LE, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr gt(Expr other) {
    return new Syntax.Compare(Comparison.GT, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr ge(Expr other) {
    return new Syntax.Compare(Comparison.GE, Syntax.of(this), Syntax.of(other), null);
  }

  /// Includes both ends.
  default Expr between(Expr low, Expr high) {
    return new Syntax.Between(Syntax.of(this), Syntax.of(low), Syntax.of(high), null);
  }

  /// False if there are no values.
  default Expr in(Expr... values) {
    return in(List.of(values));
  }

  /// False if there are no values.
  default Expr in(List<? extends Expr> values) {
    return new Syntax.In(Syntax.of(this), Syntax.of(values), null);
  }

  /// `IN ?`: the list is one parameter, which each execution may give any number of values.
  default Expr inParameter() {
    return new Syntax.InParameter(Syntax.of(this), new Syntax.Parameter(null), null);
  }

  default Expr isNull() {
    return new Syntax.IsNull(Syntax.of(this), null);
  }

  default Expr isNotNull() {
    return isNull().not();
  }

  /// In the pattern, `%` is any text and `_` any one code point.
  default Expr like(Expr pattern) {
    return new Syntax.Like(Matching.of(false, ""), Syntax.of(this), Syntax.of(pattern), null);
  }

  /// `escape`, an ASCII character, makes the next character of the pattern stand for itself.
  default Expr like(Expr pattern, char escape) {
    return new Syntax.Like(
        Matching.of(false, String.valueOf(escape)), Syntax.of(this), Syntax.of(pattern), null);
  }

  /// As [#like(Expr)], ignoring case.
  default Expr ilike(Expr pattern) {
    return new Syntax.Like(Matching.of(true, ""), Syntax.of(this), Syntax.of(pattern), null);
  }

  /// As [#like(Expr, char)], ignoring case.
  default Expr ilike(Expr pattern, char escape) {
    return new Syntax.Like(
        Matching.of(true, String.valueOf(escape)), Syntax.of(this), Syntax.of(pattern), null);
  }

  default Expr and(Expr other) {
    return new Syntax.Logical(Syntax.Connective.AND, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr or(Expr other) {
    return new Syntax.Logical(Syntax.Connective.OR, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr not() {
    return new Syntax.Not(Syntax.of(this), null);
  }

  default Expr plus(Expr other) {
    return new Syntax.Arithmetic(Operator.ADD, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr minus(Expr other) {
    return new Syntax.Arithmetic(Operator.SUBTRACT, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr times(Expr other) {
    return new Syntax.Arithmetic(Operator.MULTIPLY, Syntax.of(this), Syntax.of(other), null);
  }

  /// SQL's `/`, which gives a float even for two integers.
  default Expr dividedBy(Expr other) {
    return new Syntax.Arithmetic(Operator.DIVIDE, Syntax.of(this), Syntax.of(other), null);
  }

  /// SQL's `%`, which has the sign of this value.
  default Expr remainder(Expr other) {
    return new Syntax.Arithmetic(Operator.REMAINDER, Syntax.of(this), Syntax.of(other), null);
  }

  default Expr negate() {
    return new Syntax.Sign(true, Syntax.of(this), null);
  }

  /// A value that cannot be converted fails the execution. The type's nullability is ignored.
  default Expr cast(DataType type) {
    return new Syntax.Cast(Type.of(type), false, Syntax.of(this), null);
  }

  /// A value that cannot be converted gives null.
  default Expr tryCast(DataType type) {
    return new Syntax.Cast(Type.of(type), true, Syntax.of(this), null);
  }

  /// Names a selected column.
  default Expr as(String name) {
    return new Syntax.Alias(name, Syntax.of(this), null);
  }

  /// As a sort key, puts the greatest values first. Nulls still come last.
  default Expr descending() {
    return new Syntax.Order(true, false, Syntax.of(this), null);
  }
}
