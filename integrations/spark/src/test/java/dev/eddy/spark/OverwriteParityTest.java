package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Writing to a path that is being read.
class OverwriteParityTest extends BesideParquet {
  private static final List<String> ROWS = List.of("[0, 0]", "[1, 1]", "[2, 0]", "[3, 1]");

  @BeforeEach
  void write() {
    for (Format format : both()) {
      format.append("SELECT id, int(id % 2) AS p FROM range(0, 4, 1, 1)", "p").view();
    }
  }

  private static void assertRefused(Format format, Consumer<Format> overwrite) {
    assertThatThrownBy(() -> overwrite.accept(format))
        .hasMessageContaining("UNSUPPORTED_OVERWRITE");
    assertThat(rows(format.load())).isEqualTo(ROWS);
  }

  private static void overwrite(Dataset<Row> rows, Format target) {
    rows.write().format(target.name()).mode("overwrite").save(target.path());
  }

  private static void createTable(Format format) {
    format.sql("CREATE TABLE $table USING $format LOCATION '$path'");
    format.sql("MSCK REPAIR TABLE $table");
  }

  @Test
  void sqlIsRefused() {
    for (Format format : both()) {
      createTable(format);
      format.sql("CREATE TEMP VIEW $view_odd AS SELECT * FROM $view WHERE p = 1");
      format.sql("CREATE TEMP VIEW $view_using USING $format OPTIONS (path '$path')");
      """
      INSERT OVERWRITE $view SELECT * FROM $view
      INSERT OVERWRITE $view SELECT * FROM $view_odd
      INSERT OVERWRITE $view_using SELECT * FROM $view
      INSERT OVERWRITE $view SELECT * FROM $format.`$path`
      INSERT OVERWRITE $view PARTITION (p = 1) SELECT id FROM $view
      INSERT OVERWRITE $table SELECT * FROM $view
      INSERT OVERWRITE $table SELECT * FROM $table
      INSERT OVERWRITE $view SELECT max(id), p FROM $view GROUP BY p
      WITH kept AS (SELECT * FROM $view) INSERT OVERWRITE $view SELECT * FROM kept
      INSERT OVERWRITE DIRECTORY 'file:$path' USING $format SELECT * FROM $view
      INSERT OVERWRITE DIRECTORY 'file:$path' USING parquet SELECT * FROM $view
      """
          .lines()
          .forEach(statement -> assertRefused(format, _ -> format.sql(statement)));
    }
  }

  @Test
  void insertIntoAndSaveAsTableAreRefused() {
    for (Format format : both()) {
      createTable(format);
      String table = format.expand("$table");
      assertRefused(format, f -> f.load().write().mode("overwrite").insertInto(f.expand("$view")));
      assertRefused(format, f -> f.load().write().mode("overwrite").insertInto(table));
      assertRefused(
          format,
          f -> spark.table(table).write().format(f.name()).mode("overwrite").saveAsTable(table));
    }
  }

  /// Spark does not check these. With Parquet it deletes the files, and then fails to read them.
  @Test
  void anOverwriteThatWouldDeleteItsOwnInputIsRefused() {
    createTable(eddy);
    List<Consumer<Format>> overwrites =
        List.of(
            f -> overwrite(f.load(), f),
            f -> overwrite(f.load(), new Format("parquet", f.path() + "/")),
            f -> overwrite(f.reader().option("ignoreMissingFiles", true).load(f.path()), f),
            f -> overwrite(f.at("/p=1").load(), f),
            f -> overwrite(f.at("/*").load(), f),
            f -> overwrite(f.load().select("id"), f.at("/p=1")),
            f -> overwrite(f.sql("SELECT * FROM $table"), f),
            f -> overwrite(f.sql("SELECT id, _metadata.file_name FROM eddy.`$path`"), f),
            f ->
                f.load()
                    .write()
                    .format("eddy")
                    .mode("overwrite")
                    .option("path", f.path())
                    .saveAsTable(f.expand("$table_new")),
            f -> f.sql("INSERT OVERWRITE DIRECTORY '$path' USING eddy SELECT * FROM $view"),
            f -> f.sql("INSERT OVERWRITE $view SELECT (SELECT max(id) FROM $view), 1"),
            f -> f.sql("INSERT OVERWRITE $view PARTITION (p = 1) SELECT * FROM eddy.`$path/p=1`"));
    for (boolean adaptive : List.of(false, true)) {
      with(
          "spark.sql.adaptive.enabled",
          adaptive,
          () -> overwrites.forEach(overwrite -> assertRefused(eddy, overwrite)));
    }
  }

  @Test
  void soIsOneFromACacheThatIsStillEmpty() {
    Dataset<Row> rows = eddy.load().where("id >= 0").cache();
    assertThatThrownBy(() -> overwrite(rows, eddy)).hasMessageContaining("UNSUPPORTED_OVERWRITE");
    rows.unpersist();
    assertThat(rows(eddy.load())).isEqualTo(ROWS);
  }

  @Test
  void soIsReplacingAManagedTableFromItsOwnFolder() {
    String table = eddy.expand("$table");
    eddy.load().write().format("eddy").saveAsTable(table);
    assertRefused(
        new Format("eddy", path("warehouse/" + table)),
        f -> f.at("/*").load().write().mode("overwrite").saveAsTable(table));
    eddy.load().where("p = 0").write().format("eddy").mode("overwrite").saveAsTable(table);
    assertThat(spark.table(table).count()).isEqualTo(2);
  }

  @Test
  void rowsThatAreCachedOrShuffledMayReplaceTheirFiles() {
    for (Format format : both()) {
      with(
          "spark.sql.adaptive.enabled",
          true,
          () -> overwrite(format.load().where("id > 0").repartition(1), format));
      Dataset<Row> cached = format.load().where("id < 3").cache();
      assertThat(cached.count()).isEqualTo(2);
      overwrite(cached, format);
      cached.unpersist();
    }
    assertThat(same(Format::load)).containsExactly("[1, 1]", "[2, 0]");
  }

  @Test
  void oneFolderMayBeReplacedFromAnother() {
    both().forEach(f -> overwrite(f.load().where("p = 0").select("id"), f.at("/p=1")));
    assertThat(same(Format::load)).containsExactly("[0, 0]", "[0, 1]", "[2, 0]", "[2, 1]");
  }

  @Test
  void aDynamicOverwriteReadsBeforeItReplaces() {
    with(
        "spark.sql.sources.partitionOverwriteMode",
        "dynamic",
        () ->
            both()
                .forEach(
                    f -> f.sql("INSERT OVERWRITE $view SELECT id * 10, p FROM $view WHERE p = 1")));
    assertThat(same(f -> f.sql("SELECT * FROM $view")))
        .containsExactly("[0, 0]", "[10, 1]", "[2, 0]", "[30, 1]");
  }

  @Test
  void viewsAndCachesSeeWhatIsInserted() {
    for (Format format : both()) {
      format.sql("CACHE TABLE $view");
      format.sql("INSERT INTO $view SELECT id + 4, p FROM $view");
    }
    assertThat(same(f -> f.sql("SELECT count(*), max(id) FROM $view"))).containsExactly("[8, 7]");
    for (Format format : both()) {
      format.sql("UNCACHE TABLE $view");
      format.append("SELECT 9L AS id, 2 AS p", "p").sql("REFRESH TABLE $view");
    }
    assertThat(same(f -> f.sql("SELECT * FROM $view"))).hasSize(9);
  }
}
