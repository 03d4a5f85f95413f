package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Poll;
import dev.eddy.data.Batch;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CancelledException;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/// A cursor of a [Session], beside what a model says of it.
final class CursorState {
  private enum Phase {
    IDLE,
    RUNNING,
    DONE
  }

  private final Rig rig;
  private final Session.QueryState query;
  private final Cursor cursor;
  private Phase phase = Phase.IDLE;
  private boolean closed;
  private boolean everBound;
  private boolean cancelled;
  private boolean timesOut;

  // The execution under way.
  private Request request;
  private Session.TableState table;
  private List<Row> expected;
  private int delivered;

  /// The latest batch, which may since have gone stale, and its rows.
  private Batch batch;

  private List<Row> batchRows;
  private boolean batchIsCurrent;

  CursorState(Rig rig, Session.QueryState query) {
    this.rig = rig;
    this.query = query;
    cursor = query.query.cursor();
  }

  private boolean isClosed() {
    return closed || query.isClosed();
  }

  void perform(Session.Action action, Random random) {
    try {
      switch (action) {
        case EXECUTE -> execute(random);
        case NEXT -> next();
        case POLL -> {
          rig.hold();
          step(cursor::poll);
        }
        case READ_TO_THE_END -> {
          while (phase == Phase.RUNNING) {
            next();
          }
        }
        case REBIND -> rebind(random);
        case MISUSE -> misuse(random);
        case READ_A_STALE_BATCH -> readStaleBatch();
        case RESET -> reset();
        case CANCEL -> {
          cursor.cancel();
          cancelled = true;
        }
        case INTERRUPT -> interrupt();
        case SET_TIMEOUT -> setTimeout(Values.pick(List.of(0L, 0L, 1L, Long.MAX_VALUE), random));
        case CLOSE_CURSOR -> {
          cursor.close();
          closed = true;
        }
        case CLOSE_CURSOR_ON_ANOTHER_THREAD -> {
          CompletableFuture.runAsync(cursor::close, Thread.ofPlatform()::start).join();
          closed = true;
        }
        default -> throw new AssertionError(action);
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(phase + " on " + query.model + " for " + request, e);
    }
  }

  private void execute(Random random) {
    if (!everBound && !isClosed() && query.model.hasParameters() && random.nextInt(4) == 0) {
      Expect.refusal(cursor::execute, BadQueryException.class);
    }
    request = query.model.request(random);
    batchIsCurrent = false;
    if (Expect.unless(isClosed(), this::start)) {
      everBound = true;
      table = query.target.current;
      expected = query.model.answer(request, table.deleted).rows();
      delivered = 0;
      phase = Phase.RUNNING;
      cancelled = timesOut;
      for (long started = System.nanoTime(); timesOut && System.nanoTime() == started; ) {
        Thread.onSpinWait();
      }
    }
  }

  /// After a swap, row numbers may be refused as those of an earlier version. Holding the current
  /// version must then let them through.
  private void start() {
    query.model.bind(cursor);
    if (!query.target.wasReplaced || !request.namesRows()) {
      request.start(cursor);
      return;
    }
    try {
      request.start(cursor);
    } catch (BadQueryException e) {
      assertThat(e).hasMessageContaining("replaced since these row numbers were found");
      request.start(cursor.holdVersion());
      cursor.releaseVersion();
      Tally.add("row numbers refused after a swap");
    }
  }

  private void next() {
    rig.drain();
    step(() -> cursor.next() ? Poll.BATCH : Poll.DONE);
  }

  private void step(Supplier<Poll> step) {
    batchIsCurrent = false;
    Runnable refused = () -> assertThat(step.get()).as("a step that must be refused").isNull();
    if (isClosed()) {
      Expect.refusal(refused, IllegalStateException.class, CancelledException.class);
      phase = Phase.IDLE;
    } else if (phase == Phase.IDLE) {
      Expect.refusal(refused, IllegalStateException.class);
    } else if (phase == Phase.DONE) {
      assertThat(step.get()).isEqualTo(Poll.DONE);
    } else if (cancelled) {
      Expect.refusal(refused, CancelledException.class);
      phase = Phase.IDLE;
    } else {
      accept(step.get());
    }
  }

  private void accept(Poll poll) {
    if (poll == Poll.BATCH) {
      batch = cursor.batch();
      batchRows = Row.of(batch);
      batchIsCurrent = true;
      int end = Math.min(delivered + batchRows.size(), expected.size());
      assertThat(batchRows).isNotEmpty();
      Row.assertSame(batchRows, expected.subList(delivered, end));
      delivered = end;
      Tally.addIf(table.closed, "batches read from a table that was swapped out");
    } else {
      Expect.refusal(cursor::batch, IllegalStateException.class);
    }
    if (poll == Poll.DONE) {
      assertThat(delivered).isEqualTo(expected.size());
      assertThat(cursor.stats().rowsReturned()).isEqualTo(delivered);
      phase = Phase.DONE;
      Tally.add("executions read to their end");
    }
  }

  /// None of this may change the execution under way.
  private void rebind(Random random) {
    everBound = true;
    Runnable call =
        () -> {
          query.model.rebind(cursor, random);
          if (!query.model.scans()) {
            cursor.clearKeys();
          }
          cursor.clearRows();
        };
    Expect.unless(isClosed(), call);
  }

  private void misuse(Random random) {
    int index = random.nextInt(-1, query.query.parameterCount() + 1);
    long rows = query.model.rowCount();
    if (random.nextBoolean()) {
      everBound = true;
      List<Runnable> setters =
          List.of(
              () -> cursor.setLong(index, random.nextLong()),
              () -> cursor.setDouble(index, Double.NaN),
              () -> cursor.setDecimal(index, random.nextLong(), random.nextInt()),
              () -> cursor.setDate(index, random.nextLong()),
              () -> cursor.setTime(index, random.nextLong(), TimeUnit.DAYS),
              () -> cursor.setTimestamp(index, random.nextLong(), TimeUnit.DAYS),
              () -> cursor.setString(index, "half of \uD83D"),
              () ->
                  cursor.setString(
                      index, MemorySegment.ofArray(new byte[] {-1}), 0, random.nextInt(-1, 3)),
              () -> cursor.setBytes(index, MemorySegment.NULL, random.nextLong(), random.nextInt()),
              () -> cursor.inList(index).addLong(1).addString("a"),
              () -> cursor.addKey(1).addKey("a"),
              () -> cursor.addKey(MemorySegment.NULL, random.nextLong(), random.nextInt()));
      mayBeRefused(Values.pick(setters, random));
      return;
    }
    List<Runnable> starts =
        List.of(
            () -> cursor.execute(-1, rows),
            () -> cursor.execute(rows + 1, rows),
            () -> cursor.take(new long[] {0, rows}, 2),
            () -> cursor.take(new long[] {-1}, 1),
            () -> cursor.take(new long[1], random.nextBoolean() ? 2 : -1));
    assertThat(mayBeRefused(Values.pick(starts, random))).isTrue();
    // A start that is refused may or may not have abandoned the execution before it.
    reset();
  }

  private boolean mayBeRefused(Runnable call) {
    return Expect.mayRefuse(
        call,
        BadQueryException.class,
        IllegalArgumentException.class,
        IndexOutOfBoundsException.class,
        isClosed() ? IllegalStateException.class : BadQueryException.class);
  }

  private void readStaleBatch() {
    if (batchIsCurrent && !isClosed()) {
      Row.assertSame(Row.of(batch), batchRows);
    } else if (batch != null) {
      Expect.mayRefuse(() -> Row.assertSame(Row.of(batch), batchRows), IllegalStateException.class);
    }
  }

  void withBatch(BiConsumer<Batch, List<Row>> use) {
    if (batchIsCurrent && !isClosed()) {
      use.accept(batch, batchRows);
    }
  }

  private void reset() {
    Expect.unless(isClosed(), cursor::reset);
    batchIsCurrent = false;
    phase = Phase.IDLE;
  }

  private void interrupt() {
    cancelled = true;
    Thread.currentThread().interrupt();
    try {
      next();
    } finally {
      assertThat(Thread.interrupted()).as("the interrupt is kept").isTrue();
    }
  }

  private void setTimeout(long nanos) {
    Expect.unless(isClosed(), () -> cursor.setTimeout(nanos, TimeUnit.NANOSECONDS));
    timesOut = nanos == 1;
  }

  /// A cursor that another thread closed keeps its batch until its own thread calls again.
  void finish() {
    if (closed) {
      Expect.unless(true, cursor::reset);
    }
  }
}
