package dev.eddy.live;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveOptions;
import dev.eddy.LiveTable;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends LiveTables {
  private static void sealKeys(LiveTable table, Appender in, long from, long to, long value) {
    LongStream.range(from, to).forEach(id -> put(in, id, value));
    in.commit();
    table.seal();
  }

  @Test
  void deletesThatRaceASealOrAMergeFollowTheirRows() {
    LiveTable table = byHand(users().sortBy("id DESC"));
    Appender in = table.appender();
    for (int file = 0; file < 3; file++) {
      sealKeys(table, in, 10_000L * file, 10_000L * file + 10_000, 1);
    }
    LongStream.range(30_000, 40_000).forEach(id -> put(in, id, 1));
    in.commit();
    Internals.open(table).cut();
    Set<Long> deleted = new HashSet<>();
    for (long id = 0; Internals.open(table).step(); id = (id + 7919) % 40_000) {
      in.setLong(0, id).deleteRow().commit();
      deleted.add(id);
      assertThat(rows(table.select("count(*)", "count(DISTINCT id)")))
          .containsExactly("[%1$d,%1$d]".formatted(40_000 - deleted.size()));
    }
    assertThat(table.stats().files()).isEqualTo(1);
    table.close();
    assertThat(longs(eddy.open(folder()).select("id").orderBy("id")))
        .isEqualTo(
            LongStream.range(0, 40_000).filter(id -> !deleted.contains(id)).boxed().toList());
  }

  @Test
  void aDeletedKeyTurnsOlderUpdatesAwayForGood() {
    try (LiveTable table = byHand(users().newestBy("value"))) {
      Appender in = table.appender();
      put(in, 1, 5).setLong(0, 1).setLong(1, 7).deleteRow().commit();
      for (int round = 0; round < 5; round++) {
        sealKeys(table, in, 1, 3, round);
        settle(table);
      }
      assertThat(table.stats().compactions()).isPositive();
    }
    LiveTable table = users().open();
    Appender in = table.appender();
    put(in, 1, 6).commit();
    assertThat(rows(table.select())).containsExactly("[2,4]");
    put(in, 1, 7).commit();
    assertThat(rows(table.select().orderBy("id"))).containsExactly("[1,7]", "[2,4]");
  }

  @Test
  void endlessUpsertsTakeNoMoreRoom() throws IOException {
    LiveTable table = byHand(users());
    Appender in = table.appender();
    long memory = 0;
    for (int round = 0; round < 60; round++) {
      sealKeys(table, in, 1000L * (round % 3), 1000L * (round % 3) + 2000, round);
      settle(table);
      memory = round < 10 ? Math.max(memory, eddy.memoryUsed()) : memory;
      assertThat(eddy.memoryUsed()).isLessThanOrEqualTo(memory + memory / 4);
      assertThat(filesEnding("")).hasSizeLessThan(8);
    }
  }

  @Test
  void aFileWhoseRowsAreAllDeletedGoesOnceItsLastReaderHas() throws IOException {
    long[] millis = {0};
    LiveTable table = byHand(users().clock(() -> Instant.ofEpochMilli(millis[0])));
    Appender in = table.appender();
    sealKeys(table, in, 0, 100, 1);
    Table reader = table.snapshot();
    LongStream.range(0, 100).forEach(id -> in.setLong(0, id).deleteRow());
    in.commit();
    table.seal();
    settle(table);
    assertThat(table.stats().files()).isZero();
    assertThat(filesEnding(".part")).hasSize(1);
    assertThat(longs(reader.select("sum(value)::i64"))).containsExactly(100L);
    reader.close();
    millis[0] += 5000;
    settle(table);
    assertThat(filesEnding(".part")).isEmpty();
  }

  @Test
  void aLongMergeHoldsUpNoShortOne() {
    LiveTable table = byHand(users());
    Appender in = table.appender();
    for (int file = 0; file < 4; file++) {
      sealKeys(table, in, 200_000L * file, 200_000L * file + 200_000, 1);
    }
    for (int file = 0; file < 12; file++) {
      sealKeys(table, in, -file - 1, -file, 1);
      for (int step = 0; step < 10; step++) {
        Internals.open(table).step();
      }
    }
    assertThat(table.stats().files()).isBetween(5, 8);
    settle(table);
    assertThat(table.stats().files()).isLessThan(5);
  }

  @Test
  void retentionDropsWholePartitionsByTheClock() throws IOException {
    long day = 86_400;
    long[] now = {3 * day};
    LiveTable table =
        byHand(
            ticks()
                .partitionBy("ts", ChronoUnit.DAYS)
                .retain(Duration.ofDays(2))
                .clock(() -> Instant.ofEpochSecond(now[0])));
    Appender in = table.appender();
    LongStream.of(3 * day, day - 1, day, 2 * day - 1, 2 * day)
        .forEach(second -> tick(in, "A", second, second));
    in.commit();
    // A quiet table's tail is sealed in time too.
    now[0] += 3600;
    settle(table);
    assertThat(longs(table.select("size").orderBy("ts")))
        .containsExactly(day, 2 * day - 1, 2 * day, 3 * day);
    now[0] = 4 * day;
    settle(table);
    table.close();
    assertThat(longs(eddy.open(folder()).select("size").orderBy("ts")))
        .containsExactly(2 * day, 3 * day);
    assertThat(filesEnding(".part")).hasSize(2);
  }

  @Test
  void aWriterThatOutrunsSealingIsSlowedAndCanAsk() {
    LiveTable table = Internals.tuned(ticks().executor(_ -> {}), 10_000, true).open();
    Appender in = table.appender();
    int rows = 0;
    while (!in.wouldBlock()) {
      tick(in, "A", rows++, 1).commit();
    }
    assertThat(table.stats().seals()).isZero();
    tick(in, "A", rows++, 1).commit();
    assertThat(table.stats().seals()).isEqualTo(1);
    assertThat(table.stats().rows()).isEqualTo(rows);
  }

  @Test
  void aFullDiskFailsCommitsAndLosesNothing() {
    SimulatedDisk disk = new SimulatedDisk(new Random(1), SimulatedDisk.Fault.NONE);
    LiveOptions options = Internals.live(eddy, disk, USERS).key("id");
    LiveTable table = options.open();
    Appender in = table.appender();
    put(in, 1, 1).commit();
    disk.full = true;
    assertThatThrownBy(() -> put(in, 1, 2).commit())
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("No space left");
    assertThatThrownBy(table::seal).hasMessageContainingAll("background work", "No space left");
    assertThat(rows(table.select())).containsExactly("[1,1]");
    table.close();
    LiveTable reopened = byHand(options);
    assertThat(rows(reopened.select())).containsExactly("[1,1]");
    disk.full = false;
    put(reopened.appender(), 2, 2).commit();
    reopened.seal();
    assertThat(rows(reopened.select().orderBy("id"))).containsExactly("[1,1]", "[2,2]");
  }

  @Test
  void aTableFarLargerThanItsMemoryLimitGoesOn() {
    try (Eddy small = Eddy.builder().simd(false).memoryLimit(24 << 20).build()) {
      LiveTable table = small.live(folder(), USERS).key("id").durability(Durability.NONE).open();
      Appender in = table.appender();
      for (long i = 0; i < 1_500_000; i++) {
        put(in, i * 0x9E3779B97F4A7C15L, i);
        if (i % 1000 == 999) {
          in.commit();
        }
      }
      assertThat(longs(table.select("count(*)"))).containsExactly(1_500_000L);
    }
  }
}
