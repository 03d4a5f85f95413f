package dev.eddy.spark;

import static dev.eddy.spark.Sessions.assertSame;
import static dev.eddy.spark.Sessions.plan;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What is pushed down gives what Spark computes from the same rows in memory.
class PushdownTest extends LocalSpark {
  /// Written by the reference, with every type that it has.
  static final String FOREIGN =
      Path.of("../../fuzz/src/test/releases/0.95.0/types-default.vortex")
          .toAbsolutePath()
          .normalize()
          .toString();

  @BeforeAll
  static void write() {
    Dataset<Row> rows = Sessions.sample(spark, 2000).localCheckpoint();
    rows.createOrReplaceTempView("plain");
    reader().load(save(rows, "parts", "part")).createOrReplaceTempView("pushed");
    reader().load(save(rows, "whole")).createOrReplaceTempView("single");
  }

  private static Dataset<Row> check(String query) {
    Dataset<Row> pushed = spark.sql(query.replace("$", "pushed"));
    assertSame(pushed, spark.sql(query.replace("$", "plain")));
    return pushed;
  }

  /// Spark evaluates all the conditions as columns, in one job.
  private static void checkFilters(
      Dataset<Row> table, Dataset<Row> plain, boolean pushed, String lines) {
    List<String> conditions = lines.lines().toList();
    List<Row> verdicts =
        plain.selectExpr("id", "array(" + String.join(", ", conditions) + ")").collectAsList();
    for (int i = 0; i < conditions.size(); i++) {
      int index = i;
      Dataset<Row> kept = table.where(conditions.get(i)).select("id");
      assertThat(kept.collectAsList().stream().map(row -> row.getLong(0)).sorted().toList())
          .as(conditions.get(i))
          .isEqualTo(
              verdicts.stream()
                  .filter(row -> Boolean.TRUE.equals(row.getList(1).get(index)))
                  .map(row -> row.getLong(0))
                  .sorted()
                  .toList());
      assertThat(plan(kept).contains("Filter ")).as(plan(kept)).isEqualTo(!pushed);
    }
  }

  @Test
  void filtersOfColumnsAndConstantsLeaveSparkNothingToDo() {
    checkFilters(
        spark.table("single"),
        spark.table("plain"),
        true,
        """
        flag
        NOT flag OR tiny < -100
        tiny <=> 5 OR NOT (num <=> NULL) AND small = 3
        NOT (flag <=> true)
        0 < num AND big >= 0
        id < big
        small IN (1, 5, NULL)
        tiny NOT IN (%s)
        single = float('NaN') OR single < 0
        single = float(0.1)
        single = 0
        odd > double('inf')
        odd IN (0.0D, double('NaN'))
        odd <> -0.0D
        money BETWEEN 5.01 AND 7.5
        wide < -0.5
        word > 'a' AND word <= 'über'
        word = ''
        word LIKE 'a_b' OR word LIKE '_ w%%' OR word LIKE 'two_l%%s'
        endswith(word, '%%') OR contains(word, '_')
        startswith(word, 'a\\\\')
        bytes >= X'10'
        day >= DATE '2020-10-30'
        instant <= TIMESTAMP '1970-01-01 00:00:00.000005'
        wall > TIMESTAMP_NTZ '1970-01-01 00:00:01'
        point IS NULL OR point.x = 2
        point.x IS NULL AND list IS NOT NULL
        """
            .formatted(IntStream.range(0, 30).mapToObj(i -> i + "Y").collect(joining(", "))));
  }

  @Test
  void otherFiltersAreLeftToSpark() {
    checkFilters(
        spark.table("single"),
        spark.table("plain"),
        false,
        """
        word COLLATE UTF8_LCASE = 'a'
        word LIKE '_0!%' ESCAPE '!'
        word > cast(X'FF' AS string) OR id = 1
        id % 2 = 0 AND small < 9
        day = DATE '1582-10-10'
        """);
  }

  @Test
  void typesThatSparkLacksFilterAsTheyRead() {
    Dataset<Row> table = reader().schema(ReadTest.foreignSchema()).load(FOREIGN);
    Dataset<Row> plain = table.localCheckpoint();
    StringBuilder conditions = new StringBuilder();
    for (String column :
        "u8 u32 u64 f16 date_ms time_s time_ns timestamp_ms uuid variant plain_timestamp"
            .split(" ")) {
      Row middle =
          plain
              .where(column + " IS NOT NULL")
              .orderBy(column)
              .selectExpr("string(" + column + ")", "typeof(" + column + ")")
              .collectAsList()
              .get(60);
      String value = "cast(r'%s' AS %s)".formatted(middle.getString(0), middle.getString(1));
      List<String> tests =
          column.equals("plain_timestamp")
              ? List.of("$ = ?", "$ <=> ?", "$ < ?", "$ <= ?", "? < $", "? <= $", "$ IN (?, NULL)")
              : List.of("$ <= ?");
      tests.forEach(
          test -> conditions.append(test.replace("$", column).replace("?", value)).append('\n'));
    }
    checkFilters(table, plain, true, conditions.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), count(word), min(word), max(odd), min(day), max(wall), max(flag), min(wide),"
            + " sum(tiny), sum(num), sum(quarter), avg(small) FROM $",
        "SELECT part, word, count(*), min(money), sum(wide) FROM $ WHERE id > 9 GROUP BY word, part",
        "SELECT part, count(*) FROM $ WHERE id < 2 GROUP BY part",
        "SELECT count(*), sum(id), max(word) FROM $ WHERE id < 0",
        "SELECT DISTINCT odd, flag FROM $",
        // The partial sums overflow, and the totals too.
        "SELECT flag, count(num), count(*), try_sum(big), max(id) FROM $ GROUP BY flag",
      })
  void aggregatesAreComputedForEachSplit(String query) {
    assertThat(plan(check(query))).contains("PushedAggregates");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM $ WHERE part = 9",
        "SELECT count(*), max(part) FROM $",
        "SELECT count(DISTINCT word), sum(money), avg(money) FROM $",
        "SELECT round(avg(big) / 1e9) FROM $",
        "SELECT count(*) FROM $ WHERE id % 2 = 0",
        "SELECT count(*) FROM (SELECT * FROM $ LIMIT 7)",
        "SELECT a.id FROM $ a JOIN $ b ON a.id = b.small WHERE a.id < 9 AND b.id > 1500"
      })
  void otherQueriesKeepTheirAnswers(String query) {
    check(query);
  }

  @Test
  void anOverflowIsWhatSparkMakesOfIt() {
    assertThatThrownBy(() -> spark.sql("SELECT sum(big) FROM pushed").collectAsList())
        .hasMessageContaining("ARITHMETIC_OVERFLOW");
    spark.conf().set("spark.sql.ansi.enabled", false);
    try {
      assertThat(plan(check("SELECT sum(big) FROM $"))).contains("PushedAggregates");
    } finally {
      spark.conf().unset("spark.sql.ansi.enabled");
    }
  }

  @Test
  void aDecimalSumMayOutgrowItsColumn() {
    Dataset<Row> rows = spark.sql("SELECT 9999999999.99 AS money FROM range(0, 5, 1, 1)");
    Dataset<Row> sum = reader().load(save(rows, "money")).selectExpr("sum(money) AS total");
    assertThat(plan(sum)).contains("PushedAggregates");
    assertThat(Sessions.text(sum)).containsExactly("{\"total\":49999999999.95}");
  }

  @Test
  void columnsFoldersAndLimitsArePushed() {
    Dataset<Row> few = spark.sql("SELECT word FROM pushed WHERE part = 1 AND id > 100 LIMIT 3");
    assertThat(plan(few))
        .contains("Files: 1", "(id > 100L)", "PushedLimit: 3", "ReadSchema: struct<word:string");
    assertThat(few.collectAsList().stream().map(row -> row.get(0)).toList())
        .isEqualTo(Arrays.asList("50%", "über", null));
  }

  @Test
  void aCatalogTableReadsTheSameRows() {
    spark.sql("CREATE TABLE listed USING eddy LOCATION '" + path("whole") + "'");
    for (String condition : List.of("word >= 'a' AND num < 0", "day = DATE '1582-10-10'")) {
      assertSame(spark.table("listed").where(condition), spark.table("plain").where(condition));
    }
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    try {
      assertSame(spark.table("listed"), spark.table("plain"));
    } finally {
      spark.conf().unset("spark.sql.codegen.wholeStage");
    }
  }
}
