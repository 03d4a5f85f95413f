package dev.eddy.expression;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.expression.Sheet;
import java.lang.foreign.MemorySegment;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ParametersTest {
  private final Sheet sheet =
      new Sheet()
          .add("x", Type.I8, 1, 2, null)
          .add("f", Type.F32, 0.1, 2.0, null)
          .add("price", Type.decimal(15, 2), 5, 7, null)
          .add("flag", Type.BOOL, true, false, null)
          .add("name", Type.UTF8, "é😀", "a name too long for its view", null)
          .add("blob", Type.BINARY, new byte[] {-1}, new byte[0], null)
          .add(
              "key",
              Type.UUID,
              HexFormat.of().parseHex("00000000000000010000000000000002"),
              new byte[16],
              null)
          .add("day", Type.DATE, 0, 1, null)
          .add("time", Type.time(SECONDS), 3600, 1, null)
          .add("ts", Type.timestamp(MICROSECONDS, null), 0, 1, null);

  @AfterEach
  void nothingLeaks() {
    sheet.close();
  }

  @Test
  void eachSetterComparesAsALiteralWould() {
    MemorySegment utf8 = MemorySegment.ofArray("_é😀".getBytes(StandardCharsets.UTF_8));
    String key = "00000000-0000-0001-0000-000000000002";
    keepsFirstRow("x < ? AND x <> 2", p -> p.setLong(0, Long.MAX_VALUE));
    keepsFirstRow("x < ?", p -> p.setDouble(0, 1.0000001));
    keepsFirstRow("x < ? AND x <> 2", p -> p.setDouble(0, Double.NaN));
    keepsFirstRow("x IN (?, 9)", p -> p.setDecimal(0, 1000, 3));
    keepsFirstRow("f = ?", p -> p.setDouble(0, 0.1));
    keepsFirstRow("f < ?", p -> p.setLong(0, 2));
    keepsFirstRow("price <= ?", p -> p.setDecimal(0, 699, 4));
    keepsFirstRow("flag = ?", p -> p.setBoolean(0, true));
    keepsFirstRow("name = ?", p -> p.setString(0, CharBuffer.wrap("é😀")));
    keepsFirstRow("name IN (?, '')", p -> p.setString(0, utf8, 1, 6));
    keepsFirstRow("name ILIKE ?", p -> p.setString(0, "É_"));
    keepsFirstRow("blob = ?", p -> p.setBytes(0, new byte[] {-1}));
    keepsFirstRow("blob > ?", p -> p.setBytes(0, utf8, 0, 0));
    keepsFirstRow("key = ?", p -> p.setUuid(0, 1, 2));
    keepsFirstRow("key = ?", p -> p.setString(0, key));
    keepsFirstRow(
        "key = ?",
        p -> p.setString(0, MemorySegment.ofArray(key.getBytes(StandardCharsets.UTF_8)), 0, 36));
    keepsFirstRow("day < ?", p -> p.setTimestamp(0, 1, NANOSECONDS));
    keepsFirstRow("day < ? + DATE '1970-01-01'", p -> p.setLong(0, 1));
    keepsFirstRow("time = ?", p -> p.setTime(0, 1, HOURS));
    keepsFirstRow("ts < ?", p -> p.setTimestamp(0, 1, NANOSECONDS));
    keepsFirstRow("ts = ?", p -> p.setDate(0, 0));
  }

  private void keepsFirstRow(String filter, Consumer<Parameters> setter) {
    assertThat(sheet.where(filter, setter)).as(filter).containsExactly(0);
    assertThat(sheet.select(filter, setter).subList(0, 2))
        .as(filter)
        .containsExactly("true", "false");
  }

  @Test
  void aNullIsUnknown() {
    Consumer<Parameters> unknown = p -> p.setNull(0);
    for (String filter :
        List.of(
            "x = ?",
            "x <> ?",
            "name NOT LIKE ?",
            "x NOT IN (1, ?)",
            "name NOT IN ('a', ?)",
            "f BETWEEN ? AND 5",
            "?")) {
      assertThat(sheet.where(filter, unknown)).as(filter).isEmpty();
    }
    assertThat(sheet.select("x NOT BETWEEN ? AND 1", unknown)).containsExactly(null, "true", null);
    assertThat(sheet.where("? IS NULL OR x = 1", unknown)).containsExactly(0, 1, 2);
    assertThat(sheet.where("? IS NULL OR x = 1", p -> p.setString(0, "any"))).containsExactly(0);
  }

  @Test
  void aComputedParameterMustFitItsType() {
    assertThat(sheet.select("x * ?", p -> p.setLong(0, 1000)))
        .containsExactly("1000", "2000", null);
    assertThat(sheet.select("coalesce(name, ?)", p -> p.setString(0, "a default that is long")))
        .last()
        .isEqualTo("a default that is long");
    refused(
        "price * ? > 0",
        p -> p.setDecimal(0, 125, 3),
        "the value of parameter 0 does not fit its type, decimal(15,2). Give it another with CAST(? AS type)");
    assertThat(sheet.select("price * ?::decimal(4,3)", p -> p.setDecimal(0, 125, 3)))
        .first()
        .isEqualTo("0.00625");
  }

  @Test
  void mistakesNameTheirRemedy() {
    refused(
        "ts > ?",
        p -> p.setLong(0, 1),
        "parameter 0 (timestamp(us), beside ts) cannot be set by setLong. Use setTimestamp");
    refused(
        "price > ?",
        p -> p.setLong(0, 1),
        "parameter 0 (decimal(15,2), beside price) cannot be set by setLong. Use setDecimal");
    refused(
        "price > ?",
        p -> p.setDouble(0, 1),
        "parameter 0 (decimal(15,2), beside price) cannot be set by setDouble. Use setDecimal");
    refused(
        "x > ?",
        p -> p.setString(0, "1"),
        "parameter 0 (i8, beside x) cannot be set by setString. Use setLong");
    refused(
        "x > ?", _ -> {}, "parameter 0 (i8, beside x) has no value. Call setLong before executing");
    refused(
        "x > ?", p -> p.setLong(1, 1), "there is no parameter 1: the query has 1, counted from 0");
    refused(
        "key = ?",
        p -> p.setString(0, "x"),
        "parameter 0 (uuid, beside key) cannot be 'x', which is not a valid uuid");
    refused(
        "name = ?",
        p -> p.setString(0, MemorySegment.ofArray(new byte[] {-1}), 0, 1),
        "parameter 0 (utf8, beside name) was given bytes that are not valid UTF-8");
    refused(
        "name LIKE ? ESCAPE '!'",
        p -> p.setString(0, "a!"),
        "a LIKE pattern must not end with its escape character");
  }

  private void refused(String filter, Consumer<Parameters> setter, String message) {
    assertThatThrownBy(() -> sheet.where(filter, setter))
        .isInstanceOf(BadQueryException.class)
        .hasMessage(message);
  }

  @Test
  void valuesTakeEffectAtACommitAndStayBound() {
    Binder binder = sheet.binder();
    Term.Test test = (Term.Test) binder.conjuncts(Expr.parse("name = ?")).getFirst();
    Parameters parameters = new Parameters(binder.parameters(), sheet.memory);
    PreparedPredicate criterion = new PreparedPredicate(test, parameters);
    parameters.setString(0, "é😀");
    parameters.commit();
    long version = parameters.version();

    parameters.setString(0, "a name too long for its view");
    Predicate predicate = criterion.predicate(sheet.workspace);
    assertThat(firstKept(criterion, test)).isZero();
    parameters.setString(0, "é😀");
    assertThatThrownBy(() -> parameters.setString(0, "a\uD800")).hasMessageContaining("surrogate");
    parameters.commit();
    assertThat(parameters.version()).isEqualTo(version);

    parameters.setString(0, "a name too long for its view");
    parameters.commit();
    assertThat(parameters.version()).isNotEqualTo(version);
    assertThat(firstKept(criterion, test)).isOne();
    assertThat(criterion.predicate(sheet.workspace)).isSameAs(predicate);
    parameters.release();
  }

  private int firstKept(PreparedPredicate criterion, Term test) {
    Mask kept = sheet.storage.mask(3).fill(true);
    criterion.predicate(sheet.workspace).test(sheet.inputs(test)[0], kept, sheet.workspace);
    return kept.nextSet(0);
  }
}
