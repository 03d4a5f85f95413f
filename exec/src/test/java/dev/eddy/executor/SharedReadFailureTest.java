package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.sources.ScriptedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// One cursor's failed read is not the failure of those that come after it.
class SharedReadFailureTest {
  private static final List<Long> ALL_ROWS = LongStream.range(0, Trades.ROWS).boxed().toList();

  private final ScriptedSource source = new ScriptedSource(Trades.bytes());
  private final Eddy eddy = Eddy.builder().cacheLimit(0).simd(false).build();
  private final Table table = eddy.open(source);
  private final Query query = table.select().prepare();

  @AfterEach
  void close() {
    table.close();
    assertThat(eddy.memoryUsed()).isZero();
    eddy.close();
  }

  /// Returns a cursor that has given one batch, and has not yet met the read that failed.
  private Cursor pauseWithFailedReadAhead() {
    for (int read = 0; read < 20; read++) {
      Cursor cursor = query.cursor();
      source.failRead(read);
      try {
        cursor.execute().next();
        assertThat(source.failureIsPending()).as("the failure is still to come").isFalse();
        return cursor;
      } catch (EddyIoException firstBatchNeededIt) {
        cursor.close();
      }
    }
    throw new AssertionError("nothing was read ahead");
  }

  @Test
  void aLaterCursorReadsAgainAndSoMendsThePausedOne() {
    Cursor paused = pauseWithFailedReadAhead();
    int seen = paused.batch().rowCount();

    assertThat(Trades.rowsOf(query.cursor().execute())).isEqualTo(ALL_ROWS);
    assertThat(Trades.rowsOf(paused)).isEqualTo(ALL_ROWS.subList(seen, Trades.ROWS));
  }

  @Test
  void laterCursorsWaitForTheNewReadAndAreWoken() {
    pauseWithFailedReadAhead();
    source.hold();
    List<Cursor> cursors = new ArrayList<>();
    List<AtomicInteger> wakes = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      AtomicInteger woken = new AtomicInteger();
      Cursor cursor = query.cursor().onReady(woken::incrementAndGet).execute();
      for (Poll poll = cursor.poll(); poll != Poll.WAITING; poll = cursor.poll()) {
        assertThat(poll).isNotEqualTo(Poll.DONE);
      }
      cursors.add(cursor);
      wakes.add(woken);
    }
    wakes.forEach(woken -> woken.set(0));
    source.deliverAll();

    assertThat(wakes).allSatisfy(woken -> assertThat(woken).hasPositiveValue());
    for (Cursor cursor : cursors) {
      assertThat(Trades.rowsOf(cursor)).endsWith(Trades.ROWS - 1L);
    }
  }
}
