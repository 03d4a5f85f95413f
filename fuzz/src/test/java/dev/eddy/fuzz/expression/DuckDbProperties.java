package dev.eddy.fuzz.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Terms;
import dev.eddy.testkit.expression.RandomColumn;
import dev.eddy.testkit.expression.RandomSql;
import dev.eddy.testkit.expression.Sheet;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/// Random expressions on random values must have DuckDB's types, values and errors.
@StatisticsReport(onFailureOnly = true)
class DuckDbProperties {
  /// Tables of mild values, which span several mask words, then short ones of extreme values.
  private static final int MILD_TABLES = 2;

  private static final int TABLES = 40;

  private final List<Sheet> sheets = new ArrayList<>();
  private Connection duck;

  record Case(String sql, int table) {}

  /// The type, and each row's text; or the error.
  private record Answer(String type, List<String> rows, String error) {
    Answer {
      rows = rows == null ? null : rows.stream().map(text -> normal(type, text)).toList();
    }

    /// NaN has no sign, and a float halfway between two shortest spellings may be given either.
    private static String normal(String type, String text) {
      if (text == null || text.equals("-nan")) {
        return text == null ? null : "nan";
      }
      boolean mayBeFloat = type.equals("FLOAT") || type.equals("VARCHAR");
      return mayBeFloat && text.matches("-?\\d+\\.\\d+") ? Float.valueOf(text).toString() : text;
    }
  }

  @BeforeProperty
  void fillTables() throws SQLException {
    duck = DriverManager.getConnection("jdbc:duckdb:");
    // The optimizer drops operations whose errors should be seen.
    execute("SET autoinstall_known_extensions = false; SET threads = 1; PRAGMA disable_optimizer");
    Random random = new Random(1);
    for (int table = 0; table < TABLES; table++) {
      boolean mild = table < MILD_TABLES;
      Sheet sheet = new Sheet();
      StringJoiner columns = new StringJoiner(", ");
      for (RandomColumn column : RandomColumn.ALL) {
        List<Object> values =
            Stream.generate(() ->
                    random.nextInt(6) == 0
                        ? null
                        : column.value(random, !mild && random.nextInt(4) > 0))
                .limit(mild ? 70 : 3)
                .toList();
        sheet.add(column.name(), column.type(), values.toArray());
        List<String> texts =
            values.stream()
                .map(value -> value == null ? "NULL" : Sql.text(column.text(value)))
                .toList();
        columns.add(
            "unnest(" + texts + "::VARCHAR[])::" + column.duckType() + " AS " + column.name());
      }
      execute("CREATE TABLE t" + table + " AS SELECT " + columns);
      sheets.add(sheet);
    }
  }

  @AfterProperty
  void close() throws SQLException {
    duck.close();
    sheets.forEach(Sheet::close);
  }

  @Provide
  Arbitrary<Case> cases() {
    return Arbitraries.randomValue(random ->
        new Case(
            new RandomSql(random).any(1 + random.nextInt(3)),
            random.nextInt(random.nextBoolean() ? MILD_TABLES : TABLES)));
  }

  @Property(tries = 1500, shrinking = ShrinkingMode.OFF, seed = "1")
  void expressionsMeanWhatTheyDoInDuckDb(@ForAll("cases") Case sample) {
    Statistics.collect(check(sample));
    Statistics.coverage(coverage -> {
      coverage.check("same values").percentage(share -> share > 75);
      coverage.check("one fails").percentage(share -> share < 0.1);
      coverage.check("both fail").percentage(share -> share > 2);
    });
  }

  @Tag("slow")
  @Property(tries = 15_000, shrinking = ShrinkingMode.OFF, seed = "2")
  void manyMoreExpressionsMeanWhatTheyDoInDuckDb(@ForAll("cases") Case sample) {
    expressionsMeanWhatTheyDoInDuckDb(sample);
  }

  String check(Case sample) {
    Sheet sheet = sheets.get(sample.table());
    String sql = sample.sql();
    Answer expected = ask(sql, sample.table());
    Answer actual = answer(() -> new Answer(duckName(sheet.type(sql)), sheet.select(sql), null));
    if (expected.error() != null && actual.error() != null) {
      return "both fail";
    }
    if (isArithmeticError(expected) || isArithmeticError(actual)) {
      // Rare: the engines skip different operands once a result is known, and HUGEINT has a 39th
      // digit.
      return "one fails";
    }
    assertThat(actual).as(sql).isEqualTo(expected);
    if (actual.type().equals("BOOLEAN")
        && !Terms.canFail(sheet.binder().output(Expr.parse(sql)).term())) {
      List<Integer> kept =
          IntStream.range(0, sheet.rowCount())
              .filter(row -> "true".equals(expected.rows().get(row)))
              .boxed()
              .toList();
      assertThat(sheet.where(sql)).as(sql).isEqualTo(kept);
    }
    return "same values";
  }

  private static boolean isArithmeticError(Answer answer) {
    return answer.error() != null
        && answer.error().matches("(?is).*(overflow in|division by zero|cannot cast -?\\d).*");
  }

  private static Answer answer(Supplier<Answer> eddy) {
    try {
      return eddy.get();
    } catch (BadQueryException e) {
      return new Answer(null, null, e.getMessage());
    }
  }

  private Answer ask(String sql, int table) {
    try (Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT typeof(v), v::VARCHAR FROM (SELECT "
                    + sql
                    + " AS v FROM t"
                    + table
                    + ")")) {
      String type = null;
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        type = result.getString(1).replace("HUGEINT", "DECIMAL(38,0)");
        rows.add(result.getString(2));
      }
      return new Answer(type, rows, null);
    } catch (SQLException e) {
      return new Answer(null, null, e.getMessage());
    }
  }

  static String duckName(Type type) {
    if (type.kind() == Kind.DECIMAL) {
      return "DECIMAL(" + type.precision() + "," + type.scale() + ")";
    }
    return RandomColumn.ALL.stream()
        .filter(column -> column.type().nullable().equals(type.nullable()))
        .map(RandomColumn::duckType)
        .findFirst()
        .orElse(type.toString());
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
    }
  }
}
