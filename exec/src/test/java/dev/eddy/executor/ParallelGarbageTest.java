package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// A warm execution on several threads allocates nothing on any of them.
@Tag("slow")
class ParallelGarbageTest {
  @Test
  void scansAggregatesAndSorts() throws IOException, InterruptedException {
    Jvm probe =
        Jvm.running(Probe.class, Trades.file()).with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    assertThat(probe.output().lines()).containsExactly("5 measured");
  }

  /// Measures each query in a JVM that does nothing else.
  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      try (Eddy eddy = Eddy.builder().cacheLimit(0).splitRows(4096).parallelism(3).build()) {
        Table table = eddy.open(Path.of(arguments[0]));
        List<Select> selects =
            List.of(
                table.select("id", "upper(symbol)", "note").where("size < 99"),
                table.select("sum(size)", "last(note)", "count(DISTINCT marker)").groupBy("symbol"),
                table.select("avg(price)").groupBy("noise"),
                table.select("note").orderBy("id DESC").limit(10),
                table.select("id").where("size < 99").orderBy("price"));
        for (Select select : selects) {
          Cursor cursor = select.prepare().cursor();
          GarbageMeter.ALL_THREADS.assertNoGarbage(
              "query " + selects.indexOf(select),
              select == selects.getFirst() ? Run.MEDIUM : Run.SHORT,
              () -> {
                cursor.execute(90_000, 170_000);
                while (cursor.next()) {
                  // Only the work matters.
                }
              });
        }
        System.out.println(selects.size() + " measured");
      }
    }
  }
}
