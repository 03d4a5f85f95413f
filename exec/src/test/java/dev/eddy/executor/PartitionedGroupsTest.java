package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.executor.Numbers.Column;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.testkit.GarbageMeter;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// So many groups are partitioned for speed, with nowhere to spill.
class PartitionedGroupsTest {
  private static final int KEYS = 150_000;
  private static final int REPEATS = 12;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private static MemorySegment file;

  @BeforeAll
  static void write() {
    try (Eddy eddy = Eddy.create()) {
      file =
          MemorySegment.ofArray(
              Numbers.bytes(
                  eddy,
                  KEYS * REPEATS,
                  new Column("key", row -> row % KEYS * ODD),
                  new Column("n", row -> row)));
    }
  }

  private static Cursor groups(Table table) {
    return table.select("key", "first(n)", "last(n)", "count(*)").groupBy("key").prepare().cursor();
  }

  /// The rows alone would take 43 MB.
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag("slow")
  void memoryGrowsWithTheGroupsAndNotWithTheRows(int threads) {
    try (Eddy eddy =
        Internals.limitOperators(Eddy.builder(), 16 << 20).parallelism(threads).build()) {
      Cursor cursor = groups(eddy.open(file)).execute();
      long most = 0;
      long next = 0;
      for (Poll poll; (poll = cursor.poll()) != Poll.DONE; ) {
        most = Math.max(most, Internals.pool(eddy).usedBytes(Purpose.OPERATORS));
        for (int row = 0; poll == Poll.BATCH && row < cursor.batch().rowCount(); row++, next++) {
          Batch batch = cursor.batch();
          assertEquals(next * ODD, batch.longs(0).get(row));
          assertEquals(next, batch.longs(1).get(row));
          assertEquals(next + KEYS * (REPEATS - 1), batch.longs(2).get(row));
          assertEquals(REPEATS, batch.longs(3).get(row));
        }
      }
      assertThat(next).isEqualTo(KEYS);
      assertThat(most).isLessThan(32 << 20);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void distinctValuesAreCountedOnce(int threads) {
    try (Eddy eddy = Eddy.builder().parallelism(threads).build()) {
      Table table = eddy.open(file);
      assertThat(Numbers.rows(table.select("count(DISTINCT key)", "count(*)")))
          .containsExactly(KEYS + " " + KEYS * REPEATS);
      assertThat(Numbers.rows(table.select("n % 3", "count(DISTINCT key)").groupBy("1")))
          .containsExactly("0 " + KEYS / 3, "1 " + KEYS / 3, "2 " + KEYS / 3);
    }
  }

  @Test
  void aWarmExecutionMakesNoGarbage() {
    try (Eddy eddy = Eddy.builder().splitRows(1000).parallelism(2).build()) {
      Cursor cursor = eddy.open(file).select("key").groupBy("key").prepare().cursor();
      GarbageMeter.EDDY_THREADS.assertNoGarbage(
          "partitioning", GarbageMeter.Run.SHORT, () -> Numbers.drain(cursor.execute(0, 20_000)));
    }
  }
}
