package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.data.LongColumn;
import dev.eddy.data.RetainedBatch;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.sources.ScriptedSource;
import dev.eddy.testkit.tables.NormalForm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The cursor's contract: ranges, takes, limits, polling, cancellation and failure.
class CursorTest {
  private final ScriptedSource source = new ScriptedSource(Trades.bytes());
  private final Eddy eddy = Eddy.builder().cacheLimit(0).simd(false).batchRows(1000).build();
  private final Table table = eddy.open(source);

  @AfterEach
  void close() {
    eddy.close();
    assertThat(source.isClosed()).isTrue();
  }

  private static List<Long> range(long begin, long end) {
    return LongStream.range(begin, end).boxed().toList();
  }

  @Test
  void aRangeMayCrossChunksBeEmptyOrRunPastTheEnd() {
    Cursor cursor = table.select().prepare().cursor();

    assertThat(Trades.rowsOf(cursor.execute(131_000, 133_000))).isEqualTo(range(131_000, 133_000));
    assertThat(Trades.rowsOf(cursor.execute(7, 7))).isEmpty();
    assertThat(Trades.rowsOf(cursor.execute(Trades.ROWS - 2, Long.MAX_VALUE)))
        .isEqualTo(range(Trades.ROWS - 2, Trades.ROWS));
    assertThat(Trades.rowsOf(cursor.execute(Trades.ROWS + 1, Trades.ROWS + 5))).isEmpty();
    assertThat(cursor.next()).isFalse();
    assertThatThrownBy(() -> cursor.execute(5, 4)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void takeServesRowsInTheOrderAskedWithRepeats() {
    long[] rows = new Random(1).longs(2500, 0, Trades.ROWS).toArray();
    rows[1] = rows[0];
    rows[2] = Trades.ROWS - 1;
    List<Long> asked = Arrays.stream(rows, 0, 2400).boxed().toList();
    Cursor cursor = table.select().prepare().cursor().take(rows, 2400);
    Arrays.fill(rows, 0);

    List<Long> served = new ArrayList<>();
    while (cursor.next()) {
      Trades.checkValues(cursor.batch());
      Trades.addRows(cursor.batch(), served);
    }
    assertThat(served).isEqualTo(asked);
    assertThat(cursor.take(rows, 0).next()).isFalse();
    assertThatThrownBy(() -> cursor.take(new long[] {Trades.ROWS}, 1))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aTakenRowThatFailsTheFilterIsAllNulls() {
    Cursor cursor =
        table.select("id", "symbol").where("id >= 100000 AND id <> 300001").prepare().cursor();

    assertThat(cursor.take(new long[] {300_000, 5, 300_001}, 3).next()).isTrue();
    Batch batch = cursor.batch();
    assertThat(List.of(batch.rowIndex(0), batch.rowIndex(1), batch.rowIndex(2)))
        .containsExactly(300_000L, -1L, -1L);
    assertThat(NormalForm.of(batch, 0))
        .isEqualTo("{\"id\":300000,\"symbol\":\"" + Trades.symbol(300_000) + "\"}");
    assertThat(NormalForm.of(batch, 1)).isEqualTo("{\"id\":null,\"symbol\":null}");
  }

  @Test
  void aLimitEndsEachExecutionEarly() {
    Cursor cursor = table.select("noise").limit(1500).prepare().cursor();

    assertThat(Trades.rowsOf(cursor.execute())).isEqualTo(range(0, 1500));
    assertThat(source.readsOf(Trades.segments(table, "noise")).getLast()).isZero();
    assertThat(Trades.rowsOf(cursor.execute(10, 5000))).isEqualTo(range(10, 1510));
    assertThat(table.select().limit(0).prepare().cursor().execute().next()).isFalse();
  }

  @Test
  void parametersStayBoundAndChangeOnlyAtTheNextExecution() {
    Cursor cursor = table.select("id").where("id >= ? AND id < ?").prepare().cursor();
    assertThatThrownBy(() -> cursor.setLong(0, 10).execute()).isInstanceOf(BadQueryException.class);

    cursor.setLong(1, 20).execute().setLong(1, 30);
    assertThat(Trades.rowsOf(cursor)).isEqualTo(range(10, 20));
    assertThat(Trades.rowsOf(cursor.execute())).isEqualTo(range(10, 30));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void readsMayFinishInAnyOrderAndEachWaitIsWokenOnce(int seed) {
    Random random = new Random(seed);
    AtomicInteger wakes = new AtomicInteger();
    Cursor cursor =
        table.select().where("symbol = 'EDDY' AND size < 20 AND id > 9000").prepare().cursor();
    source.hold();
    cursor.onReady(wakes::incrementAndGet).execute();

    List<Long> rows = new ArrayList<>();
    int waits = 0;
    for (Poll poll = cursor.poll(); poll != Poll.DONE; poll = cursor.poll()) {
      if (poll == Poll.BATCH) {
        Trades.checkValues(cursor.batch());
        Trades.addRows(cursor.batch(), rows);
      } else if (poll == Poll.WAITING) {
        assertThat(wakes).hasValue(waits++);
        do {
          source.deliverOne(random);
        } while (source.heldCount() > 0 && random.nextBoolean());
      }
    }
    assertThat(waits).isGreaterThan(3).isEqualTo(wakes.get());
    assertThat(rows)
        .isEqualTo(
            Trades.rowsWhere(
                row -> Trades.symbol(row).equals("EDDY") && Trades.size(row) < 20 && row > 9000));
  }

  @Test
  void cancellingWakesABlockedCursorAndSparesItsNextExecution() throws InterruptedException {
    Cursor cursor = table.select("noise").prepare().cursor();
    source.hold();
    Thread driver = Thread.currentThread();
    Thread canceller =
        Thread.ofPlatform()
            .start(() -> {
              while (source.heldCount() == 0 || driver.getState() != Thread.State.WAITING) {
                Thread.yield();
              }
              cursor.cancel();
            });

    assertThatThrownBy(() -> cursor.execute().next()).isInstanceOf(CancelledException.class);
    canceller.join();
    assertThat(eddy.memoryUsed())
        .as("buffers that the source may still write to")
        .isGreaterThan(4 << 20);
    source.deliverAll();
    assertThat(eddy.memoryUsed()).isLessThan(1 << 20);
    assertThat(Trades.rowsOf(cursor.execute(0, 3))).isEqualTo(range(0, 3));
  }

  @Test
  void anInterruptCancelsAndIsKept() {
    Cursor cursor = table.select().prepare().cursor().execute();
    Thread.currentThread().interrupt();

    assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(cursor.execute().next()).isTrue();
  }

  @Test
  void aFailedReadFailsOneExecutionAndLeaksNothing() {
    Query query = table.select().where("marker = 500").prepare();
    int failures = 0;
    for (int read = 0; read == failures; read++) {
      try (Cursor cursor = query.cursor()) {
        source.failRead(read);
        try {
          assertThat(Trades.rowsOf(cursor.execute())).hasSize(Trades.MARKED);
        } catch (EddyIoException e) {
          failures++;
          assertThat(e).hasMessageContaining("scripted").hasRootCauseMessage("the disk is on fire");
        }
      }
    }
    assertThat(failures).isGreaterThan(2);
    table.close();
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void anOverflowSparesTheRowsThatTheFilterDrops() {
    Cursor guarded =
        table
            .select("id")
            .where("noise < 0 AND noise + 9223372036854775807 >= -1")
            .prepare()
            .cursor();
    assertThat(Trades.rowsOf(guarded.execute()))
        .isEqualTo(Trades.rowsWhere(row -> Trades.noise(row) < 0));

    Cursor unguarded = table.select("noise + 9223372036854775807").prepare().cursor();
    assertThatThrownBy(() -> unguarded.execute().next()).isInstanceOf(BadQueryException.class);
  }

  @Test
  void aBatchIsGoneAfterTheNextExecutionUnlessRetained() {
    Cursor cursor = table.select().prepare().cursor().execute(50, 60);
    assertThatThrownBy(cursor::batch).isInstanceOf(IllegalStateException.class);
    assertThat(cursor.next()).isTrue();
    LongColumn ids = cursor.batch().longs(0);
    RetainedBatch kept = cursor.batch().retain();

    cursor.reset();
    assertThatThrownBy(() -> ids.get(0)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(cursor::next)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("execute");
    table.close();
    assertThat(kept.rowIndex(9)).isEqualTo(59);
    Trades.checkValues(kept);
    kept.close();
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void closingFromAnotherThreadKeepsTheBatchUntilItsReaderCallsAgain() throws InterruptedException {
    Cursor cursor = table.select().prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    Batch batch = cursor.batch();
    Thread.ofPlatform().start(cursor::close).join();

    try (Cursor other = table.select().prepare().cursor()) {
      Trades.rowsOf(other.execute(Trades.CHUNK_ROWS, Trades.ROWS));
    }
    Trades.checkValues(batch);
    assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
    assertThatThrownBy(batch::rowCount).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(cursor::execute)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    table.close();
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void whatIsClosedSaysSo() {
    Query query = table.select().prepare();
    Cursor cursor = query.cursor();
    query.close();
    assertThatThrownBy(cursor::execute).hasMessage("the cursor is closed");
    assertThatThrownBy(query::cursor).hasMessage("the query is closed");
    table.close();
    assertThatThrownBy(() -> table.select().prepare()).hasMessage("the table scripted is closed");
    eddy.close();
    assertThatThrownBy(() -> eddy.open(Trades.file())).hasMessage("the engine is closed");
  }
}
