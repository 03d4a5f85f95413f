package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.Garbage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/// A warm execution on several threads allocates nothing on any of them.
class ParallelGarbageTest {
  /// Strands grow to fit the morsels that they happen to get, and the JIT allocates now and then.
  private static final int CHANCES = 40;

  private static final int EXECUTIONS = 3;

  @Test
  void scansAggregatesAndSorts() throws IOException, InterruptedException {
    Process probe =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName(),
                Trades.file().toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(probe.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
        .containsExactly("0", "0", "0", "0", "0");
    assertThat(probe.waitFor()).isZero();
  }

  /// Prints the heap bytes of each query's executions, in a JVM that does nothing else.
  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      try (Eddy eddy = Eddy.builder().cacheLimit(0).splitRows(4096).parallelism(3).build()) {
        Table table = eddy.open(Path.of(arguments[0]));
        for (Select select :
            List.of(
                table.select("id", "upper(symbol)", "note").where("size < 99"),
                table.select("sum(size)", "last(note)", "count(DISTINCT marker)").groupBy("symbol"),
                table.select("avg(price)").groupBy("noise"),
                table.select("note").orderBy("id DESC").limit(10),
                table.select("id").where("size < 99").orderBy("price"))) {
          System.out.println(leastBytes(select.prepare().cursor()));
        }
      }
    }

    private static long leastBytes(Cursor cursor) {
      return Garbage.ON_ALL_THREADS.least(
          CHANCES,
          () -> {
            for (int i = 0; i < EXECUTIONS; i++) {
              cursor.execute(90_000, 170_000);
              while (cursor.next()) {
                // Only the work matters.
              }
            }
          });
    }
  }
}
