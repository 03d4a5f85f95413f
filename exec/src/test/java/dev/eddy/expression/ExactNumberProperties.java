package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.expression.Sheet;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/// Decimals of every width and scale, most of which DuckDB lacks, against BigDecimal.
class ExactNumberProperties {
  record Value(Type type, BigInteger unscaled) {
    BigDecimal number() {
      return new BigDecimal(unscaled, type.scale());
    }
  }

  @Provide
  Arbitrary<Value> values() {
    return Arbitraries.randomValue(random -> {
      int precision = 1 + random.nextInt(Type.MAX_PRECISION);
      BigInteger limit = BigInteger.TEN.pow(precision);
      BigInteger size =
          random.nextInt(8) == 0
              ? limit.subtract(BigInteger.ONE)
              : new BigInteger(random.nextInt(limit.bitLength()), random);
      return new Value(
          Type.decimal(precision, random.nextInt(-5, precision + 1)),
          random.nextBoolean() ? size : size.negate());
    });
  }

  private static Sheet sheet(Value a, Value b) {
    return new Sheet().add("a", a.type(), a.unscaled(), null).add("b", b.type(), b.unscaled(), 0);
  }

  @Property(tries = 500)
  void arithmeticIsExactOrOverflows(@ForAll("values") Value a, @ForAll("values") Value b) {
    try (Sheet sheet = sheet(a, b)) {
      check(sheet, "a + b", a.number().add(b.number()));
      check(sheet, "a - b", a.number().subtract(b.number()));
      check(sheet, "-a", a.number().negate());
      int limit = Math.max(a.type().precision(), b.type().precision()) > 38 ? 76 : 38;
      if (a.type().scale() + b.type().scale() <= limit) {
        check(sheet, "a * b", a.number().multiply(b.number()));
      }
      if (b.unscaled().signum() != 0 && !sheet.type("a % b").isFloat()) {
        check(sheet, "a % b", a.number().remainder(b.number()));
      }
      String target = TypeNames.of(b.type());
      BigDecimal rounded = a.number().setScale(b.type().scale(), RoundingMode.HALF_UP);
      check(sheet, "CAST(a AS " + target + ")", rounded);
      check(sheet, "a::utf8::" + target, rounded);
      assertThat(Double.parseDouble(sheet.select("a::f64").getFirst()))
          .isEqualTo(a.number().doubleValue());
    }
  }

  private static void check(Sheet sheet, String sql, BigDecimal expected) {
    Type type = sheet.type(sql);
    if (expected
            .setScale(type.scale())
            .unscaledValue()
            .abs()
            .compareTo(BigInteger.TEN.pow(type.precision()))
        >= 0) {
      assertThatThrownBy(() -> sheet.select(sql)).as(sql).isInstanceOf(BadQueryException.class);
      return;
    }
    List<String> rows = sheet.select(sql);
    assertThat(new BigDecimal(rows.getFirst())).as(sql).isEqualByComparingTo(expected);
    assertThat(rows.getLast()).isNull();
  }

  @Property(tries = 300)
  void columnsLiteralsAndParametersCompareExactly(
      @ForAll("values") Value a,
      @ForAll("values") Value b,
      @ForAll @IntRange(min = -1, max = 1) int nudge,
      @ForAll @IntRange(min = -5, max = 100) int nudgeScale) {
    Map<String, IntPredicate> operators =
        Map.of(
            "=",
            order -> order == 0,
            "<>",
            order -> order != 0,
            "<",
            order -> order < 0,
            "<=",
            order -> order <= 0,
            ">",
            order -> order > 0,
            ">=",
            order -> order >= 0,
            "IN",
            order -> order == 0,
            "NOT IN",
            order -> order != 0);
    try (Sheet sheet = sheet(a, b)) {
      operators.forEach((operator, holds) -> {
        String test = "a " + operator + (operator.endsWith("IN") ? " (%s, 1e200)" : " %s");
        assertThat(sheet.where(test.formatted("b")))
            .as(test)
            .isEqualTo(firstRowIf(holds.test(a.number().compareTo(b.number()))));
        for (BigDecimal constant :
            List.of(b.number(), a.number().add(BigDecimal.valueOf(nudge, nudgeScale)))) {
          List<Integer> expected = firstRowIf(holds.test(a.number().compareTo(constant)));
          assertThat(sheet.where(test.formatted(constant.toPlainString())))
              .as(test)
              .isEqualTo(expected);
          assertThat(
                  sheet.where(
                      test.formatted("?"), parameters -> parameters.setDecimal(0, constant)))
              .as(test)
              .isEqualTo(expected);
        }
      });
    }
  }

  private static List<Integer> firstRowIf(boolean kept) {
    return kept ? List.of(0) : List.of();
  }

  @Property
  void everyDoubleSurvivesItsText(@ForAll long bits, @ForAll @IntRange(max = 2047) int exponent) {
    double value = Double.longBitsToDouble((bits & ~(0x7FFL << 52)) | (long) exponent << 52);
    try (Sheet sheet =
        new Sheet().add("f", Type.F64, value).add("s", Type.UTF8, Double.toString(value))) {
      assertThat(sheet.where("f::utf8::f64 = f AND s::f64 = f")).containsExactly(0);
    }
  }
}
