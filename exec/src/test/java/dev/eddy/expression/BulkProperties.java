package dev.eddy.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.block.Block;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.Mask;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.text.AsciiText;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.testkit.expression.RandomColumn;
import dev.eddy.testkit.expression.RandomSql;
import dev.eddy.testkit.expression.Sheet;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/// The loops that compute many rows at once, against plain references and the form for one row.
@PropertyDefaults(shrinking = ShrinkingMode.OFF)
class BulkProperties {
  /// More than a block, and not whole words of a mask.
  private static final int ROWS = Block.LENGTH + 70;

  private static final List<Type> INTEGERS =
      List.of(Type.I8, Type.I16, Type.I32, Type.I64, Type.U8, Type.U16, Type.U32, Type.U64);

  /// Integers go through kernels only where SIMD is allowed.
  private static final List<Kernels.Mode> MODES = List.of(Kernels.Mode.SCALAR, Kernels.Mode.SIMD);

  private static <T> T pick(Random random, List<T> choices) {
    return RandomColumn.pick(random, choices);
  }

  private static <T> List<T> column(IntFunction<T> value) {
    return IntStream.range(0, ROWS).mapToObj(value).toList();
  }

  private static void check(Sheet sheet, String sql, IntFunction<Object> expected) {
    List<String> rows = sheet.select(sql);
    for (int row = 0; row < ROWS; row++) {
      String wanted = Objects.toString(expected.apply(row), null);
      if (!Objects.equals(rows.get(row), wanted)) {
        assertThat(rows.get(row)).as("row %d of %s", row, sql).isEqualTo(wanted);
      }
    }
  }

  private static boolean fits(BigInteger value, Type type) {
    if (!type.isInteger()) {
      return value.abs().compareTo(BigInteger.TEN.pow(type.precision())) < 0;
    }
    return type.isUnsigned()
        ? value.signum() >= 0 && value.bitLength() <= 8 * type.width()
        : value.bitLength() < 8 * type.width();
  }

  /// Values of up to some number of bits, often at that limit, with a few nulls.
  private static List<BigInteger> integers(Type type, Random random) {
    int most = 8 * type.width() - (type.isUnsigned() ? 0 : 1);
    int bits = Math.min(most, pick(random, List.of(3, 7, 15, 16, 30, 31, 32, 52, 53, 63, 64)));
    return column(_ -> {
      BigInteger size =
          random.nextInt(8) == 0
              ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE)
              : new BigInteger(random.nextInt(bits + 1), random);
      return random.nextInt(20) == 0
          ? null
          : type.isUnsigned() || random.nextBoolean() ? size : size.not();
    });
  }

  private static BigInteger apply(String operator, BigInteger a, BigInteger b) {
    return switch (operator) {
      case "+" -> a.add(b);
      case "-" -> a.subtract(b);
      case "*" -> a.multiply(b);
      case "//" -> b.signum() == 0 ? null : a.divide(b);
      default -> b.signum() == 0 ? null : a.remainder(b);
    };
  }

  @Property(tries = 40)
  void integersAreExactWhereTheyAreReached(@ForAll long seed, @ForAll boolean constant) {
    Random random = new Random(seed);
    Type left = pick(random, INTEGERS);
    Type right = random.nextBoolean() ? left : pick(random, INTEGERS);
    List<BigInteger> a = integers(left, random);
    List<BigInteger> others = integers(right, random);
    BigInteger one = others.stream().filter(Objects::nonNull).findFirst().orElseThrow();
    List<BigInteger> b = constant ? column(_ -> one) : others;
    String operand = constant ? "CAST('" + one + "' AS " + TypeNames.of(right) + ")" : "b";
    String operator = pick(random, List.of("+", "-", "*", "//", "%"));
    String sql = "a " + operator + " " + operand;
    IntFunction<Boolean> isNull = row -> a.get(row) == null || b.get(row) == null;
    try (Sheet sheet =
        new Sheet(pick(random, MODES)).add("a", left, a.toArray()).add("b", right, b.toArray())) {
      Type type = sheet.type(sql);
      List<BigInteger> exact =
          column(row -> isNull.apply(row) ? null : apply(operator, a.get(row), b.get(row)));
      List<Boolean> safe =
          column(
              row -> isNull.apply(row) || (exact.get(row) != null && fits(exact.get(row), type)));
      sheet.add("safe", Type.BOOL, safe.toArray());
      check(sheet, "CASE WHEN safe THEN " + sql + " END", i -> safe.get(i) ? exact.get(i) : null);
      if (safe.contains(false)) {
        assertThatThrownBy(() -> sheet.select(sql)).as(sql).isInstanceOf(BadQueryException.class);
      }
      check(sheet, "a <= b", i -> isNull.apply(i) ? null : a.get(i).compareTo(b.get(i)) <= 0);
      check(sheet, "a <> b", i -> isNull.apply(i) ? null : !a.get(i).equals(b.get(i)));
      check(
          sheet,
          "TRY_CAST(a AS " + TypeNames.of(right) + ")",
          row -> a.get(row) != null && fits(a.get(row), right) ? a.get(row) : null);
    }
  }

  /// Kernels take whole batches, and tell from the results whether any has overflowed.
  @Example
  void oneResultPastItsTypeFailsAndOneAtItsEndDoesNot() {
    Random random = new Random(1);
    for (Type type : INTEGERS) {
      BigInteger max =
          BigInteger.ONE
              .shiftLeft(8 * type.width() - (type.isUnsigned() ? 0 : 1))
              .subtract(BigInteger.ONE);
      BigInteger min = type.isUnsigned() ? BigInteger.ZERO : max.not();
      BigInteger root = max.sqrt();
      checkEdge(type, "*", root, root, random);
      checkEdge(type, "*", root.add(BigInteger.ONE), root.add(BigInteger.ONE), random);
      checkEdge(type, "*", max, max, random);
      for (BigInteger step : List.of(BigInteger.ZERO, BigInteger.ONE)) {
        checkEdge(type, "+", max, step, random);
        checkEdge(type, "-", min, step, random);
      }
    }
  }

  /// One row has `x` and `y`, and the others small values.
  private static void checkEdge(
      Type type, String operator, BigInteger x, BigInteger y, Random random) {
    int edge = random.nextInt(ROWS);
    List<BigInteger> a = column(row -> row == edge ? x : BigInteger.valueOf(5 + row % 6));
    List<BigInteger> b = column(row -> row == edge ? y : BigInteger.valueOf(row % 5));
    String sql = "a " + operator + " b";
    for (Kernels.Mode mode : MODES) {
      try (Sheet sheet = new Sheet(mode).add("a", type, a.toArray()).add("b", type, b.toArray())) {
        checkOrFails(sheet, sql, column(row -> apply(operator, a.get(row), b.get(row))));
        checkOrFails(sheet, "abs(a)", column(row -> a.get(row).abs()));
      }
    }
  }

  private static void checkOrFails(Sheet sheet, String sql, List<BigInteger> exact) {
    Type type = sheet.type(sql);
    if (exact.stream().allMatch(value -> fits(value, type))) {
      check(sheet, sql, exact::get);
    } else {
      assertThatThrownBy(() -> sheet.select(sql)).as(sql).isInstanceOf(BadQueryException.class);
    }
  }

  @Property(tries = 30)
  void integersKeepTheirValuesInOtherTypes(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = pick(random, INTEGERS);
    List<BigInteger> a =
        integers(type, random).stream()
            .map(value -> Objects.requireNonNullElse(value, BigInteger.ONE))
            .toList();
    try (Sheet sheet = new Sheet(pick(random, MODES)).add("a", type, a.toArray())) {
      for (Type target : INTEGERS) {
        checkOrFails(sheet, "CAST(a AS " + TypeNames.of(target) + ")", a);
      }
      checkOrFails(sheet, "abs(a)", column(row -> a.get(row).abs()));
    }
  }

  @Property(tries = 10)
  void numbersInTextAreThoseOfBigDecimal(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> texts =
        column(_ -> {
          StringBuilder text = new StringBuilder(random.nextBoolean() ? "-" : "");
          random.ints(random.nextInt(22), 0, 10).forEach(text::append);
          for (int extras = random.nextInt(3); extras > 0; extras--) {
            text.insert(
                random.nextInt(text.length() + 1),
                pick(random, List.of(".", ".", ".", ".", "-", "/", ":", "é")));
          }
          return text.toString();
        });
    Pattern number = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)");
    List<BigDecimal> exact =
        column(row ->
            number.matcher(texts.get(row)).matches() ? new BigDecimal(texts.get(row)) : null);
    Object[] doubles =
        column(row -> exact.get(row) == null ? null : Double.valueOf(texts.get(row))).toArray();
    try (Sheet sheet =
        new Sheet().add("s", Type.UTF8, texts.toArray()).add("d", Type.F64, doubles)) {
      assertThat(sheet.select("TRY_CAST(s AS f64)")).isEqualTo(sheet.select("d"));
      for (Type type : List.of(Type.I64, Type.decimal(18, 4), Type.decimal(38, 19))) {
        int scale = type.isInteger() ? 0 : type.scale();
        check(
            sheet,
            "TRY_CAST(s AS " + TypeNames.of(type) + ")",
            row -> {
              BigDecimal value =
                  exact.get(row) == null
                      ? null
                      : exact.get(row).setScale(scale, RoundingMode.HALF_UP);
              return value != null && fits(value.unscaledValue(), type)
                  ? value.toPlainString()
                  : null;
            });
      }
    }
  }

  @Property(tries = 3)
  void theCalendarIsThatOfJavaTime(@ForAll long seed) {
    Random random = new Random(seed);
    TimeUnit unit =
        pick(random, List.of(TimeUnit.SECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS));
    // Days around both ends of the tables' window, and all over it.
    List<LocalDateTime> times =
        column(_ ->
            LocalDate.ofEpochDay(
                    pick(random, List.of(-25_567, 39_969, random.nextInt(-40_000, 60_000)))
                        + random.nextInt(-1, 2))
                .atStartOfDay()
                .plusSeconds(pick(random, List.of(0, -1, random.nextInt(86_400)))));
    ToLongFunction<LocalDateTime> seconds = time -> time.toEpochSecond(ZoneOffset.UTC);
    int months = random.nextInt(-1500, 1500);
    long width = 1 + random.nextInt(1 << random.nextInt(30));
    long origin = seconds.applyAsLong(LocalDateTime.of(2000, 1, 3, 0, 0));
    Map<String, ToLongFunction<LocalDateTime>> functions =
        Map.of(
            "year(t)",
            LocalDateTime::getYear,
            "month(t) * 100 + day(t)",
            time -> time.getMonthValue() * 100L + time.getDayOfMonth(),
            "isoyear(t) * 100 + week(t)",
            time ->
                time.get(IsoFields.WEEK_BASED_YEAR) * 100L
                    + time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
            "hour(t) * 3600 + minute(t) * 60 + second(t)",
            time -> time.toLocalTime().toSecondOfDay(),
            "epoch(date_trunc('quarter', t))::i64",
            time ->
                seconds.applyAsLong(
                    time.with(IsoFields.DAY_OF_QUARTER, 1).truncatedTo(ChronoUnit.DAYS)),
            "epoch(t + INTERVAL '" + months + " months 5 hours')::i64",
            time -> seconds.applyAsLong(time.plusMonths(months).plusHours(5)),
            "epoch(time_bucket(INTERVAL '" + width + " seconds', t))::i64",
            time -> Math.floorDiv(seconds.applyAsLong(time) - origin, width) * width + origin);
    Object[] ticks =
        times.stream()
            .map(time -> unit.convert(seconds.applyAsLong(time), TimeUnit.SECONDS))
            .toArray();
    try (Sheet sheet = new Sheet().add("t", Type.timestamp(unit, null), ticks)) {
      functions.forEach(
          (sql, function) -> check(sheet, sql, row -> function.applyAsLong(times.get(row))));
    }
  }

  private static String text(Random random, List<String> letters, int most) {
    return String.join(
        "", Stream.generate(() -> pick(random, letters)).limit(random.nextInt(most)).toList());
  }

  @Property(tries = 8)
  void textIsThatOfStrings(@ForAll long seed, @ForAll boolean ascii) {
    Random random = new Random(seed);
    List<String> letters =
        ascii ? List.of("a", "A", "z", "Z", "@", "[", "`", "{") : List.of("a", "A", "z", "é", "É");
    int most = pick(random, List.of(6, 13, 40));
    List<String> a = column(_ -> text(random, letters, most));
    List<String> b =
        column(row -> a.get(row).substring(0, a.get(row).length() / 2) + text(random, letters, 2));
    try (Sheet sheet =
        new Sheet().add("a", Type.UTF8, a.toArray()).add("b", Type.UTF8, b.toArray())) {
      // The inner call lays its strings end to end, as a decoder does.
      check(sheet, "upper(lower(a))", row -> a.get(row).toUpperCase(Locale.ROOT));
      check(sheet, "lower(upper(lower(a)))", row -> a.get(row).toLowerCase(Locale.ROOT));
      check(sheet, "length(lower(a))", row -> a.get(row).length());
      check(sheet, "starts_with(a, b)", row -> a.get(row).startsWith(b.get(row)));
      check(sheet, "a > b", row -> a.get(row).compareTo(b.get(row)) > 0);
      check(sheet, "a = b", row -> a.get(row).equals(b.get(row)));
      for (int i = 0; i < 4; i++) {
        String like = text(random, List.of("%", "%", "_", "a", "Z", letters.getLast()), 6);
        String regex = Pattern.quote(like).replace("%", "\\E.*\\Q").replace("_", "\\E.\\Q");
        Pattern exact = Pattern.compile(regex);
        Pattern loose = Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        check(sheet, "a LIKE '" + like + "'", row -> exact.matcher(a.get(row)).matches());
        check(sheet, "a NOT ILIKE '" + like + "'", row -> !loose.matcher(a.get(row)).matches());
      }
    }
  }

  private static final List<String> CALLS =
      List.of(
          "round(f64, 1)",
          "round(f64 + 0.49999999999999994e0)",
          "round(f32, -1)",
          "round(d9, 3)",
          "round(i32, -2)",
          "round(d25)",
          "abs(i16)",
          "abs(d38)",
          "f64 < f32",
          "f32 = f64",
          "d4::f64 * 0 = -(d4::f64 * 0)",
          "d4::f64 >= i8::f32",
          "f64 // i8",
          "TRY_CAST(f64 AS f16)",
          "TRY_CAST(f64 AS i16)",
          "CAST(f32 AS decimal(12,1))",
          "CAST(d18 AS f32)",
          "CAST(d18 AS decimal(15,1))",
          "CAST(d4 AS bool)",
          "TRY_CAST(s AS f64)",
          "TRY_CAST(s AS u8)",
          "TRY_CAST(d9::utf8 AS decimal(12,9))",
          "CAST(d15::utf8 AS f32)",
          "CAST(ts_ns AS date)",
          "CAST(ts_ns AS time(ms))",
          "CAST(ts_us AS timestamp(s))",
          "CAST(dt AS timestamp)",
          "tm - INTERVAL '25 hours 1 millisecond'",
          "dt - INTERVAL '13 months 1 second'",
          "ts_ns + INTERVAL '90 days'",
          "time_bucket(INTERVAL '7 months', dt)",
          "time_bucket(INTERVAL '3 days', dt)",
          "time_bucket(INTERVAL '700 milliseconds', ts_s)",
          "date_trunc('week', ts_ms)",
          "date_trunc('decade', ts_s)",
          "date_trunc('millennium', dt)",
          "date_trunc('microsecond', ts_ns)",
          "millisecond(ts_ns) + microsecond(ts_s) + hour(dt) + minute(tm)",
          "century(dt) + dayofweek(ts_ms) + dayofyear(ts_us) + quarter(ts_s)",
          "epoch(ts_ns)");

  @Example
  void blocksAgreeWithSingleRows() {
    compareWithSingleRows(new Random(1), 20);
  }

  @Tag("slow")
  @Property(tries = 2)
  void manyMoreOfEach(@ForAll long seed) {
    Random random = new Random(seed);
    compareWithSingleRows(random, 300);
    for (int i = 0; i < 10; i++) {
      theCalendarIsThatOfJavaTime(random.nextLong());
      textIsThatOfStrings(random.nextLong(), random.nextBoolean());
    }
    for (int i = 0; i < 80; i++) {
      integersAreExactWhereTheyAreReached(random.nextLong(), random.nextBoolean());
    }
  }

  private static void compareWithSingleRows(Random random, int randomCalls) {
    try (Sheet sheet = new Sheet()) {
      for (RandomColumn column : RandomColumn.ALL) {
        int rarity = column.type().isTemporal() || random.nextBoolean() ? 2 : 64;
        sheet.add(
            column.name(),
            column.type(),
            column(_ ->
                    random.nextInt(9) == 0
                        ? null
                        : column.value(random, random.nextInt(rarity) == 0))
                .toArray());
      }
      CALLS.forEach(sql -> compareWithSingleRows(sheet, sql, random));
      for (int i = 0; i < randomCalls; i++) {
        compareWithSingleRows(sheet, new RandomSql(random).any(1), random);
      }
    }
  }

  /// A row that is the only one of its block to be reached is computed by itself.
  private static void compareWithSingleRows(Sheet sheet, String sql, Random random) {
    Term term;
    try {
      term = sheet.binder().output(Expr.parse("CAST((" + sql + ") AS utf8)")).term();
    } catch (BadQueryException e) {
      assertThat(CALLS).as(e.getMessage()).doesNotContain(sql);
      return;
    }
    Parameters parameters = new Parameters(List.of(), sheet.memory);
    Evaluator evaluator = new Evaluator(term, parameters);
    Vector[] inputs = sheet.inputs(term);
    Scratch scratch = sheet.workspace.scratch();
    Mask safe = sheet.storage.mask(ROWS).fill(false);
    Map<Integer, String> alone = new HashMap<>();
    for (int row : random.ints(24, 0, Block.LENGTH).toArray()) {
      Mask one = scratch.mask(ROWS).fill(false);
      one.set(row);
      try {
        alone.put(row, textAt(evaluator.evaluate(inputs, one, sheet.workspace), row));
        safe.set(row);
      } catch (BadQueryException e) {
        assertThatThrownBy(
                () -> evaluator.evaluate(inputs, ROWS, sheet.workspace), "%s must fail", sql)
            .isInstanceOf(BadQueryException.class);
      }
      scratch.reset();
    }
    Vector together = evaluator.evaluate(inputs, safe, sheet.workspace);
    alone.forEach((row, text) -> assertThat(textAt(together, row)).as(sql).isEqualTo(text));
    scratch.reset();
    parameters.release();
  }

  private static String textAt(Vector text, int row) {
    return text.isNull(row) ? null : new AsciiText().wrap(text, row).toString();
  }
}
