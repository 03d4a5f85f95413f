package dev.eddy.plan.term;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TemporalFormatter;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Condition.Bound;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Prints a term as SQL, for plans and messages.
final class TermText {
  /// What the next use of the nearest Let's subject prints. After the first use it is only the
  /// start of the subject, since repeating all of it would make nested subjects exponentially long.
  private @Nullable String subjectText;

  /// The text of operands whose parents are yet to be printed.
  private final IdentityHashMap<Term, String> printed = new IdentityHashMap<>(4);

  private TermText() {}

  /// Prints operands before the terms that use them, so that depth takes no stack.
  static String of(Term term) {
    List<Term> parentsFirst = new ArrayList<>(List.of(term));
    for (int i = 0; i < parentsFirst.size(); i++) {
      parentsFirst.addAll(Terms.operands(parentsFirst.get(i)));
    }
    TermText printer = new TermText();
    for (Term part : parentsFirst.reversed()) {
      printer.printed.put(part, printer.spell(part));
    }
    return printer.text(term);
  }

  private String text(Term term) {
    String text = printed.remove(term);
    return text != null ? text : spell(term);
  }

  private String spell(Term term) {
    return switch (term) {
      case Term.Column column -> column.sql();
      case Term.Literal literal -> literal(literal);
      case Term.Parameter parameter -> "?" + parameter.index();
      case Term.Check check -> check(nested(check.operand()), check.condition());
      case Term.Compare compare ->
          nested(compare.left()) + " " + compare.comparison() + " " + nested(compare.right());
      case Term.Like like ->
          nested(like.text()) + like.matching().sql(like.negated(), nested(like.pattern()));
      case Term.IsNull test ->
          nested(test.operand()) + (test.negated() ? " IS NOT NULL" : " IS NULL");
      case Term.And and -> chain(and.operands(), true);
      case Term.Or or -> chain(or.operands(), false);
      case Term.Not not -> "NOT " + nested(not.operand());
      case Term.Arithmetic math ->
          nested(math.left()) + " " + math.operator() + " " + nested(math.right());
      case Term.Negate negate -> "-" + nested(negate.operand());
      case Term.Cast cast ->
          (cast.lenient() ? "TRY_CAST(" : "CAST(")
              + text(cast.operand())
              + " AS "
              + TypeNames.inCast(cast.type())
              + ")";
      case Term.Aggregate aggregate ->
          aggregate.function()
              + (aggregate.distinct() || aggregate.function() == Aggregation.COUNT_DISTINCT
                  ? "(DISTINCT "
                  : "(")
              + (aggregate.operands().isEmpty()
                  ? "*"
                  : Sql.join(aggregate.operands(), ", ", this::text))
              + (aggregate.order().isEmpty()
                  ? ""
                  : " " + Ordering.sql(aggregate.order(), this::text))
              + ")";
      case Term.Window window -> window.function().sql(window, this::text);
      case Term.Deferred deferred -> deferred.sql();
      case Term.Call call ->
          call.function()
              .sql(
                  call.function().isOperator()
                      ? call.operands().stream().map(this::nested).toList()
                      : texts(call.operands()));
      case Term.Let let -> let(let);
      case Term.Subject subject -> subject(subject.value());
      case Term.Case branches -> "CASE" + Sql.branches(texts(branches.operands()));
      case Term.Coalesce coalesce ->
          "coalesce(" + Sql.join(coalesce.operands(), ", ", this::text) + ")";
    };
  }

  private String chain(List<Term> operands, boolean and) {
    StringJoiner text = new StringJoiner(and ? " AND " : " OR ");
    for (Term operand : operands) {
      boolean enclosed =
          and ? shape(operand) instanceof Term.Or : shape(operand) instanceof Term.And;
      text.add(enclosed ? nested(operand) : text(operand));
    }
    return text.toString();
  }

  private List<String> texts(List<Term> terms) {
    List<String> texts = new ArrayList<>(terms.size());
    for (Term term : terms) {
      texts.add(text(term));
    }
    return texts;
  }

  private String let(Term.Let let) {
    String outer = subjectText;
    subjectText = text(let.subject());
    String text = text(let.body());
    subjectText = outer;
    return text;
  }

  private String subject(Term value) {
    String text = subjectText != null ? subjectText : of(value);
    subjectText = Sql.brief(text);
    return text;
  }

  /// The term whose operator is outermost in the text of `term`.
  private static Term shape(Term term) {
    if (term instanceof Term.Subject subject) {
      return shape(subject.value());
    }
    return term instanceof Term.Let let ? let.body() : term;
  }

  private String nested(Term term) {
    return isOperation(term) ? "(" + text(term) + ")" : text(term);
  }

  static boolean isOperation(Term term) {
    return switch (shape(term)) {
      case Term.Column column -> column.isOperation();
      case Term.Call call -> call.function().isOperator();
      case Term.Literal _,
          Term.Parameter _,
          Term.Cast _,
          Term.Case _,
          Term.Coalesce _,
          Term.Aggregate _,
          Term.Window _,
          Term.Deferred _ ->
          false;
      default -> true;
    };
  }

  private String check(String value, Condition condition) {
    String not = condition.negated() ? " NOT" : "";
    return switch (condition) {
      case Condition.Members members ->
          value + not + " IN (" + Sql.join(members.operands(), ", ", this::text) + ")";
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
      case LiteralValue.Bool value -> value.name();
      case LiteralValue.Uuid(UUID value) -> "UUID '" + value + "'";
      case LiteralValue.Real(double value) ->
          Double.isFinite(value)
              ? withExponent(Double.toString(value))
              : "CAST('" + value + "' AS f64)";
      case LiteralValue.Exact(BigDecimal value) ->
          type.isTemporal()
              ? temporal(type, value)
              : type.isFloat() ? withExponent(value.toString()) : value.toPlainString();
      case LiteralValue.Binary(String hex) -> "X'" + hex + "'";
      case LiteralValue.Text(String text) -> Sql.text(text);
    };
  }

  private static String withExponent(String number) {
    return number.contains("E") ? number.replace("E+", "e").replace('E', 'e') : number + "e0";
  }

  private static String temporal(Type type, BigDecimal seconds) {
    boolean zoned = type.kind() == Kind.TIMESTAMP && type.zone() != null;
    TextBuffer text = TextBuffer.of(type.kind() + (zoned ? "TZ '" : " '"));
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    TemporalFormatter.sql(
        type, whole.longValue(), seconds.subtract(whole).movePointRight(9).intValue(), text);
    return text.add('\'').toString();
  }
}
