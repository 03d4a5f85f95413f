package dev.eddy.spark;

import static dev.eddy.spark.QueryParityTest.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/// Sixteen tasks of ninety columns, under default settings. Together they need over a gibibyte.
class ManyTasksTest extends BesideParquet {
  private static final int TASKS = 16;
  private static final int COLUMNS = 90;

  /// Makes the tasks hold their buffers at the same time.
  private static volatile CyclicBarrier allTasks;

  private static Dataset<Row> table(int tasks, int taskRows, String column) {
    return spark.sql(
        "SELECT id, %s FROM range(0, %d, 1, %d)"
            .formatted(
                repeat(COLUMNS, ", ", i -> column.replace("#", "" + i) + " AS c" + i),
                tasks * taskRows,
                tasks));
  }

  private static boolean meet() throws Exception {
    return allTasks.await(2, TimeUnit.MINUTES) >= 0;
  }

  private static Dataset<Row> where(Dataset<Row> rows, UDF1<Long, Boolean> test) {
    allTasks = new CyclicBarrier(TASKS);
    return rows.where(functions.udf(test, DataTypes.BooleanType).apply(rows.col("id")));
  }

  @Test
  void theyWrite() {
    Dataset<Row> rows = table(TASKS, 1000, "binary(repeat('x', 1000))");
    eddy.append(where(rows, id -> id % 1000 < 999 || meet()));
    assertThat(rows(eddy.load().selectExpr("count(*)", "sum(length(c0) + length(c89))")))
        .containsExactly("[16000, 32000000]");
  }

  @Test
  void theyRead() throws IOException {
    Dataset<Row> rows = table(1, 1 << 17, "xxhash64(id, #)");
    Path file = eddy.append(rows).files().getFirst();
    for (int task = 1; task < TASKS; task++) {
      Files.createLink(file.resolveSibling("part-" + task + ".vortex"), file);
    }
    String last = rows(rows.where("id = 131071")).getFirst();
    Dataset<Row> table = eddy.reader().option("ignoreCorruptFiles", true).load(eddy.path());
    assertThat(rows(where(table, id -> id == 131071 && meet()))).hasSize(TASKS).containsOnly(last);
  }
}
