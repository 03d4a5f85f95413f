package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.sources.ScriptedSource;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// Sets of rows: chosen, deleted and collected.
class BitmapTest {
  private final Eddy eddy = Eddy.builder().simd(false).build();
  private final Table trades = eddy.open(Trades.file());

  @AfterEach
  void close() {
    eddy.close();
  }

  /// Sparse, dense and solid stretches, some past the end, so that every kind of container occurs.
  static RoaringBitmap random(long seed) {
    Random random = new Random(seed);
    RoaringBitmap rows = new RoaringBitmap();
    for (int stretch = random.nextInt(1, 8); stretch > 0; stretch--) {
      int from = random.nextInt(Trades.ROWS);
      int to = from + random.nextInt(1, 100_000);
      double density = new double[] {1, 0.5, 0.001}[random.nextInt(3)];
      IntStream.range(from, to).filter(_ -> random.nextDouble() < density).forEach(rows::add);
    }
    if (seed % 2 == 0) {
      rows.add(-1);
      rows.runOptimize();
    }
    return rows;
  }

  static ImmutableRoaringBitmap offHeap(RoaringBitmap rows) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(rows.serializedSizeInBytes());
    rows.serialize(bytes);
    return new ImmutableRoaringBitmap(bytes.flip());
  }

  private static Roaring64Bitmap wide(RoaringBitmap rows) {
    Roaring64Bitmap wide = Roaring64Bitmap.bitmapOf(1L << 40, -1);
    rows.forEach((int row) -> wide.addLong(Integer.toUnsignedLong(row)));
    return wide;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void everyKindOfBitmapChoosesTheSameRows(long seed) {
    RoaringBitmap chosen = random(seed);
    RoaringBitmap deleted = random(seed + 101);
    Select select = trades.withoutRows(offHeap(deleted)).select("id").where("size < 99");
    List<Long> expected =
        Trades.rowsWhere(row ->
            chosen.contains((int) row) && !deleted.contains((int) row) && Trades.size(row) < 99);
    Cursor cursor = select.prepare().cursor();
    assertThat(Trades.rowsOf(cursor.setRows(chosen).execute())).isEqualTo(expected);
    assertThat(Trades.rowsOf(cursor.setRows(offHeap(chosen)).execute())).isEqualTo(expected);
    assertThat(Trades.rowsOf(cursor.setRows(chosen.toMutableRoaringBitmap()).execute()))
        .isEqualTo(expected);
    assertThat(Trades.rowsOf(cursor.setRows(wide(chosen)).execute())).isEqualTo(expected);
    assertThat(Trades.rowsOf(select.reverse().prepare().cursor().setRows(chosen).execute()))
        .isEqualTo(expected.reversed());

    RoaringBitmap matches = new RoaringBitmap();
    Roaring64NavigableMap wideMatches = new Roaring64NavigableMap();
    assertThat(cursor.collect(matches))
        .isEqualTo(expected.size())
        .isEqualTo(cursor.collect(wideMatches));
    assertThat(matches.stream().asLongStream().boxed().toList()).isEqualTo(expected);
    assertThat(wideMatches.stream().boxed().toList()).isEqualTo(expected);
    assertThat(cursor.clearRows().collect(new RoaringBitmap()))
        .isEqualTo(
            Trades.rowsWhere(row -> !deleted.contains((int) row) && Trades.size(row) < 99).size());
  }

  @Test
  void onlyTheSegmentsOfChosenRowsAreRead() {
    ScriptedSource source = new ScriptedSource(Trades.bytes());
    Table table = eddy.open(source);
    Cursor cursor = table.select("noise").prepare().cursor();
    source.forgetReads();
    assertThat(
            Trades.rowsOf(
                cursor.setRows(RoaringBitmap.bitmapOf(7, 3 * Trades.CHUNK_ROWS)).execute()))
        .hasSize(2);
    assertThat(source.readsOf(Trades.segments(table, "noise"))).containsExactly(1L, 0L, 0L, 1L, 0L);
    assertThat(cursor.setRows(new RoaringBitmap()).execute().next()).isFalse();
  }

  @Test
  void statisticsNeverCountADeletedRow() {
    RoaringBitmap first = RoaringBitmap.bitmapOf(0, 1, 70_000, Trades.ROWS - 1);
    RoaringBitmap second = random(2);
    Table table = trades.withoutRows(first).withoutRows(wide(second));
    LongSummaryStatistics left =
        LongStream.range(0, Trades.ROWS)
            .filter(row -> !first.contains((int) row) && !second.contains((int) row))
            .summaryStatistics();
    Cursor cursor = table.select("count(*)", "min(id)", "max(id)", "sum(id)").prepare().cursor();
    assertThat(cursor.execute().next()).isTrue();
    assertThat(IntStream.range(0, 4).mapToObj(i -> cursor.batch().longs(i).get(0)))
        .containsExactly(left.getCount(), left.getMin(), left.getMax(), left.getSum());
    assertThat(
            Trades.rowsOf(
                table.select("id").orderBy("id DESC").limit(1).prepare().cursor().execute()))
        .containsExactly(left.getMax());
    assertThat(Trades.rowsOf(table.select("id").prepare().cursor().take(new long[] {2, 1, 2}, 3)))
        .containsExactly(2L, -1L, 2L);
    assertThat(Trades.rowsOf(trades.select("id").prepare().cursor().execute(0, 2))).hasSize(2);
  }

  @Test
  void collectingStopsAtTheLimit() {
    try (Eddy small = Eddy.builder().simd(false).splitRows(3).build()) {
      RoaringBitmap rows = new RoaringBitmap();
      small.open(Trades.file()).select().limit(70).prepare().cursor().collect(rows);
      assertThat((Object) rows).isEqualTo(RoaringBitmap.bitmapOfRange(0, 70));
    }
  }
}
