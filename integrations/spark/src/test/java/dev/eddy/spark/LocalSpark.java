package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/// Tests with a Spark in their own JVM.
@Tag("slow")
abstract class LocalSpark {
  @TempDir static Path folder;
  static SparkSession spark;

  @BeforeAll
  static void start() {
    spark =
        Sessions.on("local[16]", folder)
            .config("spark.default.parallelism", 2)
            .config("spark.hadoop.fs.remote.impl", RemoteFileSystem.class.getName())
            .getOrCreate();
  }

  @AfterAll
  static void stop() throws IOException {
    spark.stop();
    assertNoFileIsOpen();
  }

  private static void assertNoFileIsOpen() throws IOException {
    Path descriptors = Path.of("/proc/self/fd");
    if (Files.isDirectory(descriptors)) {
      try (Stream<Path> all = Files.list(descriptors)) {
        assertThat(all.map(LocalSpark::target)).noneMatch(name -> name.contains(".vortex"));
      }
    }
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException e) {
      return "closed since it was listed";
    }
  }

  /// Runs `body` with one of the session's settings changed.
  static void with(String key, Object value, Runnable body) {
    Option<String> before = spark.conf().getOption(key);
    spark.conf().set(key, value.toString());
    try {
      body.run();
    } finally {
      if (before.isDefined()) {
        spark.conf().set(key, before.get());
      } else {
        spark.conf().unset(key);
      }
    }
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
