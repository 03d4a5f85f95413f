package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/// Tests with a Spark in their own JVM.
@Tag("slow")
abstract class LocalSpark {
  @TempDir static Path folder;
  static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        Sessions.on("local[2]", folder)
            .config("spark.hadoop.fs.remote.impl", RemoteFileSystem.class.getName())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
    assertThat(Storage.engine().memoryUsed()).as("off-heap bytes left in use").isZero();
  }

  static DataFrameReader reader() {
    return spark.read().format("eddy");
  }

  static String path(String name) {
    return folder.resolve(name).toString();
  }

  static String save(Dataset<Row> rows, String name, String... partitionColumns) {
    rows.write().format("eddy").partitionBy(partitionColumns).mode("append").save(path(name));
    return path(name);
  }
}
