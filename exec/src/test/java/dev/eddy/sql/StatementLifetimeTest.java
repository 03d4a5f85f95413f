package dev.eddy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.sources.ScriptedSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// However an execution ends, its operators hold nothing afterwards, and its cursor runs again.
/// Closing the engine fails if any other buffer is left.
class StatementLifetimeTest {
  @TempDir Path folder;

  static List<String> statements() {
    return Shop.STATEMENTS;
  }

  private List<Eddy.Builder> engines() {
    return List.of(
        Eddy.builder().batchRows(256).splitRows(256).parallelism(2),
        Internals.limitOperators(Eddy.builder(), 60_000).batchRows(256).spillDirectory(folder));
  }

  private static void assertNothingHeld(Eddy eddy) {
    assertThat(Internals.pool(eddy).usedBytes(Purpose.OPERATORS)).isZero();
  }

  @ParameterizedTest
  @MethodSource("statements")
  void itCanBeCancelledAtAnyStep(String sql) {
    List<List<String>> answers = new ArrayList<>();
    for (Eddy.Builder builder : engines()) {
      try (Eddy eddy = builder.build()) {
        Cursor cursor = Shop.open(eddy).prepare(sql).cursor();
        for (int cut = 0; stopsAfter(cursor, cut); cut += 1 + cut) {
          cursor.cancel();
          assertThatThrownBy(cursor::poll).isInstanceOf(CancelledException.class);
        }
        answers.add(Shop.rows(cursor));
        cursor.close();
        assertNothingHeld(eddy);
      }
    }
    assertThat(answers.getFirst()).isNotEmpty().isEqualTo(answers.getLast());
    assertThat(folder).isEmptyDirectory();
  }

  /// Takes so many steps of a new execution, and returns whether it has more.
  private static boolean stopsAfter(Cursor cursor, int steps) {
    cursor.execute();
    for (int step = 0; step < steps; ) {
      Poll poll = cursor.poll();
      if (poll == Poll.DONE) {
        return false;
      }
      step += poll == Poll.WAITING ? 0 : 1;
    }
    return true;
  }

  @ParameterizedTest
  @MethodSource("statements")
  @Tag("slow")
  void itCanPassItsDeadlineAnywhere(String sql) {
    try (Eddy eddy = engines().getFirst().build()) {
      Cursor cursor = Shop.open(eddy).prepare(sql).cursor();
      List<String> expected = Shop.rows(cursor);
      int missed = 0;
      for (long nanos = 1; ; nanos += 20_000 + nanos / 2, missed++) {
        try {
          assertThat(Shop.rows(cursor.setTimeout(nanos, TimeUnit.NANOSECONDS))).isEqualTo(expected);
          break;
        } catch (CancelledException e) {
          assertNothingHeld(eddy);
        }
      }
      assertThat(missed).isPositive();
    }
  }

  @ParameterizedTest
  @MethodSource("statements")
  @Tag("slow")
  void anyReadCanFail(String sql) {
    for (Eddy.Builder builder : engines()) {
      try (Eddy eddy = builder.cacheLimit(0).build()) {
        List<ScriptedSource> sources =
            List.of(new ScriptedSource(Shop.ORDERS), new ScriptedSource(Shop.USERS));
        Cursor cursor =
            eddy.catalog()
                .add("orders", eddy.open(sources.getFirst()).index("id"))
                .add("users", eddy.open(sources.getLast()))
                .prepare(sql)
                .cursor();
        List<String> expected = Shop.rows(cursor);
        int failures = 0;
        for (ScriptedSource source : sources) {
          for (int read = 0; !source.failureIsPending(); read += 1 + read / 4) {
            source.failRead(read);
            try {
              assertThat(Shop.rows(cursor)).isEqualTo(expected);
            } catch (EddyIoException e) {
              failures++;
            }
          }
          source.failRead(-1);
        }
        assertThat(failures).isPositive();
        assertThat(Shop.rows(cursor)).isEqualTo(expected);
        cursor.close();
        assertNothingHeld(eddy);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("statements")
  @Tag("slow")
  void aWarmExecutionMakesNoGarbage(String sql) {
    for (Eddy.Builder builder : engines()) {
      try (Eddy eddy = builder.simd(false).build()) {
        Cursor cursor = Shop.open(eddy).prepare(sql).cursor();
        GarbageMeter.EDDY_THREADS.assertNoGarbage(
            sql,
            GarbageMeter.Run.SHORT,
            () -> {
              cursor.execute();
              while (cursor.next()) {
                // Only the work matters.
              }
            });
      }
    }
  }

  @Test
  void aJoinThatDoesNotFitSaysWhatWouldHelp() {
    try (Eddy eddy = Eddy.builder().memoryLimit(8 << 20).build()) {
      Cursor cursor =
          Shop.open(eddy)
              .prepare(
                  "SELECT count(*) FROM (SELECT a.id + b.id AS k FROM orders a, orders b) x"
                      + " JOIN (SELECT a.id * b.id AS k FROM orders a, users b) y USING (k)")
              .cursor();
      assertThatThrownBy(() -> Shop.rows(cursor))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContaining("spillDirectory");
      assertNothingHeld(eddy);
    }
  }
}
