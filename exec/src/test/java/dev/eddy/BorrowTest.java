package dev.eddy;

import static dev.eddy.QueryListener.Outcome.ABANDONED;
import static dev.eddy.QueryListener.Outcome.CANCELLED;
import static dev.eddy.QueryListener.Outcome.FINISHED;
import static dev.eddy.QueryListener.Outcome.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.LongColumn;
import dev.eddy.error.CancelledException;
import dev.eddy.testkit.GarbageMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/// Cursors that a query lends for one request, and those who listen to its executions.
class BorrowTest {
  record Row(long id, long twice) {}

  private final Eddy eddy = Eddy.create();
  private final Table table = rows(1000).index("id");
  private final Query query = table.select("twice").where("id = ?").prepare();

  @AfterEach
  void close() {
    eddy.close();
  }

  private Table rows(int count) {
    return eddy.table(
        Row.class, LongStream.range(0, count).mapToObj(i -> new Row(i, 2 * i)).toList());
  }

  private long request(long id) {
    try (Cursor cursor = query.borrow()) {
      return sum(cursor.setLong(0, id));
    }
  }

  private static long sum(Cursor cursor) {
    long sum = 0;
    for (cursor.execute(); cursor.next(); ) {
      LongColumn values = cursor.batch().longs("TWICE");
      for (int row = 0; row < values.rowCount(); row++) {
        sum += values.get(row);
      }
    }
    return sum;
  }

  private static Cursor givenBack(Query query, Consumer<Cursor> use) {
    try (Cursor cursor = query.borrow()) {
      use.accept(cursor);
      return cursor;
    }
  }

  @Test
  void aRequestMakesNoGarbageEvenWithAListener() {
    AtomicLong heard = new AtomicLong();
    query.listen((_, _, rows) -> heard.addAndGet(rows));
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "borrowing",
        GarbageMeter.Run.LONG,
        () -> {
          // The second one passes through the spares.
          try (Cursor _ = query.borrow()) {
            if (request(21) != 42) {
              throw new AssertionError();
            }
          }
        });
    assertThat(heard).hasValue(eddy.stats().executionsFinished());
  }

  @Test
  void nothingOfARequestReachesTheNext() {
    Query list = table.select("twice").where("id IN ?").prepare();
    Cursor first =
        givenBack(
            list,
            cursor -> {
              cursor.inList(0).addLong(5);
              cursor.setRows(RoaringBitmap.bitmapOf(5)).setTimeout(1, TimeUnit.NANOSECONDS);
              cursor.setProfiling(true).execute().cancel();
            });
    try (Cursor cursor = list.borrow()) {
      assertThat(cursor).isSameAs(first);
      assertThatThrownBy(cursor::execute).hasMessageContaining("has no value");
      cursor.inList(0).addLong(7);
      assertThat(sum(cursor)).isEqualTo(14);
      assertThat(cursor.explain()).isEqualTo(list.explain());
    }
    Query lookup = table.select("twice").lookup("id").prepare();
    givenBack(lookup, cursor -> cursor.addKey(5));
    givenBack(lookup, cursor -> assertThat(sum(cursor.addKey(7))).isEqualTo(14));
  }

  @Test
  void anIdleCursorKeepsNoVersionOfItsTable() {
    Table old = rows(2);
    TableRef ref = new TableRef(old);
    Query all = ref.select("twice").prepare();
    givenBack(all, cursor -> assertThat(cursor.holdVersion().execute().next()).isTrue());
    ref.replace(rows(3));
    assertThat(old.whenReleased()).isDone();
    givenBack(all, cursor -> assertThat(sum(cursor)).isEqualTo(6));
  }

  @Test
  void anEarlierBorrowerCannotTouchALaterRequest() throws Exception {
    Cursor stale = givenBack(query, _ -> {});
    assertThatThrownBy(() -> stale.setLong(0, 1)).hasMessageContaining("borrowed cursor");
    try (ExecutorService other = Executors.newSingleThreadExecutor()) {
      Cursor theirs = other.submit(() -> query.borrow().setLong(0, 4).execute()).get();
      assertThat(theirs).isSameAs(stale);
      assertThat(other.submit(theirs::next).get()).isTrue();
      assertThatThrownBy(stale::batch).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(stale::next).isInstanceOf(IllegalStateException.class);
      stale.close();
      assertThat(givenBack(query, _ -> {})).isNotSameAs(theirs);
      assertThat(other.submit(() -> theirs.batch().longs(0).get(0)).get()).isEqualTo(8);
    }
  }

  @Test
  void virtualThreadsShareAFewCursors() throws Exception {
    Set<Cursor> seen = ConcurrentHashMap.newKeySet();
    Semaphore atOnce = new Semaphore(50);
    List<Future<Long>> answers = new ArrayList<>();
    try (ExecutorService requests = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 20_000; i++) {
        long id = i % 1000;
        atOnce.acquire();
        answers.add(
            requests.submit(() -> {
              try (Cursor cursor = query.borrow()) {
                seen.add(cursor.setLong(0, id));
                LockSupport.parkNanos(1000);
                return sum(cursor);
              } finally {
                atOnce.release();
              }
            }));
      }
    }
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).get()).isEqualTo(2L * (i % 1000));
    }
    // A borrower may just miss a cursor that is on its way back.
    assertThat(seen).hasSizeBetween(2, 200);
  }

  @Test
  void aBurstLeavesABoundedNumberBehind() {
    List<Cursor> burst = Stream.generate(query::borrow).limit(2000).toList();
    burst.forEach(Cursor::close);
    assertThat(burst).filteredOn(Cursor::isClosed).hasSizeBetween(800, 1000);
  }

  @Test
  void closingTheQueryEndsIdleAndBorrowedCursors() {
    Cursor out = query.borrow();
    assertThat(request(3)).isEqualTo(6);
    query.close();
    assertThatThrownBy(() -> out.setLong(0, 1)).hasMessageContaining("closed");
    out.close();
    assertThatThrownBy(query::borrow).hasMessageContaining("the query is closed");
    assertThat(eddy.stats().cursorBytes()).isZero();
  }

  @Test
  void aListenerHearsHowEachExecutionEndedUntilItIsStopped() {
    List<QueryListener.Outcome> heard = new ArrayList<>();
    Runnable stop = query.listen((outcome, _, _) -> heard.add(outcome));
    request(1);
    try (Cursor cursor = query.borrow()) {
      cursor.setLong(0, 1).execute().cancel();
      assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
      cursor.setTimeout(1, TimeUnit.NANOSECONDS).execute();
      assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
      cursor.execute();
    }
    stop.run();
    request(1);
    assertThat(heard).containsExactly(FINISHED, CANCELLED, TIMED_OUT, ABANDONED);
  }

  @Test
  void aListenerThatThrowsFailsNoRequest() throws InterruptedException {
    query.listen((_, _, _) -> {
      throw new IllegalStateException("broken");
    });
    List<Object> events = new ArrayList<>();
    Thread.ofPlatform()
        .uncaughtExceptionHandler((_, failure) -> events.add(failure.getMessage()))
        .start(() -> events.add(request(2)))
        .join();
    assertThat(events).containsExactly("broken", 4L);
  }
}
