package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Two executor JVMs on loopback.
@Tag("slow")
class ClusterTest {
  private static final long ROWS = 400_000;

  @Test
  @Timeout(600)
  void aJobOutlivesAnExecutorThatDiesWhileItReadsAndWrites(@TempDir Path folder) throws Exception {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    String source = folder.resolve("source").toString();
    String copy = folder.resolve("copy").toString();
    Path marks = Files.createDirectory(folder.resolve("marks"));
    SparkSession spark =
        Sessions.on("local-cluster[2,1,1024]", folder)
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "300s")
            .getOrCreate();
    try {
      spark
          .range(0, ROWS, 1, 4)
          .selectExpr("id", "xxhash64(id) AS noise")
          .write()
          .format("eddy")
          .save(source);
      spark
          .read()
          .format("eddy")
          .load(source)
          .filter(dieOnce(marks.toString()))
          .write()
          .format("eddy")
          .save(copy);

      long victim = Long.parseLong(Files.readString(marks.resolve("victim")));
      assertThat(ProcessHandle.of(victim).filter(ProcessHandle::isAlive)).isEmpty();
      assertThat(victim).isNotEqualTo(ProcessHandle.current().pid());
      Dataset<Row> copied = spark.read().format("eddy").load(copy);
      Row totals =
          copied
              .selectExpr("count(*)", "count(DISTINCT id)", "count_if(noise = xxhash64(id))")
              .first();
      assertThat(List.of(totals.get(0), totals.get(1), totals.get(2))).containsOnly(ROWS);
      assertThat(Path.of(copy, "_temporary")).doesNotExist();
    } finally {
      spark.stop();
    }
  }

  /// Halts the first executor that gets to a row in the middle of a file.
  private static FilterFunction<Row> dieOnce(String marks) {
    return row -> {
      if (row.getLong(0) == ROWS * 3 / 8) {
        try {
          Path mark = Files.createFile(Path.of(marks, "victim"));
          Files.writeString(mark, String.valueOf(ProcessHandle.current().pid()));
          Runtime.getRuntime().halt(1);
        } catch (FileAlreadyExistsException e) {
          // This is the task's second attempt.
        }
      }
      return true;
    };
  }
}
