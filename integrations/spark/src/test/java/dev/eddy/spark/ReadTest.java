package dev.eddy.spark;

import static dev.eddy.spark.PushdownTest.FOREIGN;
import static dev.eddy.spark.Sessions.assertSame;
import static dev.eddy.spark.Sessions.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.data.StringColumn;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadTest extends LocalSpark {
  static StructType foreignSchema() {
    return StructType.fromDDL(
        """
        id long, `null` void, u8 short, u16 int, u32 long, u64 decimal(20,0), i8 long, f16 float,
        decimal9 decimal(12,2), decimal38 decimal(38,10), date_ms date, time_s string, time_ns string,
        timestamp_ms timestamp_ntz, timestamp_zoned timestamp, uuid string, lists array<array<string>>,
        fixed array<float>, points array<struct<tag: string, X: int, absent: date>>,
        map map<string,long>, variant string, plain_timestamp timestamp_ntz
        """);
  }

  @Test
  void theReferencesTypesReadAsEddySpellsThem() {
    List<String> columns =
        List.of(
            "u8 u16 u32 u64 i8 decimal9 decimal38 date_ms time_s time_ns timestamp_ms uuid"
                .split(" "));
    Dataset<Row> table = reader().schema(foreignSchema()).load(FOREIGN);
    List<Row> rows =
        table
            .selectExpr(columns.stream().map(name -> "string(" + name + ")").toArray(String[]::new))
            .collectAsList();
    try (Eddy eddy = Eddy.create()) {
      Cursor cursor =
          eddy.open(Path.of(FOREIGN))
              .select(columns.stream().map(name -> name + "::utf8").toArray(String[]::new))
              .prepare()
              .cursor()
              .execute();
      assertThat(cursor.next()).isTrue();
      assertThat(rows).hasSize(cursor.batch().rowCount());
      for (int column = 0; column < columns.size(); column++) {
        StringColumn expected = cursor.batch().strings(column);
        for (int row = 0; row < rows.size(); row++) {
          assertThat(rows.get(row).getString(column))
              .as(columns.get(column))
              .isEqualTo(expected.isNull(row) ? null : expected.getString(row));
        }
      }
    }
  }

  @Test
  void theReferencesNestedValuesAreThoseThatItWasGiven() {
    Row matches =
        reader()
            .schema(foreignSchema())
            .load(FOREIGN)
            .selectExpr(
                "every(`null` IS NULL)",
                "every(fixed = array(float(id), float(id + 0.25), float(id + 0.5)))",
                "every(size(points) = id % 3 AND forall(points, p -> p.absent IS NULL))",
                "every(get(points, 1).X = id - 49)",
                "every(size(map) = id % 4 AND map['k1'] IS NULL)",
                "every(map['k2'] = id)",
                "every(size(lists) = id % 3 AND size(get(lists, 1)) = 1)")
            .first();
    assertThat(Scala.list(matches.toSeq())).containsOnly(true);
  }

  @Test
  void theManualsExampleRuns() throws Exception {
    String page = Files.readString(Path.of("../../docs/spark.md"));
    String example = page.substring(page.indexOf("```java") + 7).split("```")[0];
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
            import org.apache.spark.sql.*;
            public class Example { public static void run(SparkSession spark, Dataset<Row> trades) { %s } }
            """
                .formatted(example.replace("s3a://lake", "remote://" + folder)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Example")
          .getMethod("run", SparkSession.class, Dataset.class)
          .invoke(
              null,
              spark,
              spark.sql(
                  "SELECT DATE '2024-03-01' AS day, 'ACME' AS symbol, 9.5D AS price, 100 AS size"));
    }
    assertThat(folder.resolve("trades/day=2024-03-01")).isDirectory();
  }

  @Test
  void aTypeThatSparkCannotHoldIsNamed() {
    assertThatThrownBy(() -> reader().load(FOREIGN))
        .hasMessageContainingAll("types-default.vortex", "decimal76", "Give a schema without it");
    assertThatThrownBy(() -> reader().schema("u32 int").load(FOREIGN).collectAsList())
        .hasMessageContaining("types-default.vortex")
        .rootCause()
        .hasMessageContainingAll("column u32", "cannot be read as int");
  }

  @Test
  void aLargeFileIsSplitByRows() {
    String path =
        save(spark.range(0, 100_000, 1, 1).selectExpr("id", "xxhash64(id) AS noise"), "large");
    spark.conf().set("spark.sql.files.maxPartitionBytes", 150_000);
    try {
      Dataset<Row> table = reader().load(path);
      List<Row> tasks =
          table
              .selectExpr("id", "spark_partition_id() AS task")
              .groupBy("task")
              .count()
              .collectAsList();
      assertThat(tasks).hasSizeGreaterThan(4);
      assertThat(table.count()).isEqualTo(100_000);
      assertThat(table.where("noise = xxhash64(id)").select("id").distinct().count())
          .isEqualTo(100_000);
    } finally {
      spark.conf().unset("spark.sql.files.maxPartitionBytes");
    }
  }

  @Test
  void filesMayDifferInTheirColumns() {
    save(spark.sql("SELECT 1 AS id, 'x' AS old"), "changed");
    String path = save(spark.sql("SELECT 2 AS ID, named_struct('a', 5) AS new, 7 AS n"), "changed");
    Dataset<Row> table = reader().option("mergeSchema", true).load(path);
    assertThat(text(table.selectExpr("id + 0 AS id", "old", "new", "n")))
        .containsExactly("{\"id\":1,\"old\":\"x\"}", "{\"id\":2,\"new\":{\"a\":5},\"n\":7}");
    assertThat(table.where("new.a = 5 OR old < 'a'").count()).isOne();
    assertThat(table.where("new IS NULL").count()).isOne();
    assertThat(text(table.selectExpr("count(n) AS c", "sum(n) AS s", "min(old) AS m")))
        .containsExactly("{\"c\":1,\"s\":7,\"m\":\"x\"}");
  }

  @Test
  void damagedAndMissingFilesFailUnlessIgnored() throws IOException {
    String path = save(spark.range(0, 10, 1, 1).toDF(), "damaged");
    Path bad = Files.writeString(Path.of(path, "a-bad.vortex"), "not a Vortex file at all");
    assertThatThrownBy(() -> reader().load(path).count()).hasMessageContaining("a-bad.vortex");
    assertThat(reader().option("ignoreCorruptFiles", true).load(path).count()).isEqualTo(10);

    Dataset<Row> strict = reader().schema("id long").load(path);
    Dataset<Row> lenient = reader().schema("id long").option("ignoreMissingFiles", true).load(path);
    Files.delete(bad);
    assertThatThrownBy(strict::count).hasMessageContainingAll("FILE_NOT_EXIST", "a-bad.vortex");
    assertThat(lenient.count()).isEqualTo(10);
  }

  @Test
  void anyOfHadoopsFileSystemsServes() {
    Dataset<Row> rows = Sessions.sample(spark, 20_000).select("id", "big", "word", "list");
    String path = "remote://" + path("remote");
    rows.write().format("eddy").save(path);
    assertSame(reader().load(path), rows);
  }

  @Test
  void aLiveTableIsRefusedAndItsExportIsRead(@TempDir Path root) {
    String live = root.resolve("live").toString();
    try (Eddy eddy = Eddy.create()) {
      LiveTable table =
          eddy.live(Path.of(live), Schema.builder().add("id", DataType.i64()).build())
              .key("id")
              .open();
      Appender in = table.appender();
      in.setLong(0, 1).endRow().setLong(0, 2).endRow().commit();
      table.seal();
      in.setLong(0, 1).deleteRow().commit();
      table.export(root.resolve("export"));
    }
    assertThatThrownBy(() -> reader().load(live).count()).hasStackTraceContaining("live table");
    assertThatThrownBy(() -> reader().schema("id long").load(live).count())
        .hasStackTraceContaining("live table");
    assertThat(reader().load(root.resolve("export").toString()).collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(2L);
  }
}
