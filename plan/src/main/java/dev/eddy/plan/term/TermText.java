package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.time.TemporalText;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Condition.Bound;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.UUID;

/// Prints a term as SQL, for plans and messages.
final class TermText {
  private TermText() {}

  static String of(Term term) {
    return switch (term) {
      case Term.Column column ->
          column.path().size() > 1 || column.isRowIndex() ? column.name() : Sql.name(column.name());
      case Term.Literal literal -> literal(literal);
      case Term.Parameter parameter -> "?" + parameter.index();
      case Term.Check check -> check(nested(check.operand()), check.condition());
      case Term.Compare compare ->
          nested(compare.left()) + " " + compare.comparison() + " " + nested(compare.right());
      case Term.Like like ->
          nested(like.text()) + like.matching().sql(like.negated(), nested(like.pattern()));
      case Term.IsNull test ->
          nested(test.operand()) + (test.negated() ? " IS NOT NULL" : " IS NULL");
      case Term.And and ->
          Sql.<Term>join(
              and.operands(), " AND ", part -> part instanceof Term.Or ? nested(part) : of(part));
      case Term.Or or ->
          Sql.<Term>join(
              or.operands(), " OR ", part -> part instanceof Term.And ? nested(part) : of(part));
      case Term.Not not -> "NOT " + nested(not.operand());
      case Term.Arithmetic math ->
          nested(math.left()) + " " + math.operator() + " " + nested(math.right());
      case Term.Negate negate -> "-" + nested(negate.operand());
      case Term.Cast cast ->
          (cast.lenient() ? "TRY_CAST(" : "CAST(")
              + cast.operand()
              + " AS "
              + TypeNames.of(cast.type())
              + ")";
      case Term.Aggregate aggregate ->
          aggregate.function()
              + (aggregate.function() == Aggregation.COUNT_DISTINCT ? "(DISTINCT " : "(")
              + (aggregate.operands().isEmpty() ? "*" : aggregate.operands().getFirst())
              + ")";
      case Term.Call call -> call(call);
      case Term.Case branches -> "CASE" + Sql.branches(branches.operands());
      case Term.Coalesce coalesce ->
          "coalesce(" + Sql.join(coalesce.operands(), ", ", TermText::of) + ")";
    };
  }

  private static String call(Term.Call call) {
    String values = Sql.join(call.operands(), ", ", TermText::of);
    return call.function()
        + switch (call.function()) {
          case DATE_TRUNC, DATE_PART -> "('" + call.option() + "', " + values + ")";
          case TIME_BUCKET -> "(" + call.option() + ", " + values + ")";
          case DATE_ADD, DATE_SUBTRACT, ROUND -> "(" + values + ", " + call.option() + ")";
          default -> "(" + values + ")";
        };
  }

  private static String nested(Term term) {
    return switch (term) {
      case Term.Column _,
          Term.Literal _,
          Term.Parameter _,
          Term.Cast _,
          Term.Case _,
          Term.Coalesce _,
          Term.Aggregate _,
          Term.Call _ ->
          of(term);
      default -> "(" + of(term) + ")";
    };
  }

  private static String check(String value, Condition condition) {
    String not = condition.negated() ? " NOT" : "";
    return switch (condition) {
      case Condition.Members members ->
          value + not + " IN (" + Sql.join(members.operands(), ", ", TermText::of) + ")";
      case Condition.Pattern pattern ->
          value + pattern.matching().sql(pattern.negated(), nested(pattern.pattern()));
      case Condition.Interval(List<Bound> bounds, boolean negated) -> {
        Bound first = bounds.getFirst();
        if (bounds.size() == 1) {
          yield value
              + " "
              + (negated ? first.comparison().negated() : first.comparison())
              + " "
              + nested(first.value());
        }
        if (bounds.size() == 2
            && first.comparison() == Comparison.GE
            && bounds.getLast().comparison() == Comparison.LE) {
          yield value
              + not
              + " BETWEEN "
              + nested(first.value())
              + " AND "
              + nested(bounds.getLast().value());
        }
        String all =
            Sql.<Bound>join(
                bounds,
                " AND ",
                bound -> value + " " + bound.comparison() + " " + nested(bound.value()));
        yield negated ? "NOT (" + all + ")" : all;
      }
    };
  }

  private static String literal(Term.Literal literal) {
    Type type = literal.type();
    return switch (literal.value()) {
      case null -> "NULL";
      case Boolean value -> value ? "TRUE" : "FALSE";
      case UUID value -> "UUID '" + value + "'";
      case Double value ->
          Double.isFinite(value) ? withExponent(value.toString()) : "CAST('" + value + "' AS f64)";
      case BigDecimal value when type.isTemporal() -> temporal(type, value);
      case BigDecimal value when type.isFloat() -> withExponent(value.toString());
      case BigDecimal value -> value.toPlainString();
      case Object value ->
          type.kind() == Kind.BINARY ? "X'" + value + "'" : Sql.text(value.toString());
    };
  }

  private static String withExponent(String number) {
    return number.contains("E") ? number.replace("E+", "e").replace('E', 'e') : number + "e0";
  }

  private static String temporal(Type type, BigDecimal seconds) {
    boolean zoned = type.kind() == Kind.TIMESTAMP && type.zone() != null;
    StringBuilder text = new StringBuilder(type.kind() + (zoned ? "TZ '" : " '"));
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    TemporalText.write(
        text, type, whole.longValue(), seconds.subtract(whole).movePointRight(9).intValue());
    return text.append('\'').toString();
  }
}
