package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Pruning over thousands of small zones, with nulls, NaNs and strays among sorted values.
class ZoneSearchTest {
  private static final int ZONE_ROWS = 8;
  private static final int ROWS = 5000 * ZONE_ROWS + 3;
  private static final int STRAY = 31_337;
  private static final int NOT_A_NUMBER = 20_001;

  private final Eddy eddy = Eddy.builder().simd(false).splitRows(64).build();
  private final Table table = eddy.open(MemorySegment.ofArray(file()));

  @AfterEach
  void close() {
    eddy.close();
  }

  private static boolean isNull(int row) {
    return row >= 1000 && row < 1400;
  }

  private static long key(int row) {
    return row == STRAY ? 14 : 2L * row;
  }

  private byte[] file() {
    Schema schema =
        Schema.builder()
            .add("key", DataType.i64().nullable())
            .add("high", DataType.u64())
            .add("real", DataType.f64())
            .add("text", DataType.utf8())
            .build();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TableWriter writer =
        eddy.write(Channels.newChannel(bytes), schema).blockRows(ZONE_ROWS).open()) {
      for (int row = 0; row < ROWS; row++) {
        (isNull(row) ? writer.setNull(0) : writer.setLong(0, key(row)))
            .setLong(1, Long.MAX_VALUE - 100 + row)
            .setDouble(2, row == NOT_A_NUMBER ? Double.NaN : row - 500)
            .setString(3, "key-%09d".formatted(key(row)))
            .endRow();
      }
      writer.commit();
    }
    return bytes.toByteArray();
  }

  private void check(String where, IntPredicate expected, int zonesRead) {
    try (Cursor cursor = table.select("key").where(where).prepare().cursor()) {
      assertThat(Trades.rowsOf(cursor.execute()))
          .as(where)
          .isEqualTo(IntStream.range(0, ROWS).filter(expected).mapToObj(Long::valueOf).toList());
      assertThat(cursor.stats().zonesPruned())
          .as(where)
          .isEqualTo(Math.ceilDiv(ROWS, ZONE_ROWS) - zonesRead);
      Cursor back = table.select("key").where(where).reverse().prepare().cursor();
      assertThat(Trades.rowsOf(back.execute()).reversed())
          .as(where)
          .isEqualTo(Trades.rowsOf(cursor.execute()));
      assertThat(back.stats().zonesPruned()).as(where).isEqualTo(cursor.stats().zonesPruned());
      assertThat(Internals.context(back).counters().zoneSteps)
          .as(where)
          .isLessThan(Internals.context(cursor).counters().zoneSteps * 2 + 200);
    }
  }

  @Test
  void groupsOfZonesHideNoRow() {
    check("key = 14", row -> row == 7 || row == STRAY, 2);
    check("text = 'key-000000014'", row -> row == 7 || row == STRAY, 2);
    check("key >= 80000", row -> row >= 40_000, 1);
    check("key IS NULL", ZoneSearchTest::isNull, 50);
    check("real > 1e9", row -> row == NOT_A_NUMBER, 1);
    check("high = 9223372036854775809", row -> row == 102, 1);
    check("key > 79990 OR real < -498", row -> row < 2 || row > 39_995, 4);
  }

  @Test
  void aSearchTakesFarFewerStepsThanThereAreZones() {
    Cursor cursor = table.select("key").where("key = 79000").prepare().cursor();
    Trades.rowsOf(cursor.execute());

    assertThat(Trades.rowsOf(cursor.execute())).containsExactly(39_500L);
    assertThat(Internals.context(cursor).counters().zoneSteps).isBetween(10L, 200L);
  }
}
