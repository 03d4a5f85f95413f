package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.io.cache.Segment;
import dev.eddy.testkit.sources.ScriptedSource;
import dev.eddy.testkit.tables.NormalForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// More threads change how long an execution takes, and nothing else.
@Timeout(120)
class ParallelTest {
  private static final List<Function<Table, Select>> QUERIES =
      List.of(
          t -> t.select("id", "upper(symbol)", "note", "size + 1").where("size < 20"),
          t -> t.select("id").where("marker = 500"),
          t -> t.select("note").where("size < 5").limit(2000),
          t -> t.select("count(*)", "min(noise)", "max(price)").where("size > 3"),
          t -> t.select("first(note)", "last(price)", "count(DISTINCT size)").where("marker = 500"),
          t ->
              t.select(
                      "symbol",
                      "sum(size)",
                      "first(id)",
                      "last(price)",
                      "max(note)",
                      "count(DISTINCT size)")
                  .groupBy("symbol", "marker"),
          t -> t.select("id // 100 AS k", "count(*)", "last(note)").groupBy("k"),
          t -> t.select("noise % 2000 AS k", "sum(size)", "first(id)", "last(id)").groupBy("k"),
          t ->
              t.select("noise % 50000 AS k", "count(*) AS n", "last(symbol)")
                  .groupBy("k")
                  .orderBy("n DESC")
                  .limit(50),
          t -> t.select("id", "note").orderBy("size DESC").limit(700),
          t -> t.select("note").where("size < 9").orderBy("id DESC").limit(3),
          t -> t.select("id").orderBy("symbol", "price DESC").limit(5),
          t -> t.select("note").where("size < 30").orderBy("symbol DESC", "size"));

  private final ScriptedSource source = new ScriptedSource(Trades.bytes());

  private static Eddy.Builder engine() {
    return Eddy.builder().simd(false).cacheLimit(0);
  }

  private static Cursor cursor(Select select) {
    return select.prepare().cursor();
  }

  private static List<Thread> workers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("eddy-worker-"))
        .toList();
  }

  /// Runs each task on a thread of its own, and waits for it: helpers then get as far ahead of the
  /// driver as they can, every time.
  private static void runAhead(Runnable task) {
    try {
      Thread.ofPlatform().start(task).join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void everyKindOfQueryGivesTheRowsOfOneThread() {
    try (Eddy one = engine().build();
        Eddy racing = engine().parallelism(3).build();
        Eddy ahead = engine().parallelism(2, ParallelTest::runAhead).build()) {
      for (Function<Table, Select> query : QUERIES) {
        List<String> expected =
            NormalForm.rows(cursor(query.apply(one.open(Trades.file()))).execute());
        assertThat(expected).isNotEmpty();
        for (Table table :
            List.of(racing.open(Trades.file()), ahead.open(new ScriptedSource(Trades.bytes())))) {
          Cursor cursor = cursor(query.apply(table));
          assertThat(NormalForm.rows(cursor.execute()))
              .as("query %d", QUERIES.indexOf(query))
              .isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void batchesOutliveTheSegmentsThatHelpersHaveMovedPast() {
    try (Eddy eddy = engine().batchRows(1000).parallelism(4, ParallelTest::runAhead).build()) {
      Cursor cursor = cursor(eddy.open(source).select()).execute();
      long next = 0;
      while (cursor.next()) {
        assertThat(cursor.batch().rowIndex(0)).isEqualTo(next);
        Trades.checkValues(cursor.batch());
        next += cursor.batch().rowCount();
      }
      assertThat(next).isEqualTo(Trades.ROWS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"symbol", "noise % 2000"})
  void floatSumsAreTheSameEachTimeAndAtAnyParallelismAboveOne(String key) {
    Set<List<String>> answers = new HashSet<>();
    for (int threads = 2; threads <= 4; threads++) {
      try (Eddy eddy = engine().parallelism(threads).build()) {
        Cursor cursor = cursor(eddy.open(Trades.file()).select("sum(price)").groupBy(key));
        answers.add(NormalForm.rows(cursor.execute()));
        answers.add(NormalForm.rows(cursor.execute()));
      }
    }
    assertThat(answers).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"keeps", "rejects", "runs in place"})
  void theDriverFinishesAloneIfTheExecutorIsOfNoHelp(String manner) {
    List<Runnable> offered = new ArrayList<>();
    Executor executor =
        task -> {
          offered.add(task);
          if (manner.equals("rejects")) {
            throw new RejectedExecutionException();
          } else if (manner.equals("runs in place")) {
            task.run();
          }
        };
    try (Eddy eddy = engine().parallelism(3, executor).build()) {
      Cursor cursor = cursor(eddy.open(source).select("id").where("size < 9"));

      assertThat(Trades.rowsOf(cursor.execute()))
          .isEqualTo(Trades.rowsWhere(row -> Trades.size(row) < 9));
      assertThat(offered).hasSizeBetween(1, 2);
    }
    if (manner.equals("keeps")) {
      // A task that runs after the engine has closed finds nothing to do.
      offered.forEach(Runnable::run);
    }
  }

  @Test
  void threadsStartForALargeExecutionAndEndWithTheEngine() {
    List<Thread> before = workers();
    List<Thread> started;
    try (Eddy eddy = engine().parallelism(3).build()) {
      Table table = eddy.open(source);
      for (Select small :
          List.of(
              table.select().where("id BETWEEN 300000 AND 310000"),
              table.select("count(*)", "max(noise)"),
              table.select().limit(10))) {
        assertThat(Trades.rowsOf(cursor(small).execute())).isNotEmpty();
      }
      assertThat(workers()).isSubsetOf(before);

      Trades.rowsOf(cursor(table.select("id").where("size = 1")).execute());
      started = workers().stream().filter(thread -> !before.contains(thread)).toList();
      assertThat(started).hasSizeBetween(1, 2);
    }
    assertThat(started).noneMatch(Thread::isAlive);
  }

  @Test
  void helpersCountInTheCursorsStatsAndStopSoonAfterALimit() {
    try (Eddy eddy = engine().splitRows(8192).parallelism(2, ParallelTest::runAhead).build()) {
      Table table = eddy.open(source);
      List<Segment> segments = Trades.segments(table, "noise");
      Cursor some = cursor(table.select("noise").where("id < 400000"));
      Trades.rowsOf(some.execute());

      assertThat(some.stats().rowsReturned()).isEqualTo(400_000);
      assertThat(some.stats().rowsPruned()).isEqualTo(Trades.ROWS - 49 * 8192);
      assertThat(some.stats().bytesRead()).isGreaterThan(4L * 8 * Trades.CHUNK_ROWS);
      assertThat(source.readsOf(segments)).containsExactly(1L, 1L, 1L, 1L, 0L);

      source.forgetReads();
      assertThat(Trades.rowsOf(cursor(table.select("noise").limit(140_000)).execute()))
          .hasSize(140_000);
      assertThat(source.readsOf(segments)).containsExactly(1L, 1L, 0L, 0L, 0L);
    }
  }

  /// The rows before the failure, and then its message.
  private static List<Object> outcome(Eddy.Builder engine, Function<Table, Select> query) {
    try (Eddy eddy = engine.build()) {
      Cursor cursor = cursor(query.apply(eddy.open(new ScriptedSource(Trades.bytes())))).execute();
      List<Long> rows = new ArrayList<>();
      Throwable failure =
          catchThrowable(() -> {
            while (cursor.next()) {
              Trades.addRows(cursor.batch(), rows);
            }
          });
      return List.of(rows, String.valueOf(failure));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scan", "limit", "sum", "sort"})
  void theFirstFailureInRowOrderIsTheOneThrown(String kind) {
    // From row 300,000 on, each row overflows with a message of its own.
    String failing = "id * 30744573456183";
    Function<Table, Select> query =
        table ->
            switch (kind) {
              case "scan" -> table.select(failing);
              case "limit" -> table.select(failing).limit(290_000);
              case "sum" -> table.select("max(" + failing + ")");
              default -> table.select("id").orderBy(failing).limit(3);
            };
    List<Object> expected = outcome(engine(), query);

    assertThat(expected.get(1).toString()).contains(kind.equals("limit") ? "null" : "300000");
    assertThat(outcome(engine().parallelism(3), query)).isEqualTo(expected);
    assertThat(outcome(engine().parallelism(3, ParallelTest::runAhead), query)).isEqualTo(expected);
  }

  @Test
  void aFailedReadFailsTheExecutionAndNotTheCursor() {
    try (Eddy eddy = engine().parallelism(2, ParallelTest::runAhead).build()) {
      Cursor cursor = cursor(eddy.open(source).select("max(noise % 10)"));
      source.failRead(2);

      assertThatThrownBy(() -> cursor.execute().next()).isInstanceOf(EddyIoException.class);
      assertThat(NormalForm.rows(cursor.execute())).singleElement().asString().endsWith(":9}");
    }
  }

  @Test
  void theDriverGoesOnAloneWhenHelpersRunOutOfMemory() {
    Function<Table, Select> query = table -> table.select("noise", "note").where("size < 500");
    List<Object> expected = outcome(engine().memoryLimit(6 << 20), query);

    assertThat(expected.get(1)).isEqualTo("null");
    assertThat(
            outcome(engine().memoryLimit(6 << 20).parallelism(32, ParallelTest::runAhead), query))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void pollingLosesNoWakeUpWhateverOrderReadsEndIn(int seed) throws InterruptedException {
    try (Eddy eddy = engine().splitRows(30_000).parallelism(3).build()) {
      Semaphore ready = new Semaphore(0);
      Cursor cursor = cursor(eddy.open(source).select("note").where("size < 9 AND noise > 0"));
      cursor.onReady(ready::release).execute();
      source.hold();
      Thread disk =
          Thread.ofPlatform()
              .start(() -> {
                Random random = new Random(seed);
                while (!Thread.interrupted()) {
                  if (source.heldCount() > 0) {
                    source.deliverOne(random);
                  }
                  LockSupport.parkNanos(random.nextInt(200_000));
                }
              });
      List<Long> rows = new ArrayList<>();
      try {
        for (Poll poll = cursor.poll(); poll != Poll.DONE; poll = cursor.poll()) {
          if (poll == Poll.BATCH) {
            Trades.addRows(cursor.batch(), rows);
          } else if (poll == Poll.WAITING) {
            ready.acquire();
          }
        }
      } finally {
        disk.interrupt();
        disk.join();
      }
      assertThat(rows)
          .isEqualTo(Trades.rowsWhere(row -> Trades.size(row) < 9 && Trades.noise(row) > 0));
      assertThat(ready.availablePermits()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "execute", "cursor", "table", "engine"})
  void anExecutionCanBeEndedWhileHelpersWork(String how) {
    for (int batches = 3; batches < 12; batches++) {
      try (Eddy eddy = engine().splitRows(4096).parallelism(4).build()) {
        Table table = eddy.open(Trades.file());
        Cursor cursor = cursor(table.select()).execute();
        for (int i = 0; i < batches; i++) {
          cursor.next();
        }
        if (how.equals("execute")) {
          assertThat(Trades.rowsOf(cursor.execute(5, 20_005)))
              .hasSize(20_000)
              .startsWith(5L)
              .isSorted();
          continue;
        }
        runAhead(
            switch (how) {
              case "cancel" -> cursor::cancel;
              case "cursor" -> cursor::close;
              case "table" -> table::close;
              default -> eddy::close;
            });
        if (!how.equals("engine")) {
          Trades.checkValues(cursor.batch());
        }
        assertThatThrownBy(cursor::next)
            .isInstanceOfAny(CancelledException.class, IllegalStateException.class);
      }
    }
  }
}
