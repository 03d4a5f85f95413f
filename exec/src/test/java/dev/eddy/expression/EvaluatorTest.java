package dev.eddy.expression;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.expression.Sheet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// What the comparison with DuckDB cannot show: the types it lacks, and where Eddy differs.
class EvaluatorTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  private final Sheet sheet = new Sheet();

  @AfterEach
  void nothingLeaks() {
    sheet.close();
  }

  @Test
  void aLiteralIsRoundedToAFloatColumn() {
    sheet
        .add("h", Type.F16, 0.1, 65504.0, INFINITY, Double.NaN, -0.0, -INFINITY)
        .add("f", Type.F32, 0.1, 3e38, INFINITY, Double.NaN, -0.0, -INFINITY);
    for (String column : List.of("h", "f")) {
      assertThat(sheet.where(column + " = 1e-1")).containsExactly(0);
      assertThat(sheet.where(column + " IN (0.1, 0, 'NaN', 1e300)")).containsExactly(0, 3, 4);
      assertThat(sheet.where(column + " > 1e300")).containsExactly(2, 3);
      assertThat(sheet.where(column + " BETWEEN -1e300 AND 1e300")).containsExactly(0, 1, 4);
      assertThat(sheet.where(column + " = 1e300")).isEmpty();
      assertThat(sheet.where(column + " < 'nan' AND " + column + " >= 0"))
          .containsExactly(0, 1, 2, 4);
    }
    assertThat(sheet.select("h + h"))
        .containsExactly("0.19995117", "131008.0", "inf", "nan", "-0.0", "-inf");
    assertThat(sheet.select("TRY_CAST(f AS f16) = h"))
        .containsExactly("true", null, "true", "true", "true", "true");
  }

  @Test
  void aLiteralIsExactBesideAnyOtherColumn() {
    sheet
        .add("big", Type.I64, Long.MAX_VALUE, 9_007_199_254_740_993L, null)
        .add("u", Type.U8, 132, 0, null)
        .add("d", Type.decimal(5, 1), 1, 10, null);
    assertThat(sheet.where("big > 9007199254740992e0")).containsExactly(0, 1);
    assertThat(sheet.where("big < 9223372036854775807.000000000000000000000000000000000000000001"))
        .containsExactly(0, 1);
    assertThat(sheet.where("u >= 130")).containsExactly(0);
    assertThat(sheet.where("u > -0.5 AND u < '1000'")).containsExactly(0, 1);
    assertThat(sheet.where("d <= 1e15 AND d > -1e9999")).containsExactly(0, 1);
    assertThat(sheet.where("d = 1e-1")).containsExactly(0);
  }

  @Test
  void timesCompareAcrossUnits() {
    sheet
        .add("us", Type.timestamp(MICROSECONDS, "Asia/Tokyo"), 1_000_000, -1, Long.MAX_VALUE)
        .add("ns", Type.timestamp(NANOSECONDS, null), 1_000_000_001, -1000, Long.MAX_VALUE)
        .add("day", Type.DATE, 1, -1, Integer.MAX_VALUE)
        .add("day_ms", Type.date(MILLISECONDS), 86_400_000, 0, -86_400_000)
        .add("s", Type.time(SECONDS), 1, 2, 86_399)
        .add("ms", Type.time(MILLISECONDS), 1000, 1500, 86_399_999);
    assertThat(sheet.where("us < TIMESTAMP '1970-01-01 00:00:01.000000001'")).containsExactly(0, 1);
    assertThat(sheet.where("us = '1970-01-01 09:00:01+09:00'")).containsExactly(0);
    assertThat(sheet.where("ns < TIMESTAMP '9999-12-31 23:59:59.999999999'"))
        .containsExactly(0, 1, 2);
    assertThat(sheet.select("us < ns")).containsExactly("true", "false", "false");
    assertThat(sheet.select("day > ns")).containsExactly("true", "false", "true");
    assertThat(sheet.select("day - day_ms")).containsExactly("0", "-1", "2147483648");
    assertThat(sheet.where("day = day_ms")).containsExactly(0);
    assertThat(sheet.where("day >= TIMESTAMP '1969-12-31 00:00:01'")).containsExactly(0, 2);
    assertThat(sheet.where("s > TIME '00:00:01.5' AND s > ms")).containsExactly(1);
    assertThat(sheet.select("coalesce(s, ms)")).containsExactly("00:00:01", "00:00:02", "23:59:59");
    assertThat(sheet.select("CAST(ns AS date(ms))"))
        .containsExactly("1970-01-01", "1969-12-31", "2262-04-11");
  }

  @Test
  void uuidsCompareWithTextAndTheNullTypeWithAnything() {
    byte[] high = new byte[16];
    high[0] = -1;
    String text = "ff000000-0000-0000-0000-000000000000";
    sheet
        .add("key", Type.UUID, new byte[16], high)
        .add("s", Type.UTF8, text, text)
        .add("nothing", Type.NULL, null, null);
    assertThat(sheet.where("key > '7f000000-0000-0000-0000-000000000000'")).containsExactly(1);
    assertThat(sheet.select("key = s")).containsExactly("false", "true");
    assertThat(sheet.where("nothing IS NULL")).containsExactly(0, 1);
    assertThat(sheet.where("nothing OR nothing = key OR nothing LIKE '%' OR NOT nothing < 1"))
        .isEmpty();
    assertThat(sheet.select("coalesce(nothing, s)")).containsExactly(text, text);
    assertThat(sheet.select("coalesce(nothing, NULL) IS NULL")).containsExactly("true", "true");
  }

  @Test
  void onlyRowsThatReachAnOperationCanFail() {
    sheet
        .add("x", Type.I64, 0, 5, Long.MAX_VALUE, null)
        .add("s", Type.UTF8, "none", "5", "big", null);
    assertThat(sheet.select("CASE WHEN x < 10 THEN x * 2 END"))
        .containsExactly("0", "10", null, null);
    assertThat(sheet.select("x <> 0 AND 10 % x = 0"))
        .containsExactly("false", "true", "false", null);
    assertThat(sheet.select("x <> 5 OR s::i32 = 5")).containsExactly("true", "true", "true", null);
    assertThat(sheet.select("coalesce(x, s::i64, 1)"))
        .containsExactly("0", "5", "9223372036854775807", "1");
    assertThat(sheet.select("CASE WHEN x < 0 THEN x < 1 % 0 ELSE -x < 0 END"))
        .containsExactly("false", "true", "true", null);
    assertThatThrownBy(() -> sheet.select("x + 1"))
        .isInstanceOf(BadQueryException.class)
        .hasMessage(
            "overflow in x + 1: 9223372036854775807 + 1 does not fit i64. Cast an operand to a wider type");
    assertThatThrownBy(() -> sheet.select("s::i32"))
        .isInstanceOf(BadQueryException.class)
        .hasMessage(
            "cannot cast 'none' to i32 in CAST(s AS i32). TRY_CAST gives null for such values");
  }

  @Test
  void aComputedSubjectMeansTheSameAsRepeatingIt() {
    byte[] zero = new byte[16];
    sheet
        .add("x", Type.I64, 0, 1, 2, 3, null, 2)
        .add("y", Type.I32, 1, null, 0, 4, 2, 3)
        .add("f", Type.F32, 1.0, 2.5, null, Double.NaN, 0.0, 3.0)
        .add("s", Type.UTF8, "A", "2", null, "a text that is not held inline", "b", "")
        .add("key", Type.UUID, zero, zero, zero, null, zero, zero);
    List<String> others = List.of("y", "f", "2", "NULL", "6 // y", "s", "'a'", "key", "x < 2");
    for (String subject : List.of("(x + 1)", "(-f)", "lower(s)", "(x > y)", "(6 // x)")) {
      for (String a : others) {
        for (String b : others) {
          for (List<String> pair :
              List.of(
                  List.of("@ BETWEEN (#) AND ($)", "@ >= (#) AND @ <= ($)"),
                  List.of("@ NOT BETWEEN (#) AND ($)", "@ < (#) OR @ > ($)"),
                  List.of("@ IN (#, $)", "@ = (#) OR @ = ($)"),
                  List.of("@ NOT IN (#, $)", "@ <> (#) AND @ <> ($)"),
                  List.of(
                      "CASE @ WHEN # THEN 6 // y WHEN $ THEN x END",
                      "CASE WHEN @ = (#) THEN 6 // y WHEN @ = ($) THEN x END"))) {
            List<String> sql =
                pair.stream()
                    .map(form -> form.replace("@", subject).replace("#", a).replace("$", b))
                    .toList();
            assertThat(outcome(sql.getFirst()))
                .as(sql.getFirst())
                .isEqualTo(outcome(sql.getLast()));
          }
        }
      }
    }
  }

  /// The values, or the first line of the error.
  private Object outcome(String sql) {
    try {
      return sheet.select(sql);
    } catch (BadQueryException e) {
      return e.getMessage().lines().findFirst().orElseThrow();
    }
  }

  @Test
  void aFilterSkipsTheHighEndWhereTheLowEndIsNull() {
    sheet.add("x", Type.I64, 1, 1, 9).add("low", Type.I64, 0, null, 0).add("d", Type.I64, 1, 0, 1);
    assertThat(sheet.where("x + 1 BETWEEN low AND 6 // d")).containsExactly(0);
  }

  @Test
  void subjectsNestAHundredDeep() {
    sheet.add("x", Type.I32, 0, 1, 2, null).add("one", Type.I32, 1, 1, 1, 1);
    String rotated = "x";
    String constant = "0";
    String between = "x = 1";
    String notIn = "x = 1";
    for (int depth = 0; depth < 100; depth++) {
      rotated = "CASE " + rotated + " WHEN 0 THEN 1 WHEN 1 THEN 2 WHEN 2 THEN 0 END";
      constant = "CASE " + constant + " WHEN 0 THEN 1 WHEN 1 THEN 2 WHEN 2 THEN 0 END";
      between = "(" + between + ") BETWEEN one AND 1";
      notIn = "(" + notIn + ") NOT IN (one, 2)";
    }
    assertThat(sheet.select(rotated)).containsExactly("1", "2", "0", null);
    assertThat(sheet.select(constant)).containsExactly("1", "1", "1", "1");
    assertThat(sheet.select(constant + " BETWEEN x AND one"))
        .containsExactly("true", "true", "false", null);
    assertThat(sheet.select(between)).containsExactly("false", "true", "false", null);
    assertThat(sheet.select(notIn)).containsExactly("false", "true", "false", null);
  }

  @Test
  void noRowsGiveNoRows() {
    sheet.add("x", Type.I32).add("s", Type.UTF8);
    for (String sql :
        List.of("x + 1", "1 % 0", "x / 2 < x", "coalesce(s, 'a') LIKE s", "x IN (1, 2)", "'a'")) {
      assertThat(sheet.select(sql)).isEmpty();
    }
  }

  @Test
  void caseChoosesAmongLists() {
    sheet
        .add("x", Type.I32, 1, 2, 3)
        .add("a", pairs("a", "b", "c", "d", "e", "f"))
        .add("b", pairs("u", "v", "w", "x", "y", "z"));
    Term term = sheet.binder().output(Expr.parse("CASE x WHEN 1 THEN b WHEN 3 THEN a END")).term();
    Parameters parameters = new Parameters(List.of(), sheet.memory);
    Vector result =
        new Evaluator(term, parameters).evaluate(sheet.inputs(term), 3, sheet.workspace);
    assertThat(List.of(result.isNull(0), result.isNull(1), result.isNull(2)))
        .containsExactly(false, true, false);
    Vector elements = result.child(0);
    assertThat(
            Stream.of(0, 1, 4, 5)
                .map(at -> (char) elements.byteSpan(at).getByte(elements.byteOffset(at))))
        .containsExactly('u', 'v', 'e', 'f');
    parameters.release();
  }

  private Vector pairs(String... elements) {
    Vector child = sheet.vector(Type.UTF8, List.of(elements));
    return sheet
        .storage
        .vector(Type.fixedSizeList(child.type(), 2), elements.length / 2)
        .addChild(child);
  }
}
