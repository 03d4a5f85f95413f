package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.EngineStats;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.RetainedBatch;
import dev.eddy.data.Schema;
import dev.eddy.testkit.GarbageMeter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryStatsTest {
  private static final int ROWS = 100_000;
  private static final Schema SCHEMA =
      Schema.builder().add("id", DataType.i64()).add("tag", DataType.utf8()).build();

  @Test
  void eachKindOfWorkIsCountedUnderItsOwnPurposeAndName(@TempDir Path folder) {
    try (Eddy eddy = Eddy.create()) {
      EngineStats stats = eddy.stats();
      Path file = folder.resolve("t.vortex");
      try (TableWriter writer = eddy.write(file, SCHEMA).open()) {
        for (long row = 0; row < ROWS; row++) {
          writer.setLong(0, row).setString(1, "tag " + row * 7 % 13).endRow();
        }
        assertThat(stats.writerBytes()).isPositive().isEqualTo(eddy.memoryUsed());
        writer.commit();
      }
      assertThat(stats.writerBytes()).isZero();

      try (Table table = eddy.open(file).index("id");
          Cursor sort = table.select().where("id >= 5").orderBy("tag").prepare().cursor()) {
        assertThat(stats.tableBytes()).isGreaterThan(8L * ROWS);
        assertThat(stats.operatorBytes()).isZero();
        assertThat(sort.execute().next()).isTrue();
        assertThat(stats.operatorBytes()).isGreaterThan(8L * ROWS);
        assertThat(stats.cursorBytes()).isPositive();
        assertThat(stats.segmentBytes()).isPositive();
        assertThat(stats.dictionaryBytes()).isPositive();
        try (RetainedBatch batch = sort.batch().retain()) {
          assertThat(stats.retainedBytes()).isGreaterThan(8L * batch.rowCount());
          assertThat(total(stats)).isEqualTo(eddy.memoryUsed());
        }
        assertThat(stats.largestHolders(2))
            .anyMatch(holder -> holder.name().contains("index on id"))
            .anyMatch(holder -> holder.name().contains("ORDER BY"))
            .hasSize(2);
        GarbageMeter.THIS_THREAD.assertNoGarbage(
            "bytes by purpose", GarbageMeter.Run.SHORT, () -> total(stats));
      }
      assertThat(stats.largestHolders(10)).isEmpty();
      assertThatIllegalArgumentException().isThrownBy(() -> stats.largestHolders(-1));
    }
  }

  private static long total(EngineStats stats) {
    return stats.segmentBytes()
        + stats.dictionaryBytes()
        + stats.tableBytes()
        + stats.cursorBytes()
        + stats.operatorBytes()
        + stats.writerBytes()
        + stats.retainedBytes();
  }
}
