package dev.eddy.plan.bind;

import static dev.eddy.expr.Expr.column;
import static dev.eddy.expr.Expr.literal;
import static dev.eddy.expr.Expr.parameter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Parser;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExprTest {
  private final Binder binder = new Binder(BinderCasesTest.SCHEMA);
  private final Expr x = column("x");

  @Test
  void factoriesBuildWhatTheirSqlSays() {
    assertSql(
        x.ge(parameter()).and(column("s", "b.c").like(literal("it's!%"), '!').not()),
        "x >= ? AND NOT (s.\"b.c\" LIKE 'it''s!%' ESCAPE '!')");
    assertSql(x.plus(literal(1)).times(x.negate()).as("a b"), "(x + 1) * -x AS \"a b\"");
    assertSql(x.minus(x).dividedBy(x.remainder(literal(0.5))), "(x - x) / (x % 0.5e0)");
    assertSql(
        x.between(literal(1), literal(new BigDecimal("2.50")))
            .or(x.in(literal(3), Expr.nullLiteral())),
        "x BETWEEN 1 AND 2.50 OR x IN (3, NULL)");
    assertSql(
        Expr.when(x.isNull(), literal(true), Expr.coalesce(column("flag"), x.isNotNull())),
        "CASE WHEN x IS NULL THEN TRUE ELSE coalesce(flag, NOT (x IS NULL)) END");
    assertSql(
        x.cast(DataType.utf8()).tryCast(DataType.f64().nullable()),
        "TRY_CAST(CAST(x AS utf8) AS f64)");
    assertSql(literal(LocalDate.of(1969, 12, 31)), "DATE '1969-12-31'");
    assertSql(literal(LocalTime.of(1, 2, 3, 4)), "TIME '01:02:03.000000004'");
    assertSql(
        literal(LocalDateTime.of(1900, 2, 28, 23, 59, 59, 500_000_000)),
        "TIMESTAMP '1900-02-28 23:59:59.5'");
    assertSql(literal(Instant.EPOCH), "TIMESTAMPTZ '1970-01-01 00:00:00+00'");
    assertSql(literal(new UUID(0, 1)), "UUID '00000000-0000-0000-0000-000000000001'");
    assertSql(literal(new byte[] {10, -1}), "X'0AFF'");
    assertSql(literal(Double.NaN), "CAST('NaN' AS f64)");
  }

  @Test
  void eachComparisonIsItsOwnOperator() {
    Expr one = literal(1);
    assertThat(List.of(x.eq(one), x.ne(one), x.lt(one), x.le(one), x.gt(one), x.ge(one)))
        .map(Expr::toString)
        .containsExactly("x = 1", "x <> 1", "x < 1", "x <= 1", "x > 1", "x >= 1");
    assertSql(x.in(List.of(one, literal(2))), "x IN (1, 2)");
    assertSql(x.inParameter(), "x IN ?");
    Expr name = column("name");
    assertSql(name.like(literal("a%")), "name LIKE 'a%'");
    assertSql(name.ilike(literal("a%")), "name ILIKE 'a%'");
    assertSql(name.ilike(literal("a!%"), '!'), "name ILIKE 'a!%' ESCAPE '!'");
  }

  private static void assertSql(Expr built, String sql) {
    assertThat(built).hasToString(sql);
    assertThat(typeOf(built)).isEqualTo(typeOf(Expr.parse(sql)));
  }

  private static Type typeOf(Expr expression) {
    return new Binder(BinderCasesTest.SCHEMA).output(expression).term().type();
  }

  @Test
  void parametersAreNumberedInTheOrderBound() {
    Expr shared = parameter();
    binder.output(column("f64").times(shared));
    binder.conjuncts(shared.lt(column("day")).and(column("name").eq(shared)));
    assertThat(binder.parameters())
        .extracting(ParameterInfo::type)
        .containsExactly(Type.F64.nullable(), Type.DATE.nullable(), Type.UTF8.nullable());
  }

  @Test
  void columnsAreDistinctAndInOrder() {
    Term term = binder.output(Expr.parse("s.a + x * s.a")).term();
    assertThat(Terms.columns(term)).extracting(Term.Column::sql).containsExactly("s.a", "x");
  }

  @Test
  void longListsAreOneLevel() {
    int count = 30_000;
    Expr built = x.eq(literal(0));
    for (int i = 1; i < count; i++) {
      built = built.or(x.eq(literal(i)));
    }
    String members =
        IntStream.range(0, count).mapToObj(String::valueOf).collect(Collectors.joining(", "));
    for (Expr filter :
        List.of(built, Expr.parse(built.toString()), Expr.parse("x IN (" + members + ")"))) {
      assertThat(binder.conjuncts(filter)).singleElement().hasToString("x IN (" + members + ")");
    }
    assertThat(binder.conjuncts(Expr.parse("x < i8" + " AND x < i8".repeat(count - 1))))
        .hasSize(count);
  }

  @Test
  void nestingWorksUpToTheLimitAndIsRefusedBeyond() {
    for (UnaryOperator<String> wrap :
        List.<UnaryOperator<String>>of(
            sql -> sql + " + 1",
            sql -> "1 + (" + sql + ")",
            sql -> "coalesce(" + sql + ")",
            sql -> "abs(" + sql + ")",
            sql -> "CASE " + sql + " WHEN 1 THEN 2 WHEN 2 THEN 1 END",
            sql -> "(" + sql + ") BETWEEN i8 AND i32")) {
      String sql = "x";
      for (int depth = 1; depth < Syntax.MAX_DEPTH; depth++) {
        sql = wrap.apply(sql);
      }
      assertThat(binder.output(Expr.parse(sql)).term().toString()).contains("x");
      String deeper = wrap.apply(sql);
      assertThatThrownBy(() -> Expr.parse(deeper))
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining("500 levels");
    }
    for (String opening : List.of("(", "NOT ", "- ", "CASE WHEN ", "abs(", "x IN (")) {
      assertThatThrownBy(() -> Expr.parse(opening.repeat(100_000)))
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining("500 levels");
    }
  }

  @Test
  void comparingNeedsNoDeepStack() {
    Term term = deepTermOver("x + 1");
    assertThat(term.equals(deepTermOver("x + 1"))).isTrue();
    assertThat(term.hashCode()).isEqualTo(deepTermOver("x + 1").hashCode());
    assertThat(term.equals(deepTermOver("x + 2"))).isFalse();
  }

  private Term deepTermOver(String sql) {
    Term other = bind("i8");
    Term term = bind(sql);
    for (int depth = 0; depth < 10_000; depth++) {
      Term compared = new Term.Compare(Comparison.values()[0], other, term);
      term =
          new Term.Matches(
              other, new Condition.Members(List.of(new Term.Or(List.of(other, compared))), false));
    }
    return term;
  }

  @Test
  void termsAreEqualOnlyIfEveryPartIs() {
    List<String> distinct =
        List.of(
            "x + i8",
            "x - i8",
            "i8 + x",
            "-x",
            "abs(x)",
            "x < i8",
            "x <= i8",
            "x = 1",
            "x <> 1",
            "x = 2",
            "x + 1 = 2",
            "x IN (1, 5)",
            "x NOT IN (1, 5)",
            "x IN (1, 5, 9)",
            "x IS NULL",
            "x IS NOT NULL",
            "x < i8 AND x < i32",
            "x < i8 OR x < i32",
            "CAST(x AS i8)",
            "TRY_CAST(x AS i8)",
            "coalesce(x, 1)",
            "coalesce(x, 2)",
            "CASE WHEN x < i8 THEN 1 END",
            "x + 1 IN (i8, i32)",
            "x + 2 IN (i8, i32)");
    for (String left : distinct) {
      assertThat(bind(left)).hasSameHashCodeAs(bind(left));
      for (String right : distinct) {
        assertThat(bind(left).equals(bind(right)))
            .as("%s and %s", left, right)
            .isEqualTo(left.equals(right));
      }
    }
  }

  @Test
  void printingNeedsNoDeepStack() {
    Term term = bind("x");
    for (int depth = 0; depth < 10_000; depth++) {
      term = new Term.IsNull(term, false);
    }
    assertThat(term).hasToString("(".repeat(9999) + "x IS NULL" + ") IS NULL".repeat(9999));
  }

  @Test
  void sharingCannotMakeAnExpressionExplode() {
    assertThatThrownBy(
            () -> {
              Expr doubled = x;
              for (int i = 0; i < 60; i++) {
                doubled = doubled.and(doubled);
              }
            })
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("parts");
  }

  @Test
  void aComputedSubjectIsBoundOnce() {
    for (String level :
        List.of(
            "CASE %s WHEN 1 THEN 2 WHEN 2 THEN 3 WHEN i8 THEN 0 ELSE 1 END",
            "(%s) BETWEEN i8 AND i32", "(%s) NOT IN (i8, 1, i32)")) {
      for (String innermost : List.of("x", "1")) {
        String sql = innermost;
        for (int depth = 0; depth < 100; depth++) {
          sql = level.formatted(sql);
        }
        Term term = binder.output(Expr.parse(sql)).term();
        Term again = binder.output(Expr.parse(sql)).term();
        assertThat(Terms.size(term)).isLessThan(100 * 12);
        assertThat(term.toString()).hasSizeLessThan(100 * 400);
        assertThat(term).isEqualTo(again).hasSameHashCodeAs(again);
      }
    }
  }

  @Test
  void aLetShowsAndReplacesOnlyWholeTerms() {
    Term.Let let = (Term.Let) bind("CASE x + 1 WHEN i8 THEN i32 WHEN 2 THEN x END");
    assertThat(let.operands())
        .map(Term::toString)
        .containsExactly("x + 1", "i8", "i32", "2", "x", "NULL");
    assertThat(let.map(part -> part == let.subject() ? bind("x - 1") : part))
        .isEqualTo(bind("CASE x - 1 WHEN i8 THEN i32 WHEN 2 THEN x END"))
        .isNotEqualTo(let)
        .hasToString("CASE WHEN (x - 1) = i8 THEN i32 WHEN (x - 1) = 2 THEN x ELSE NULL END");
    assertThat(let.map(part -> part == let.subject() ? bind("x") : part))
        .isEqualTo(bind("CASE x WHEN i8 THEN i32 WHEN 2 THEN x END"));
  }

  private Term bind(String sql) {
    return binder.output(Expr.parse(sql)).term();
  }

  @Test
  void aNodeSaysWhetherItIsABareNameOrAnInteger() {
    List<Syntax> nodes =
        Stream.of("a", "a.b", "-3", "3.0", "9223372036854775808", "'3'")
            .map(Parser::parse)
            .toList();
    assertThat(nodes).map(Syntax::bareName).containsExactly("a", null, null, null, null, null);
    assertThat(nodes)
        .map(Syntax::integerLiteral)
        .containsExactly(null, null, -3L, null, null, null);
  }

  @Test
  void aLongLineIsCutAroundTheError() {
    assertThatThrownBy(() -> Expr.parse("x = 1 OR ".repeat(1000) + "; " + "y".repeat(1000)))
        .satisfies(error -> {
          List<String> lines = error.getMessage().lines().toList();
          assertThat(lines.get(1)).startsWith("  ...").endsWith("...").hasSizeLessThan(120);
          assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).indexOf(';'));
        });
  }
}
