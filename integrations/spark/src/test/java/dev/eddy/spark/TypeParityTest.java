package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/// Values that are written, and read back as their own type or a wider one.
class TypeParityTest extends BesideParquet {
  @Test
  void mapsAreKeptAtAnyDepth() {
    for (Format format : both()) {
      format
          .append(
              """
              SELECT id, if(id = 0, NULL, map('b', id, 'a', NULL)) m,
                map_filter(map(1, 'x'), (k, v) -> id > 1) sparse,
                array(map(named_struct('k', id), map(1.5, array(id))), NULL) deep
              FROM range(0, 4, 1, 1)
              """)
          .view();
    }
    sameForEach(
        """
        SELECT *, map_keys(m) FROM $view
        SELECT explode(sparse) FROM $view WHERE m IS NOT NULL AND m['b'] > 1
        """);
  }

  @Test
  void extremeValuesAndEarlyDatesAreKept() {
    for (Format format : both()) {
      format
          .append(
              """
              SELECT date(t) d, timestamp(t) z, cast(t AS timestamp_ntz) n, cast(x AS decimal(38,0)) x,
                bigint(i) i, double(f) f, NULL nothing, array(NULL) nothings
              FROM VALUES
                ('0001-01-01 00:00:00', repeat('9', 38), '9223372036854775807', '4.9e-324'),
                ('1582-10-10 12:00:00', '-' || repeat('9', 38), '-9223372036854775808', '1.7e308'),
                ('1883-11-18 12:00:00.000001', '0', '0', 'NaN'), ('-0044-03-15', '1', '1', '-inf'),
                ('9999-12-31 23:59:59.999999', '2', '2', '0.1'), ('+20000-01-01', NULL, NULL, NULL)
                t(t, x, i, f)
              """)
          .view()
          .sql("CREATE TABLE $table USING $format LOCATION '$path'");
    }
    String queries =
        """
        SELECT * FROM $view
        SELECT min(d), max(d), min(z), max(z), min(n), max(n), min(x), max(x), min(i) FROM $view
        SELECT i FROM $view WHERE d = DATE '1582-10-10' OR z < TIMESTAMP '1000-01-01'
        SELECT i FROM $table WHERE d > DATE '1950-01-01' AND z > TIMESTAMP '1950-01-01' AND x < 3
        SELECT i FROM $table WHERE d <= DATE '1582-10-10' AND nothing IS NULL
        """;
    with("spark.sql.session.timeZone", "America/Los_Angeles", () -> sameForEach(queries));
  }

  @Test
  void aGivenSchemaMayWidenAsItDoesForParquet() {
    for (Format format : both()) {
      format.append(
          """
          SELECT int(id) a, int(id) b, cast(id / 4 AS decimal(5,2)) c, float(id / 10) d,
            date_add(DATE '2024-01-01', int(id)) e, string(id) f, binary(string(id)) g,
            cast(timestamp_seconds(id) AS timestamp_ntz) h, id i, array(named_struct('x', int(id))) j,
            timestamp_seconds(id) k
          FROM range(0, 9, 1, 1)
          """);
      format
          .reader()
          .schema(
              """
              a double, b decimal(12,2), c decimal(25,6), d double, e timestamp_ntz, f binary, g string,
              h timestamp, i decimal(20,0), j array<struct<x: double, y: int>>, k timestamp_ntz
              """)
          .load(format.path())
          .createOrReplaceTempView(format.expand("$view"));
    }
    String queries =
        """
        SELECT * FROM $view
        SELECT a FROM $view WHERE a > 0.5 AND b < 7.01 AND c <> 0.5 AND d <> 0.3D AND i <> 4
        SELECT a FROM $view WHERE e > TIMESTAMP_NTZ '2024-01-02 12:00:00' AND f <> X'33' AND g LIKE '_' AND g < '8'
        SELECT a FROM $view WHERE h > TIMESTAMP '1970-01-01 00:00:02Z' AND k < TIMESTAMP_NTZ '1970-01-01 00:00:07'
        SELECT sum(a), sum(b), max(c), sum(c), max(d), min(e), max(f), max(g), max(h), sum(i), min(k) FROM $view
        """;
    // Parquet's own filters assume the stored types.
    with("spark.sql.parquet.filterPushdown", false, () -> sameForEach(queries));
  }

  @Test
  void filesMayLackColumnsAndFields() {
    for (Format format : both()) {
      format
          .append("SELECT 1 id, named_struct('a', 1) s")
          .append("SELECT 2 id, named_struct('b', 2) s, map(1, 2) m, 2.5 d");
      format
          .reader()
          .option("mergeSchema", true)
          .load(format.path())
          .createOrReplaceTempView(format.expand("$view"));
    }
    sameForEach(
        """
        SELECT id, s.a, s.b, m, d FROM $view
        SELECT id FROM $view WHERE s.b IS NULL AND m IS NULL AND d <=> NULL
        SELECT d, count(*), max(d) FROM $view GROUP BY d
        """);
  }

  @Test
  void aColumnThatAFileLacksTakesItsDefault() {
    spark.sql(
        "CREATE TABLE defaults (id int, n int DEFAULT 7, s string DEFAULT 'x') USING parquet");
    for (Format format : both()) {
      format.append("SELECT 1 id").append("SELECT 2 id, int(NULL) n, 'y' s");
      format
          .reader()
          .schema(spark.table("defaults").schema())
          .load(format.path())
          .createOrReplaceTempView(format.expand("$view"));
    }
    assertThat(same(f -> f.sql("SELECT * FROM $view")))
        .containsExactly("[1, 7, x]", "[2, null, y]");
    with(
        "spark.sql.parquet.filterPushdown",
        false,
        () ->
            sameForEach(
                """
                SELECT id FROM $view WHERE n = 7
                SELECT s, sum(n) FROM $view GROUP BY s
                """));
  }

  @Test
  void aTypeThatCannotBeWrittenIsRefusedBeforeAnythingIsDeleted() {
    for (Format f : both()) {
      f.append("SELECT 1 AS id");
      assertThatThrownBy(() ->
              spark
                  .sql("SELECT make_interval(1, 2, 3) AS span")
                  .write()
                  .format(f.name())
                  .mode("overwrite")
                  .save(f.path()))
          .hasMessageContainingAll("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "span");
    }
    assertThat(same(Format::load)).containsExactly("[1]");
  }
}
