package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

final class Sessions {
  private Sessions() {}

  static SparkSession.Builder on(String master, Path folder) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.adaptive.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.datetime.java8API.enabled", true)
        .config("spark.sql.maxMetadataStringLength", 10_000)
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
  }

  /// Rows of every type that can be written, with nulls and awkward values.
  static Dataset<Row> sample(SparkSession spark, int rows) {
    return spark.sql(
        """
        SELECT id,
          if(id %% 7 = 0, NULL, id %% 3 = 0) AS flag,
          if(id %% 7 = 1, NULL, tinyint(id %% 256 - 128)) AS tiny,
          smallint(id %% 1000) AS small,
          if(id %% 7 = 2, NULL, hash(id)) AS num,
          xxhash64(id) AS big,
          if(id %% 7 = 3, NULL, float(array('NaN', '-0.0', '0.0', '0.1', '-inf')[id %% 5])) AS single,
          double(array('NaN', '-0.0', '0.0', '0.1', 'inf', NULL)[id %% 6]) AS odd,
          double(id %% 64) / 4 AS quarter,
          if(id %% 7 = 4, NULL, cast(id %% 9973 / 100 AS decimal(4,2))) AS money,
          cast(xxhash64(id) AS decimal(30,4)) AS wide,
          array('', 'a', 'A', '50%%', 'a_b', 'a\\\\b', 'über', '🌊 wave', 'two\\nlines', NULL)[id %% 10] AS word,
          if(id %% 7 = 5, NULL, unhex(hex(id * 977))) AS bytes,
          date_add(DATE '1582-10-01', int(id %% 20 + id %% 3 * 80000)) AS day,
          timestamp_micros(id * 1000001 - 5000000) AS instant,
          cast(timestamp_micros(id * 999) AS timestamp_ntz) AS wall,
          if(id %% 5 = 0, NULL, named_struct('x', nullif(id %% 4, 1), 'tags', array(string(id), NULL))) AS point,
          if(id %% 6 = 0, NULL, slice(array(id, NULL, 3), 1, int(id %% 4))) AS list,
          int(id %% 3) AS part
        FROM range(0, %d, 1, 1)
        """
            .formatted(rows));
  }

  static List<String> text(Dataset<Row> rows) {
    return rows.toJSON().collectAsList().stream().sorted().toList();
  }

  static void assertSame(Dataset<Row> actual, Dataset<Row> expected) {
    List<String> found = text(actual);
    List<String> wanted = text(expected);
    for (int i = 0; i < Math.min(found.size(), wanted.size()); i++) {
      assertThat(found.get(i)).as(() -> plan(actual)).isEqualTo(wanted.get(i));
    }
    assertThat(found.size()).as(() -> plan(actual)).isEqualTo(wanted.size());
  }

  static String plan(Dataset<Row> rows) {
    return rows.queryExecution().executedPlan().toString();
  }
}
