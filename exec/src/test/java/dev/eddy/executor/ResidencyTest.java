package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.testkit.sources.ScriptedSource;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// What lookups read: preloading, pinning, parts of segments, and deadlines on slow reads.
class ResidencyTest {
  private static final long[] ROWS = {400_000, 3, Trades.ROWS - 1, 200_001};

  private static Eddy engine(long cacheLimit) {
    return Eddy.builder().simd(false).cacheLimit(cacheLimit).build();
  }

  private static long bytesRead(Cursor cursor) {
    assertThat(Trades.rowsOf(cursor)).isNotEmpty();
    return cursor.stats().bytesRead();
  }

  @Test
  void preloadedColumnsNeedNoReadAndNoParsing() {
    try (Eddy eddy = engine(256 << 20)) {
      Table table = eddy.open(Trades.file()).preload("symbol", "noise");
      Cursor cursor = table.select("noise").where("symbol = 'EDDY'").prepare().cursor();
      assertThat(bytesRead(cursor.execute())).isZero();
      assertThat(Internals.context(cursor).counters().arraysParsed).isZero();
      assertThat(bytesRead(table.select("size").prepare().cursor().execute())).isPositive();
      assertThat(bytesRead(table.preload().select().prepare().cursor().execute())).isZero();
    }
  }

  @Test
  void pinnedColumnsStayWithoutACache() {
    try (Eddy eddy = engine(0)) {
      Table table = eddy.open(Trades.file()).pin("noise").pin("noise", "symbol");
      Cursor cursor = table.select("noise", "symbol").prepare().cursor();
      assertThat(bytesRead(cursor.execute())).isZero();
      table.unpin("noise");
      assertThat(bytesRead(cursor.execute())).isBetween(8L * Trades.ROWS, 8L * Trades.ROWS + 9999);
      table.close();
      assertThat(eddy.memoryUsed()).isZero();
    }
  }

  @Test
  void aPinThatDoesNotFitPinsNothing() {
    try (Eddy eddy = Eddy.builder().simd(false).memoryLimit(4 << 20).cacheLimit(0).build()) {
      Table table = eddy.open(Trades.file());
      assertThatThrownBy(() -> table.pin("size", "noise"))
          .isInstanceOf(LimitReachedException.class);
      assertThat(eddy.memoryUsed()).isLessThan(200_000);
    }
  }

  @Test
  void pinsLeaveRoomForOtherExecutions() {
    long limit = 16 << 20;
    try (Eddy eddy = Eddy.builder().simd(false).memoryLimit(limit).build()) {
      byte[] file = Numbers.bytes(eddy, 20_000, new Numbers.Column("v", Trades::noise));
      List<Table> tables =
          Stream.generate(() -> eddy.open(MemorySegment.ofArray(file))).limit(200).toList();
      assertThatThrownBy(() -> tables.forEach(Table::pin))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContainingAll(
              "pinned columns of", "kept for other queries", "Pin fewer columns");
      assertThat(eddy.stats().segmentBytes()).isBetween(limit * 3 / 4, limit - limit / 16);
      Query sort = tables.getLast().select().orderBy("v").limit(1000).prepare();
      assertThat(Numbers.drain(sort.cursor().execute())).isEqualTo(1000);
    }
  }

  @Test
  void aFewRowsReadAFewPagesWhenTheCacheHasNoRoom() {
    try (Eddy eddy = engine(0)) {
      Table table = eddy.open(Trades.file());
      Cursor cursor = table.select().prepare().cursor();
      long whole = bytesRead(cursor.take(ROWS, ROWS.length));
      for (cursor.take(ROWS, ROWS.length); cursor.next(); ) {
        Trades.checkValues(cursor.batch());
      }
      assertThat(cursor.stats().bytesRead()).isLessThan(whole / 10);
      for (cursor.execute(ROWS[0], ROWS[0] + 5); cursor.next(); ) {
        Trades.checkValues(cursor.batch());
      }
      assertThat(cursor.stats().bytesRead()).isLessThan(whole / 40);
    }
  }

  @Test
  void soTheyDoWhenTheCacheHasRoomButTheMemoryLimitHasNone() {
    try (Eddy eddy = Eddy.builder().simd(false).memoryLimit(4 << 20).cacheLimit(1 << 30).build()) {
      Cursor cursor = eddy.open(Trades.file()).select("noise").prepare().cursor();
      long[] row = {0};
      for (; row[0] < 4 * Trades.CHUNK_ROWS; row[0] += Trades.CHUNK_ROWS) {
        assertThat(bytesRead(cursor.take(row, 1))).isGreaterThan(1 << 20);
      }
      long read = 0;
      for (int lookup = 0; lookup < 40; lookup++) {
        row[0] = (long) lookup % 4 * Trades.CHUNK_ROWS;
        read += bytesRead(cursor.take(row, 1));
      }
      assertThat(read).isBetween(4096L, 2L << 20);
    }
  }

  @Test
  void aSegmentThatLookupsKeepReturningToEntersAFullCache() {
    try (Eddy eddy = engine(5 << 19)) {
      Cursor cursor = eddy.open(Trades.file()).select("noise").prepare().cursor();
      long[] row = {0};
      for (; row[0] < 4 * Trades.CHUNK_ROWS; row[0] += Trades.CHUNK_ROWS) {
        assertThat(bytesRead(cursor.take(row, 1))).isGreaterThan(1 << 20);
      }
      row[0] = 5;
      assertThat(bytesRead(cursor.take(row, 1))).isEqualTo(4096);
      for (int i = 0; i < 200; i++) {
        bytesRead(cursor.take(row, 1));
      }
      assertThat(bytesRead(cursor.take(row, 1))).isZero();
    }
  }

  @Test
  void partOfASegmentIsCheckedAgainstItsChecksum() {
    byte[] file = Ticks.bytes(1).clone();
    long[] row = {20_000};
    try (Eddy eddy = engine(0)) {
      Cursor cursor = eddy.open(MemorySegment.ofArray(file)).select("id").prepare().cursor();
      long whole = bytesRead(cursor.take(row, 1));
      assertThat(bytesRead(cursor.take(row, 1))).isLessThan(whole / 2);
      ByteBuffer words = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
      IntStream.range(0, file.length - 8)
          .filter(at -> words.getLong(at) == Ticks.id(row[0]))
          .forEach(at -> file[at] ^= 1);
      assertThatThrownBy(cursor.take(row, 1)::next)
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("fail their checksum");
    }
  }

  @Test
  void aDeadlineEndsAWaitForARead() {
    ScriptedSource source = new ScriptedSource(Trades.bytes());
    try (Eddy eddy = engine(0)) {
      Cursor cursor = eddy.open(source).select("noise").prepare().cursor();
      source.hold();
      assertThatThrownBy(cursor.setTimeout(20, TimeUnit.MILLISECONDS).execute()::next)
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("deadline");
      source.deliverAll();
      assertThat(Trades.rowsOf(cursor.setTimeout(Long.MAX_VALUE, TimeUnit.DAYS).execute(0, 9)))
          .hasSize(9);
      assertThatThrownBy(() -> Trades.rowsOf(cursor.setTimeout(1, TimeUnit.NANOSECONDS).execute()))
          .isInstanceOf(CancelledException.class);
      assertThat(Trades.rowsOf(cursor.setTimeout(0, TimeUnit.DAYS).execute(0, 9))).hasSize(9);
    }
  }

  @Test
  void warmingUpFindsItsOwnParametersAndKeys() {
    try (Eddy eddy = engine(256 << 20)) {
      Query query =
          Ticks.open(eddy, 1)
              .index("uuid")
              .select("ts", "version * ?")
              .where("symbol IN ? AND name >= ?")
              .lookup("uuid")
              .prepare();
      query.warmUp();
      Cursor cursor = query.cursor().setLong(0, 2).setString(2, "").addKey(Ticks.id(0), 0);
      cursor.inList(1).addString("SYM0");
      assertThat(bytesRead(cursor.execute())).isZero();
      assertThat(cursor.stats().cacheHits()).isPositive();
    }
  }
}
