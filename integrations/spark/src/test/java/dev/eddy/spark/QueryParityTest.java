package dev.eddy.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/// Filters, aggregates and the other things that a scan takes over from Spark.
class QueryParityTest extends BesideParquet {
  static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  @Test
  void noFilterIsDropped() {
    spark.udf().register("is_one", (UDF1<Integer, Boolean>) p -> p == 1, DataTypes.BooleanType);
    both().forEach(f -> f.append("SELECT id, int(id % 3) p FROM range(0, 30, 1, 1)", "p").view());
    sameForEach(
        """
        SELECT * FROM $view WHERE is_one(p)
        SELECT count(*) FROM $view WHERE is_one(p) AND id > 5
        SELECT count(*) FROM $view WHERE p = (SELECT min(p) + 1 FROM $view)
        SELECT * FROM $view WHERE p IN (SELECT id FROM $view WHERE id < 2)
        SELECT * FROM $view WHERE EXISTS (SELECT 1 FROM range(2) r WHERE r.id > p) OR id = 2
        SELECT count(*) FROM $view WHERE (SELECT count(*) FROM $view) < 5
        SELECT count(*), max(id) FROM $view WHERE (p = 1 AND id < 9) OR (p = 2 AND id > 20)
        SELECT count(*) FROM $view WHERE p + rand(1) >= 2
        SELECT * FROM $view WHERE p = 1 AND monotonically_increasing_id() < 4
        SELECT count(*) FROM $view WHERE input_file_name() LIKE '%p=1%'
        SELECT count(*) FROM $format.`$path` WHERE _metadata.file_path LIKE '%p=1%'
        SELECT (SELECT count(*) FROM $view WHERE p = 1), (SELECT count(*) FROM $view WHERE id < 4), (SELECT count(*) FROM $view)
        SELECT (SELECT sum(id + 1) FROM $view WHERE id > 9), (SELECT sum(id + 2) FROM $view WHERE id > 19)
        SELECT * FROM $view WHERE p = 2 LIMIT 2 OFFSET 3
        SELECT * FROM $format.`$path` WHERE p = 0
        """);
    assertThat(same(f -> f.sql("SELECT * FROM $view WHERE is_one(p)"))).hasSize(10);
    assertThat(eddy.load().inputFiles()).hasSize(3);
  }

  @Test
  void aFilterMayBeLarge() {
    both().forEach(f -> f.append("SELECT id FROM range(0, 2000, 1, 1)").view());
    Column id = functions.col("id");
    for (Column filter :
        List.of(
            functions.expr(repeat(520, " OR ", i -> "id = " + 3 * i)),
            functions.expr(repeat(520, " AND ", i -> "id <> " + 3 * i)),
            id.isin(IntStream.range(0, 5000).map(i -> 10 * i).boxed().toArray()))) {
      same(f -> f.load().where(filter));
    }
  }

  @Test
  void foldersOverrideAColumnThatFilesStoreToo() {
    for (Format format : both()) {
      format.at("/p=1").append("SELECT id, 1 AS p FROM range(0, 5, 1, 1)");
      format.at("/p=2").append("SELECT id FROM range(5, 10, 1, 1)");
      format.view();
    }
    assertThat(same(f -> f.sql("SELECT max(p), count(p), sum(p) FROM $view")))
        .containsExactly("[2, 10, 15]");
    for (Format format : both()) {
      format.at("/p=0").append("SELECT 'stale' AS P, 10L AS id");
      format.view();
    }
    sameForEach(
        """
        SELECT * FROM $view
        SELECT min(p), max(P), count(p) FROM $view
        SELECT p, count(*), max(id) FROM $view GROUP BY p
        SELECT id FROM $view WHERE p = id OR p = 0
        """);
  }

  @Test
  void aggregatesAgree() {
    Dataset<Row> rows = Sessions.sample(spark, 500).localCheckpoint();
    both().forEach(f -> f.append(rows).view());
    sameForEach(
        """
        SELECT min(single), max(single), sum(single), min(odd), max(odd), sum(odd), avg(quarter) FROM $view
        SELECT avg(money), sum(money), avg(wide), sum(wide), avg(tiny), try_avg(num) FROM $view
        SELECT min(bytes), max(bytes), max(word), min(day), max(instant), min(flag) FROM $view
        SELECT single, odd, count(*), count(point), count(point.x) FROM $view GROUP BY 1, 2
        SELECT single, odd, count(*) FROM $view GROUP BY 1, 2
        SELECT PART, part, Count(NUM), count(num), max(part) FROM $view GROUP BY PART, part
        SELECT count(*) FILTER (WHERE flag), count(word, num), count(NULL), count(2) FROM $view
        SELECT flag, part, sum(id) FROM $view GROUP BY ROLLUP (flag, part) HAVING count(*) > 30
        SELECT sum(quarter), sum(money), count(id) FROM $view WHERE id < 0
        SELECT word COLLATE UTF8_LCASE = 'a', count(*) FROM $view GROUP BY 1
        """);
  }

  @Test
  void anOverflowIsNullWhereSparkSaysSo() {
    both()
        .forEach(f ->
            f.append("SELECT cast(repeat('9', 38) AS decimal(38,0)) x FROM range(0, 3, 1, 1)")
                .view());
    sameForEach("SELECT try_sum(x) FROM $view\nSELECT try_avg(x) FROM $view");
    with("spark.sql.ansi.enabled", false, () -> sameForEach("SELECT sum(x) FROM $view"));
  }

  @Test
  void anEmptyTableHasNoGroups() {
    both().forEach(f -> f.append("SELECT id, 'a' s FROM range(0)").view());
    sameForEach(
        """
        SELECT count(*), max(s), sum(id) FROM $view
        SELECT s, count(*) FROM $view GROUP BY s
        SELECT count(*) FROM $view GROUP BY 'a'
        """);
  }

  @Test
  void foldersOfAnyTypeAreKeys() {
    String rows =
        """
        SELECT id, if(id = 0, NULL, DATE '2024-01-01') d, TIMESTAMP '2024-01-01 01:02:03' t, id / 2 x,
          if(id = 1, '', 'a b%') s FROM range(0, 3, 1, 1)
        """;
    both().forEach(f -> f.append(rows, "d", "t", "x", "s").view());
    sameForEach(
        """
        SELECT d, t, x, s, count(*), max(id) FROM $view GROUP BY ALL
        SELECT * FROM $view WHERE s IS NULL OR d IS NULL
        """);
  }

  @Test
  void textIsComparedByCodePoints() {
    String rows =
        """
        SELECT explode(array('a' || chr(0) || 'b', decode(X'EFBFBF', 'UTF-8'), '🌊', 'a' || chr(10), '',
          NULL, repeat('z', 100) || 'a', repeat('z', 100) || 'b')) s
        """;
    both().forEach(f -> f.append(rows).view());
    sameForEach(
        """
        SELECT * FROM $view WHERE s > decode(X'EFBFBF', 'UTF-8')
        SELECT * FROM $view WHERE s LIKE '_' OR s LIKE 'a_' OR s LIKE 'a_b'
        SELECT max(s), min(s) FROM $view WHERE s < '{'
        """);
  }

  @Test
  void theSignOfZeroIsKept() {
    for (Format format : both()) {
      format
          .append(
              spark
                  .sql(
                      """
                      SELECT k, double(a) a, double(b) b, float(a) f, double('-0.0') c
                      FROM VALUES (1, '0.0', '-0.0'), (1, '-0.0', '0.0'), (2, '-0.0', 'NaN') t(k, a, b)
                      """)
                  .coalesce(1))
          .view();
    }
    String queries =
        """
        SELECT * FROM $view WHERE a = 0 AND c >= 0
        SELECT min(a), max(a), min(b), max(b), min(f), max(f), min(c), max(c), sum(c) FROM $view
        SELECT k, min(a), max(a), min(b), max(b), min(f), max(c), sum(c) FROM $view GROUP BY k
        SELECT c, count(*) FROM $view GROUP BY c
        SELECT DISTINCT c FROM $view
        SELECT * FROM $view WHERE a <=> c OR b IN (0.0D, 1.0D)
        """;
    // Parquet's own filters put -0.0 below 0.0, where Spark holds them equal.
    with("spark.sql.parquet.filterPushdown", false, () -> sameForEach(queries));
  }

  @Test
  void namesMayBeOddOrDifferOnlyInCase() {
    for (Format format : both()) {
      format
          .append(
              "SELECT id `a.b`, named_struct('b', -id) a, id + 1 `x y`, id + 2 `count(*)`,"
                  + " id + 3 `q``é\"`, id % 2 `k.k` FROM range(0, 5, 1, 1)",
              "k.k")
          .view();
    }
    sameForEach(
        """
        SELECT * FROM $view WHERE `A.B` > 1 AND A.B > -4 AND `q``é"` > 0 AND `k.k` = 1
        SELECT max(`a.b`), max(a.b) FROM $view
        SELECT `count(*)`, count(*), max(`x y`), min(`q``é"`) FROM $view GROUP BY 1
        SELECT `k.k`, max(`a.b`) FROM $view GROUP BY 1
        """);
    with(
        "spark.sql.caseSensitive",
        true,
        () -> {
          both().forEach(f -> f.at("-2").append("SELECT 1 a, 2 A, 3 p, 4 P", "P").view());
          sameForEach(
              """
              SELECT * FROM $view WHERE a = 1 AND A = 2 AND p = 3 AND P = 4
              SELECT P, max(a), max(A), max(p) FROM $view GROUP BY P
              """);
        });
  }

  @Test
  void aBucketedTableJoins() {
    for (Format f : both()) {
      spark
          .range(0, 50, 1, 1)
          .selectExpr("id", "id % 7 AS k")
          .write()
          .format(f.name())
          .bucketBy(3, "k")
          .sortBy("k")
          .saveAsTable(f.expand("$table"));
    }
    sameForEach(
        """
        SELECT /*+ MERGE(a) */ a.k, count(*) FROM $table a JOIN $table b USING (k) GROUP BY 1
        SELECT * FROM $table WHERE k = 3
        """);
  }

  @Test
  void aStreamIsReadAndWritten() throws TimeoutException, StreamingQueryException {
    for (Format f : both()) {
      f.at("-in").append("SELECT id FROM range(0, 10, 1, 2)");
      spark
          .readStream()
          .format(f.name())
          .schema("id long")
          .load(f.path() + "-in")
          .where("id > 2")
          .writeStream()
          .format(f.name())
          .option("checkpointLocation", f.path() + "-log")
          .trigger(Trigger.AvailableNow())
          .start(f.path())
          .awaitTermination();
    }
    assertThat(same(f -> f.load().selectExpr("count(*)", "sum(id)"))).containsExactly("[7, 42]");
  }
}
