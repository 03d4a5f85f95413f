package dev.eddy.live;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.ColumnData;
import dev.eddy.Cursor;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.ObjectWriter;
import dev.eddy.testkit.write.RandomTable;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class LiveQueriesTest extends LiveTables {
  @Test
  void aPreparedQuerySeesEachCommitAndNothingBefore() {
    LiveTable table = ticks().open();
    Cursor sum =
        eddy.catalog()
            .add("t", table)
            .prepare("SELECT count(*) FROM t a JOIN t b USING (symbol)")
            .cursor();
    Appender in = table.appender();
    tick(in, "A", 1, 1);
    assertThat(longs(sum.execute())).containsExactly(0L);
    in.commit();
    assertThat(longs(sum.execute())).containsExactly(1L);
    sum.execute();
    tick(in, "A", 2, 1).commit();
    assertThat(longs(sum)).containsExactly(1L);
    assertThat(longs(sum.execute())).containsExactly(4L);
  }

  @Test
  void everyTypeSurvivesTheTailTheLogSealingAndCompaction() {
    for (int seed = 0; seed < 25; seed++) {
      Random random = new Random(seed);
      RandomTable data =
          seed % 5 == 0
              ? RandomTable.ofMaps(random)
              : RandomTable.of(random, 1 + random.nextInt(3000));
      Path file = root.resolve(seed + ".vortex");
      try (TableWriter writer = eddy.write(file, data.schema()).open()) {
        ObjectWriter.write(data, writer, random);
        writer.commit();
      }
      String id = data.schema().name(0);
      LiveOptions options =
          eddy.live(root.resolve("t" + seed), data.schema())
              .key(id)
              .durability(Durability.values()[1 + seed % 2]);
      Cursor source = eddy.open(file).select().prepare().cursor();
      LiveTable table = byHand(options);
      int rows = data.rowCount();
      for (int slice = 0; slice < 6; slice++) {
        try (Appender in = table.appender()) {
          for (source.execute(rows * Math.max(0, 2 * slice - 1) / 12, rows * (slice + 1) / 6);
              source.next(); ) {
            in.append(source.batch());
          }
          in.commit();
        }
        if (slice < 4) {
          table.seal();
        }
      }
      check(table, data);
      settle(table);
      check(table.pinRows(), data);
      table.close();
      try (LiveTable reopened = options.open()) {
        check(reopened, data);
      }
    }
  }

  private static void check(LiveTable table, RandomTable data) {
    Cursor scan = table.select().orderBy("1").prepare().cursor();
    Cursor lookup = table.select().lookup(data.schema().name(0)).prepare().cursor();
    data.columns().getFirst().forEach(id -> lookup.addKey((Long) id));
    for (int column = 0; column < data.schema().size(); column++) {
      assertThat(ObjectReader.read(scan.execute(), column))
          .as("%s", data.schema().type(column))
          .isEqualTo(data.columns().get(column));
      assertThat(ObjectReader.read(lookup.execute(), column))
          .as("%s", data.schema().type(column))
          .isEqualTo(data.columns().get(column));
    }
  }

  @Test
  void lateRowsAreInTheirPlaceAndSearchesScanLittle() {
    LiveTable table = byHand(ticks());
    Appender in = table.appender();
    Random random = new Random(1);
    TreeMap<Long, Long> ofSeven = new TreeMap<>();
    for (long i = 0; i < 330_000; i++) {
      long second = 2 * i - (random.nextInt(100) == 0 ? 2 * random.nextLong(i + 1) + 1 : 0);
      if (i % 100 != 7 || ofSeven.putIfAbsent(second, i) == null) {
        tick(in, "S" + i % 100, second, i);
      }
      if (i % 1000 == 999) {
        in.commit();
      }
      if (i % 100_000 == 99_999) {
        table.seal();
      }
    }
    Cursor last =
        table
            .select("size")
            .where("symbol = 'S7' AND ts <= ?")
            .orderBy("ts DESC")
            .limit(3)
            .prepare()
            .cursor();
    Cursor asOf =
        eddy.catalog()
            .add("q", table)
            .prepare(
                "SELECT q.size FROM (SELECT 'S7' AS symbol, CAST(? AS TIMESTAMP) AS ts) t ASOF JOIN q ON t.symbol = q.symbol AND t.ts >= q.ts")
            .cursor();
    for (long at = 5000; at < 700_000; at += 9973) {
      List<Long> expected =
          ofSeven.headMap(at, true).reversed().values().stream().limit(3).toList();
      assertThat(longs(last.setTimestamp(0, at, TimeUnit.SECONDS).execute())).isEqualTo(expected);
      assertThat(longs(asOf.setTimestamp(0, at, TimeUnit.SECONDS).execute()))
          .containsExactly(expected.getFirst());
      assertThat(330_000 - asOf.stats().rowsPruned())
          .as("rows that the join could not rule out")
          .isLessThan(90_000);
    }
  }

  @Test
  void rowOrderIsRefusedWithARemedy() {
    LiveTable table = ticks().open();
    tick(tick(table.appender(), "B", 1, 1), "A", 2, 2).commit();
    assertThatThrownBy(() -> table.select().reverse().prepare())
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("ORDER BY");
    assertThatThrownBy(() -> table.select("last(size)").prepare()).hasMessageContaining("arg_max");
    Cursor cursor = table.select().prepare().cursor();
    assertThatThrownBy(() -> cursor.take(new long[1], 1)).hasMessageContaining("snapshot");
    assertThatThrownBy(() -> cursor.collect(new RoaringBitmap())).hasMessageContaining("snapshot");
    assertThat(longs(table.snapshot().select("size").reverse())).containsExactly(2L, 1L);
  }

  @Test
  void statisticsNeverAnswerForDeletedRows() {
    LiveTable table = byHand(users());
    Appender in = table.appender();
    LongStream.range(0, 20_000).forEach(id -> put(in, id, id));
    in.commit();
    table.seal();
    put(in.setLong(0, 0).deleteRow().setLong(0, 19_999).deleteRow(), 5, -1).commit();
    assertThat(rows(table.select("count(*)", "min(id)", "max(id)", "max(value)", "count(value)")))
        .containsExactly("[19998,1,19998,19998,19998]");
    assertThat(longs(table.select("count(*)").where("value >= 0"))).containsExactly(19_997L);
    assertThat(longs(table.select("id").orderBy("id DESC").limit(1))).containsExactly(19_998L);
    assertThat(longs(table.select("value").where("id IN (0, 5, 6)").orderBy("id")))
        .containsExactly(-1L, 6L);
  }

  @Test
  void aRefusedValueChangesNothing() {
    LiveTable table =
        eddy.live(
                folder(),
                Schema.builder()
                    .add("id", DataType.i8().nullable())
                    .add("value", DataType.i64())
                    .build())
            .key("id")
            .open();
    Appender in = table.appender();
    put(in, 1, 1);
    assertThatThrownBy(() -> in.setLong(0, 300)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> in.setNull(0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(in::deleteRow).hasMessageContaining("\"id\"");
    in.setLong(0, 2);
    assertThatThrownBy(in::commit).hasMessageContaining("unfinished");
    in.setLong(1, 2).endRow().commit();
    try (Arena arena = Arena.ofConfined()) {
      in.append(
          2,
          ColumnData.values(arena.allocateFrom(ValueLayout.JAVA_BYTE, (byte) 2, (byte) 3)),
          ColumnData.values(arena.allocateFrom(ValueLayout.JAVA_LONG, 20, 30)));
    }
    in.commit();
    assertThat(rows(table.select().orderBy("id"))).containsExactly("[1,1]", "[2,20]", "[3,30]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readersThatRaceTheWriterSeeWholeCommits(boolean onExecutor) throws Exception {
    try (ExecutorService pool = Executors.newCachedThreadPool();
        Eddy parallel = Eddy.builder().simd(false).parallelism(onExecutor ? 2 : 1).build()) {
      LiveOptions options =
          Internals.tuned(
              parallel.live(folder(), USERS).key("id").durability(Durability.WRITTEN),
              30_000,
              true);
      LiveTable table = (onExecutor ? options.executor(pool) : options).open();
      Appender in = table.appender();
      long[] balances = new long[500];
      LongStream.range(0, balances.length).forEach(id -> put(in, id, 0));
      in.commit();
      Future<?> writer =
          pool.submit(() -> {
            Random random = new Random(1);
            while (table.stats().compactions() < 30) {
              int from = random.nextInt(balances.length);
              int to = random.nextInt(balances.length);
              put(in.setLong(0, from).deleteRow(), from, --balances[from]);
              put(in, to, ++balances[to]).commit();
            }
          });
      Cursor scan = table.select("count(*) * 1000000 + sum(value)::i64").prepare().cursor();
      Cursor lookup =
          table
              .pinRows()
              .select("count(*) * 1000000 + sum(value)::i64")
              .lookup("id")
              .prepare()
              .cursor();
      LongStream.range(0, balances.length).forEach(lookup::addKey);
      for (int round = 0; !writer.isDone(); round++) {
        assertThat(longs(scan.execute())).containsExactly(500_000_000L);
        assertThat(longs(lookup.execute())).containsExactly(500_000_000L);
        if (round % 20 == 0) {
          try (Table still = round % 40 == 0 ? table.snapshot() : eddy.open(folder())) {
            assertThat(rows(still.select("count(*)", "sum(value)"))).containsExactly("[500,0]");
          }
        }
      }
      writer.get();
      assertThat(longs(table.select("value").orderBy("id")))
          .isEqualTo(Arrays.stream(balances).boxed().toList());
    }
  }

  @Test
  void aWarmAppenderAndItsReadersMakeNoGarbage() {
    LiveTable table = byHand(users().newestBy("value"));
    Appender in = table.appender();
    LongStream.range(0, 400_000).forEach(id -> put(in, id, 0));
    in.commit();
    table.seal();
    // Chunks grow, and the last of these has room for all that follows.
    for (int i = 0; i < 100_000; i++) {
      put(in, i % 1000, 1).commit();
    }
    Cursor lookup = table.select("value").lookup("id").prepare().cursor();
    Cursor scan = table.select("max(value)").where("id < 10").prepare().cursor();
    long[] next = {2};
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "commits and reads",
        GarbageMeter.Run.MEDIUM,
        () -> {
          put(in.setLong(0, next[0] * 7919 % 400_000).setLong(1, next[0]).deleteRow(), 3, ++next[0])
              .commit(next[0]);
          expect(lookup.clearKeys().addKey(3), next[0]);
          expect(scan, next[0]);
        });
  }

  private static void expect(Cursor cursor, long value) {
    if (!cursor.execute().next() || cursor.batch().longs(0).get(0) != value || cursor.next()) {
      throw new AssertionError("expected " + value);
    }
  }
}
