package dev.eddy.executor;

import static dev.eddy.executor.Numbers.drain;
import static dev.eddy.executor.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.data.Batch;
import dev.eddy.data.LongColumn;
import dev.eddy.error.CancelledException;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.testkit.sources.ScriptedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/// Cursors that sit idle, are dropped, are closed from elsewhere or are shared by mistake.
class CursorLifetimeTest {
  private static final long LIMIT = 16 << 20;

  private final Eddy eddy = Eddy.builder().simd(false).memoryLimit(LIMIT).build();

  @AfterEach
  void close() {
    eddy.close();
  }

  private static void onThreadThatEnds(Runnable request) throws Exception {
    FutureTask<Void> task = new FutureTask<>(request, null);
    Thread.ofVirtual().start(task).join();
    task.get();
  }

  @Test
  void idleCursorsGiveTheirMemoryUpAndStillWork() {
    Query query =
        Ticks.open(eddy, 1)
            .select("count(*)", "count(upper(symbol))")
            .where("symbol IN ? AND name LIKE ? AND name NOT LIKE symbol")
            .prepare();
    List<Cursor> cursors = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      cursors.add(query.cursor().setString(1, "u-1%"));
      cursors.getLast().inList(0).addString("SYM2").addString("SYM5");
    }
    List<String> expected = rows(cursors.getFirst().execute());
    assertThat(expected).isNotEqualTo(List.of("0 0"));
    for (int round = 0; round < 2; round++) {
      for (Cursor cursor : cursors) {
        assertThat(rows(cursor.execute())).isEqualTo(expected);
      }
    }
    assertThat(eddy.stats().evictions()).isZero();
  }

  @Test
  void manyPausedScansFitAndEachGoesOnWhereItWas() {
    Table ticks = Ticks.open(eddy, 1);
    for (Select select :
        List.of(
            ticks.select().where("name LIKE 'u-%'").limit(9000),
            ticks.select().where("id IS NULL OR symbol = 'SYM3'").reverse())) {
      Query query = select.prepare();
      List<Long> expected = Trades.rowsOf(query.cursor().execute());
      List<Cursor> paused = Stream.generate(() -> query.cursor().execute()).limit(25).toList();
      List<List<Long>> found = Stream.<List<Long>>generate(ArrayList::new).limit(25).toList();
      for (boolean more = true; more; ) {
        more = false;
        for (Cursor cursor : paused) {
          more |= cursor.next();
        }
        // Read only after the others have run, and have had this one's memory.
        for (int i = 0; more && i < paused.size(); i++) {
          Batch batch = paused.get(i).batch();
          for (int row = 0; row < batch.rowCount(); row++) {
            long number = batch.rowIndex(row);
            found.get(i).add(number);
            assertThat(batch.strings(3).getString(row))
                .isEqualTo(Ticks.hasKey(number) ? Ticks.name(number) : "");
          }
        }
      }
      assertThat(found).containsOnly(expected);
      query.close();
    }
  }

  @Test
  void pausedScansGiveUpWhatOtherThreadsHaveReadAhead() {
    // With no thread that comes to help, the driver runs the tasks itself, the same way each time.
    pauseParallelScans(Eddy.builder().parallelism(4, _ -> {}), 0);
    pauseParallelScans(Eddy.builder().parallelism(4), 0);
  }

  @Test
  void aRequestWaitsForAPausedScansHelpersRatherThanFail() {
    pauseParallelScans(Eddy.builder().parallelism(4).cacheLimit(0), 50);
  }

  /// Holds up any helper that reads, as a busy machine does when it takes the core away.
  private record StallingSource(ByteSource source, long millis) implements ByteSource {
    @Override
    public String name() {
      return source.name();
    }

    @Override
    public long size() {
      return source.size();
    }

    @Override
    public void read(ReadRequest request) {
      if (WorkerPool.isHelping()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
      }
      source.read(request);
    }

    @Override
    public void close() {
      source.close();
    }
  }

  private static void pauseParallelScans(Eddy.Builder engine, long stallMillis) {
    int rows = 400_000;
    try (Eddy shared = engine.simd(false).memoryLimit(LIMIT).build()) {
      byte[] file = Numbers.bytes(shared, rows, new Numbers.Column("v", Trades::noise));
      Table table = shared.open(new StallingSource(new ScriptedSource(file), stallMillis));
      Query query = table.select("v", "v // 2").prepare();
      List<Cursor> paused = Stream.generate(query::cursor).limit(60).toList();
      long[] next = new long[paused.size()];
      for (int i = 0; i < next.length; i++) {
        for (paused.get(i).execute(); next[i] < 150_000 + 1000L * i; ) {
          next[i] = readBatch(paused.get(i), next[i]);
        }
      }
      for (int i = 0; i < next.length; i++) {
        while (next[i] < rows) {
          next[i] = readBatch(paused.get(i), next[i]);
        }
        assertThat(paused.get(i).next()).isFalse();
      }
    }
  }

  /// Checks that the next batch starts at `row`, and returns the row after it.
  private static long readBatch(Cursor cursor, long row) {
    assertThat(cursor.next()).isTrue();
    Batch batch = cursor.batch();
    for (int i = 0; i < batch.rowCount(); i++) {
      if (batch.rowIndex(i) != row + i || batch.longs(1).get(i) != Trades.noise(row + i) / 2) {
        throw new AssertionError("row " + (row + i) + " is wrong or missing");
      }
    }
    return row + batch.rowCount();
  }

  @Test
  void hundredsOfLookupsThatWereNotDrainedFit() {
    Query query = Ticks.open(eddy, 1).select("id").where("id = ?").prepare();
    List<Cursor> cursors = Stream.generate(query::cursor).limit(900).toList();
    for (int row = 0; row < cursors.size(); row++) {
      assertThat(cursors.get(row).setLong(0, Ticks.id(row)).execute().next()).isTrue();
    }
    for (int row = 0; row < cursors.size(); row++) {
      assertThat(cursors.get(row).batch().longs(0).get(0)).isEqualTo(Ticks.id(row));
    }
  }

  @Test
  void cursorsDroppedWithABatchOutAreReclaimed() throws Exception {
    Query query = Ticks.open(eddy, 1).select("name", "id").where("id <> 5").prepare();
    for (int request = 0; request < 600; request++) {
      onThreadThatEnds(() -> {
        Cursor cursor = query.cursor();
        assertThat(cursor.onReady(cursor::cancel).execute().next()).isTrue();
      });
    }
    assertThat(eddy.stats().executionsAbandoned()).isPositive();
  }

  @Test
  void aDroppedCursorLetsGoOfItsTableButNotWhileAColumnIsHeld() throws Exception {
    TableRef ref = new TableRef(Ticks.open(eddy, 1));
    CompletableFuture<Void> released = ref.current().whenReleased();
    AtomicReference<LongColumn> column = new AtomicReference<>();
    onThreadThatEnds(() -> {
      Cursor cursor = ref.select("id").prepare().cursor().execute();
      cursor.next();
      column.set(cursor.batch().longs(0));
    });
    ref.replace(Ticks.open(eddy, 2));
    System.gc();
    assertThat(eddy.memoryUsed()).isPositive();
    assertThat(column.get().get(7)).isEqualTo(Ticks.id(7));
    assertThat(released).isNotDone();

    column.set(null);
    for (int tries = 0; tries < 100 && !released.isDone(); tries++) {
      System.gc();
      Thread.sleep(10);
      assertThat(eddy.memoryUsed()).isNotNegative();
    }
    assertThat(released).isCompleted();
  }

  @Test
  void aCursorClosedUnderALiveReaderKeepsItsBatchButNotItsTable() throws Exception {
    TableRef ref = new TableRef(Ticks.open(eddy, 1).index("id"));
    CompletableFuture<Void> released = ref.current().whenReleased();
    Cursor cursor = ref.select("id").prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    onThreadThatEnds(() -> {
      cursor.close();
      ref.close();
    });
    assertThat(released).isCompleted();
    assertThat(cursor.batch().longs(0).get(7)).isEqualTo(Ticks.id(7));
    assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void aCursorWhoseReaderHasEndedIsFreedAtOnce() throws Exception {
    Table table = Ticks.open(eddy, 1);
    Cursor cursor = table.select("id").prepare().cursor();
    onThreadThatEnds(() -> cursor.execute().next());
    table.close();
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void overlappingCallsThrowAndSoDoAllLaterOnes() throws Exception {
    Cursor cursor = Ticks.open(eddy, 1).select("id").prepare().cursor();
    List<Throwable> thrown = new ArrayList<>();
    RoaringBitmap intruding =
        new RoaringBitmap() {
          @Override
          public void add(long from, long to) {
            FutureTask<Cursor> other = new FutureTask<>(cursor::execute);
            Thread.ofVirtual().start(other);
            thrown.add(Assertions.catchThrowable(other::get).getCause());
          }
        };
    assertThatThrownBy(() -> cursor.collect(intruding)).hasMessageContaining("two threads at once");
    assertThat(thrown).singleElement().isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(cursor::execute).hasMessageContaining("two threads at once");
    cursor.close();
  }

  @Test
  void threadsMayTakeTurns() throws Exception {
    Cursor cursor = Ticks.open(eddy, 1).select("id").prepare().cursor();
    onThreadThatEnds(cursor::execute);
    onThreadThatEnds(cursor::next);
    assertThat(cursor.batch().rowCount() + drain(cursor)).isEqualTo(Ticks.ROWS);
  }
}
