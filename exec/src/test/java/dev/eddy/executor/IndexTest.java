package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class IndexTest {
  private final Eddy eddy = Eddy.builder().simd(false).batchRows(500).build();
  private final Table ticks = Ticks.open(eddy, 1);

  @AfterEach
  void close() {
    eddy.close();
  }

  private static void addKey(Cursor cursor, String column, long row) {
    byte[] utf8 = Ticks.name(row).getBytes(StandardCharsets.UTF_8);
    switch (column + row % 2) {
      case "name0" -> cursor.addKey(Ticks.name(row));
      case "name1" -> cursor.addKey(MemorySegment.ofArray(utf8), 0, utf8.length);
      case "uuid0" -> cursor.addKey(Ticks.id(row), row);
      case "uuid1" -> cursor.addKey(new UUID(Ticks.id(row), row).toString());
      default -> cursor.addKey(Ticks.id(row));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "name", "uuid"})
  void keysAreAnsweredInOrderWithMissesMarked(String column) {
    Cursor cursor =
        ticks.index(column).select().where("symbol <> 'SYM3'").lookup(column).prepare().cursor();
    assertThat(cursor.execute().next()).isFalse();
    Random random = new Random(1);
    for (int count : new int[] {1, 1700, 40}) {
      List<Long> expected = new ArrayList<>();
      cursor.clearKeys();
      for (int i = 0; i < count; i++) {
        long row = i % 7 == 0 ? i % 3 * 999 : random.nextInt(Ticks.ROWS + 9000);
        addKey(cursor, column, row);
        boolean found = row < Ticks.ROWS && Ticks.hasKey(row) && !Ticks.symbol(row).equals("SYM3");
        expected.add(found ? row : -1);
      }
      assertThat(Ticks.checkedRows(cursor.execute())).isEqualTo(expected);
    }
  }

  @Test
  void aDuplicateIsRefusedByNameAndLeavesNothing() {
    try (Eddy uncached = Eddy.builder().simd(false).cacheLimit(0).build()) {
      Table table = Ticks.open(uncached, 1);
      long before = uncached.memoryUsed();
      assertThatThrownBy(() -> table.index("version"))
          .isInstanceOf(BadQueryException.class)
          .hasMessageContaining("cannot index version: rows 0 and 1 both have the key 1.");
      assertThat(uncached.memoryUsed()).isLessThan(before + 4096);
      assertThatThrownBy(() -> table.index("symbol")).hasMessageContaining("the key 'SYM0'");
    }
  }

  @Test
  void anIndexThatDoesNotFitFailsAlone() {
    try (Eddy small = Eddy.builder().simd(false).memoryLimit(2 << 20).build()) {
      Table table = Ticks.open(small, 1);
      assertThatThrownBy(() -> table.index("name"))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContainingAll("cannot index name", "limit of 2097152");
      assertThat(Trades.rowsOf(table.select("id").prepare().cursor().execute()))
          .hasSize(Ticks.ROWS);
    }
  }

  @Test
  void misuseIsNamed() {
    assertThatThrownBy(() -> ticks.select().lookup("id").prepare())
        .hasMessageContaining("has no index on id");
    assertThatThrownBy(() -> eddy.open(Trades.file()).index("price"))
        .hasMessageContaining("a key is an integer, text");
    assertThatThrownBy(() -> ticks.index("id", "id")).hasMessageContaining("names id twice");
    assertThatThrownBy(() -> ticks.index("id + 1")).hasMessageContaining("the name of a column");
    assertThatThrownBy(() -> ticks.select().prepare().cursor().addKey(1))
        .hasMessageContaining("only a query with lookup");
    ticks.index("id").index("id");
    assertThatThrownBy(() -> ticks.select().reverse().lookup("id").prepare())
        .hasMessageContaining("cannot be reversed");
    Cursor cursor = ticks.select().lookup("id").prepare().cursor();
    assertThatThrownBy(() -> cursor.addKey("u-1")).hasMessage("a key of id (i64) cannot be text");
    assertThatThrownBy(() -> cursor.execute(0, 1)).hasMessageContaining("runs on its keys");
  }

  @Test
  void deletedRowsAreMissesAndMayShareAKey() {
    Table fewer = ticks.index("id").withoutRows(RoaringBitmap.bitmapOf(5));
    ticks.close();
    Cursor cursor = fewer.select().lookup("id").prepare().cursor();
    assertThat(Ticks.checkedRows(cursor.addKey(Ticks.id(5)).addKey(Ticks.id(6)).execute()))
        .containsExactly(-1L, 6L);
    Table last = fewer.withoutRows(RoaringBitmap.bitmapOfRange(0, Ticks.ROWS - 1)).index("version");
    assertThat(
            Ticks.checkedRows(
                last.select().lookup("version").prepare().cursor().addKey(1).execute()))
        .containsExactly(Ticks.ROWS - 1L);
  }
}
