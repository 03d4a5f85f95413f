package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.exec.context.Counters;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.Segment;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.Zoned;
import dev.eddy.testkit.sources.ScriptedSource;
import dev.eddy.testkit.tables.NormalForm;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What the executor promises not to do, shown on counters and on the reads that a source sees.
class ExecutorClaimsTest {
  private final ScriptedSource source = new ScriptedSource(Trades.bytes());
  private Eddy eddy;
  private Table table;

  private void open(Eddy.Builder settings) {
    eddy = settings.simd(false).build();
    table = eddy.open(source);
    source.forgetReads();
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  private Cursor cursor(String column, String where) {
    return table.select(column).where(where).prepare().cursor();
  }

  private List<Long> readsOfNoise() {
    return source.readsOf(Trades.segments(table, "noise"));
  }

  private static Counters counters(Cursor cursor) {
    return Internals.context(cursor).counters();
  }

  @Test
  void prunedZonesAreNotRead() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor = cursor("noise", "noise <> 0 AND id BETWEEN 140000 AND 140009").execute();

    assertThat(Trades.rowsOf(cursor))
        .isEqualTo(Trades.rowsWhere(row -> row >= 140_000 && row <= 140_009));
    assertThat(readsOfNoise()).containsExactly(0L, 1L, 0L, 0L, 0L);
    assertThat(cursor.stats().zonesPruned()).isEqualTo(Math.ceilDiv(Trades.ROWS, 8192) - 1);
    assertThat(cursor.stats().rowsPruned()).isEqualTo(Trades.ROWS - 8192);
  }

  @Test
  void aTestOfTheRowIndexPrunesToTheRow() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor =
        table
            .select("row_index() - id AS gap", "noise")
            .where("row_index() BETWEEN 131071 AND 131072 OR row_index() IN (5, 7)")
            .prepare()
            .cursor();

    assertThat(NormalForm.rows(cursor.execute()))
        .isEqualTo(
            LongStream.of(5, 7, 131_071, 131_072)
                .mapToObj(row -> "{\"gap\":0,\"noise\":" + Trades.noise(row) + "}")
                .toList());
    assertThat(readsOfNoise()).containsExactly(1L, 1L, 0L, 0L, 0L);
  }

  @Test
  void aConjunctThatTheZonesProveIsNotRun() {
    open(Eddy.builder().cacheLimit(0));

    assertThat(
            Trades.rowsOf(
                cursor("id", "noise IS NOT NULL AND noise > -9223372036854775808").execute()))
        .hasSize(Trades.ROWS);
    assertThat(readsOfNoise()).containsOnly(0L);
  }

  @Test
  void aLaterConjunctReadsNoSegmentThatEarlierOnesEmptied() {
    open(Eddy.builder().cacheLimit(0));
    // One that can fail keeps its place, whatever the timings say.
    Cursor cursor = cursor("id", "marker = 500 AND noise + 1 > 1").execute();

    assertThat(Trades.rowsOf(cursor))
        .isEqualTo(Trades.rowsWhere(row -> Trades.marker(row) == 500 && Trades.noise(row) > 0));
    assertThat(cursor.stats().zonesPruned()).isZero();
    assertThat(readsOfNoise()).containsExactly(0L, 0L, 1L, 0L, 0L);
  }

  @Test
  void aConjunctAfterOneThatKeepsNothingIsNeverRead() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor = cursor("id", "marker = 499 AND noise > 0").execute();

    assertThat(Trades.rowsOf(cursor)).isEmpty();
    assertThat(cursor.stats().zonesPruned()).isZero();
    assertThat(readsOfNoise()).containsOnly(0L);
  }

  @Test
  void aConjunctThatRemovesNothingMovesToTheBack() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor = cursor("id", "noise <> 0 AND marker = 500");
    assertThat(Trades.rowsOf(cursor.execute())).hasSize(Trades.MARKED);
    source.forgetReads();

    assertThat(Trades.rowsOf(cursor.execute())).hasSize(Trades.MARKED);
    assertThat(readsOfNoise()).containsExactly(0L, 0L, 1L, 0L, 0L);
  }

  @Test
  void theProjectionReadsNoSegmentWithoutAKeptRow() {
    open(Eddy.builder().cacheLimit(0));

    assertThat(Trades.rowsOf(cursor("noise", "marker = 500").execute())).hasSize(Trades.MARKED);
    assertThat(readsOfNoise()).containsExactly(0L, 0L, 1L, 0L, 0L);
  }

  @Test
  void aSegmentThatSpansManySplitsIsReadAndParsedOnceAndThenReleased() {
    open(Eddy.builder().cacheLimit(0).splitRows(1024));
    List<Segment> segments = Trades.segments(table, "noise");
    Cursor cursor = table.select("noise").prepare().cursor().execute();
    while (cursor.next()) {
      int chunk = (int) (cursor.batch().rowIndex(0) / Trades.CHUNK_ROWS);
      assertThat(isLoaded(segments.get(chunk))).isTrue();
      assertThat(segments.subList(0, chunk)).noneMatch(ExecutorClaimsTest::isLoaded);
    }

    assertThat(counters(cursor).splits).isEqualTo(Math.ceilDiv(Trades.ROWS, 1024));
    assertThat(readsOfNoise()).containsOnly(1L);
    assertThat(counters(cursor).arraysParsed).isEqualTo(segments.size());
    assertThat(segments).noneMatch(ExecutorClaimsTest::isLoaded);

    Trades.rowsOf(cursor.execute());
    assertThat(readsOfNoise()).containsOnly(2L);
    assertThat(counters(cursor).arraysParsed).isZero();
  }

  @Test
  void aSegmentLeftUnusedIsReleasedWhenTheWindowPasses() {
    open(Eddy.builder().cacheLimit(0).splitRows(256));
    Segment marked = Trades.segments(table, "noise").get(2);
    Cursor cursor = cursor("noise", "marker = 500").execute(0, 3L * Trades.CHUNK_ROWS);
    Counters counters = counters(cursor);
    long lastUse = 0;
    long lastHeld = 0;
    for (Poll poll = cursor.poll(); poll != Poll.DONE; poll = cursor.poll()) {
      lastUse = poll == Poll.BATCH ? counters.splits : lastUse;
      lastHeld = isLoaded(marked) ? counters.splits : lastHeld;
    }

    assertThat(lastHeld - lastUse).isEqualTo(Pins.WINDOW);
    assertThat(counters.splits)
        .as("splits left in the segment")
        .isGreaterThan(lastHeld + Pins.WINDOW);
  }

  private static boolean isLoaded(Segment segment) {
    boolean loaded = segment.tryRetain();
    if (loaded) {
      segment.release();
    }
    return loaded;
  }

  @Test
  void dictionaryValuesLoadOnceOverManyExecutionsAndCursors() {
    open(Eddy.builder().cacheLimit(0));
    long loads = 0;
    for (int i = 0; i < 3; i++) {
      try (Cursor cursor = table.select("symbol").prepare().cursor()) {
        for (int run = 0; run < 3; run++) {
          assertThat(Trades.rowsOf(cursor.execute(1000L * run, 1000L * run + 10))).hasSize(10);
          loads += counters(cursor).residentsLoaded;
        }
      }
    }
    assertThat(loads).isEqualTo(1);
  }

  @Test
  void aVerdictOnADictionaryStandsWhileTheParametersDo() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor = cursor("id", "symbol = ?");
    List<Long> tests = new ArrayList<>();
    for (String symbol : List.of("ACME", "ACME", "DYNE", "DYNE")) {
      assertThat(Trades.rowsOf(cursor.setString(0, symbol).execute()))
          .isEqualTo(Trades.rowsWhere(row -> Trades.symbol(row).equals(symbol)));
      tests.add(counters(cursor).dictionariesTested);
    }
    assertThat(tests).containsExactly(1L, 0L, 1L, 0L);
  }

  @Test
  void aSharedSubtreeIsOptimizedOnceAndStaysShared() {
    open(Eddy.builder());
    PlanNode column = Internals.filePlan(table.select("noise + 1").prepare(), table);

    // The struct becomes a Field. The expression then passes it, the zones and the Concat.
    Concat chunks = (Concat) ((Zoned) ((Field) column).value()).data();
    assertThat(Trades.segments(table, "noise")).hasSize(5);
    assertThat(chunks.children()).singleElement().isInstanceOf(Eval.class);
  }

  @Test
  void onlyTheColumnsUsedAreLoweredAndOnlyOnce() {
    open(Eddy.builder());
    table.select("noise").prepare().close();
    // The zoned layout, its zone table, the chunked layout and five chunks.
    assertThat(Internals.loweredLayouts(table)).isEqualTo(8);

    table.select("noise").where("noise > 0").prepare().close();
    assertThat(Internals.loweredLayouts(table)).isEqualTo(8);
  }

  @Test
  void onlyAHarmlessExpressionMovesOntoADictionary() {
    open(Eddy.builder());

    assertThat(table.select("symbol LIKE 'A%'").prepare().explain()).contains("values: Eval");
    assertThat(table.select("CAST(symbol AS INTEGER)").prepare().explain())
        .contains("values: SegmentScan");
    assertThat(table.select("COALESCE(symbol, 'x')").prepare().explain())
        .contains("values: SegmentScan");
  }

  @Test
  void aCanonicalColumnsBatchPointsIntoItsSegment() {
    open(Eddy.builder());
    Segment second = Trades.segments(table, "noise").get(1);
    Cursor cursor =
        table.select("noise").prepare().cursor().execute(Trades.CHUNK_ROWS + 10, Trades.ROWS);
    assertThat(cursor.next()).isTrue();

    Span values = ((ChunkView) cursor.batch()).chunk().column(0).data();
    Span segment = second.bytes();
    assertThat(values.segment()).isSameAs(segment.segment());
    assertThat(values.offset()).isEqualTo(segment.offset() + 8 * 10);
  }

  @Test
  void theSegmentCacheServesLaterExecutionsAndOutlastsAScan() {
    open(Eddy.builder().cacheLimit(3 << 20));
    Cursor lookup = table.select("noise").prepare().cursor();
    Trades.rowsOf(lookup.execute(0, 10));
    Trades.rowsOf(lookup.execute(0, 10));
    assertThat(lookup.stats().reads()).isZero();

    Trades.rowsOf(table.select().prepare().cursor().execute(Trades.CHUNK_ROWS, Trades.ROWS));
    Trades.rowsOf(lookup.execute(0, 10));
    assertThat(lookup.stats().reads()).isZero();
  }

  @Test
  void neighbouringSegmentsShareARead() {
    open(Eddy.builder().cacheLimit(0));
    Cursor cursor = table.select("id").prepare().cursor().execute();

    assertThat(Trades.rowsOf(cursor)).hasSize(Trades.ROWS);
    assertThat(cursor.stats().reads()).isLessThan(Trades.segments(table, "id").size());
  }

  @Test
  void laterSplitsAreReadAheadOfTheFirst() {
    open(Eddy.builder().cacheLimit(0));
    source.hold();

    assertThat(table.select("noise").prepare().cursor().execute().poll()).isEqualTo(Poll.WAITING);
    assertThat(readsOfNoise()).containsExactly(1L, 1L, 1L, 1L, 0L);
  }

  @Test
  void cursorsThatMissTogetherShareOneRead() {
    open(Eddy.builder().cacheLimit(0));
    Query query = table.select("noise").prepare();
    source.hold();
    List<Cursor> cursors = List.of(query.cursor().execute(0, 10), query.cursor().execute(5, 15));
    cursors.forEach(cursor -> assertThat(cursor.poll()).isEqualTo(Poll.WAITING));
    source.deliverAll();

    cursors.forEach(cursor -> assertThat(Trades.rowsOf(cursor)).hasSize(10));
    assertThat(readsOfNoise()).containsExactly(1L, 0L, 0L, 0L, 0L);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.001, 0.04, 0.2, 0.5, 1})
  void everyDenseThresholdGivesTheSameRows(double threshold) {
    open(Eddy.builder().denseThreshold(threshold));
    Cursor cursor =
        table
            .select()
            .where(
                "symbol <> 'BOLT' AND size < 300 AND (price > 900 OR price IS NULL) AND note NOT LIKE '%special%' AND size + marker > 100")
            .prepare()
            .cursor()
            .execute();
    List<Long> rows = new ArrayList<>();
    while (cursor.next()) {
      Trades.checkValues(cursor.batch());
      Trades.addRows(cursor.batch(), rows);
    }

    assertThat(rows)
        .isNotEmpty()
        .isEqualTo(
            Trades.rowsWhere(row ->
                !Trades.symbol(row).equals("BOLT")
                    && Trades.size(row) < 300
                    && (Trades.price(row) == null || Trades.price(row) > 900)
                    && row % 97 != 0
                    && Trades.size(row) + Trades.marker(row) > 100));
  }
}
