package dev.eddy.fuzz.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Compares [RandomStatement]s with DuckDB. A statement's seed decides its text and its engine, and
/// the seeds of one run count up.
class RandomStatementsTest {
  private static final long SEED = Long.getLong("eddy.fuzz.seed", 1);
  private static final long SECONDS = Long.getLong("eddy.fuzz.seconds", 0);
  private static final long COUNT =
      Long.getLong("eddy.fuzz.count", SECONDS > 0 ? Long.MAX_VALUE : 2000);
  private static final boolean KEEP_GOING = Boolean.getBoolean("eddy.fuzz.keepGoing");
  private static final int THREADS = Integer.getInteger("eddy.fuzz.threads", 2);
  private static final Oracle.Setup[] SETUPS = Oracle.Setup.values();

  @TempDir Path directory;

  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final LongAdder tried = new LongAdder();
  private final LongAdder answered = new LongAdder();
  private final LongAdder withRows = new LongAdder();
  private final LongAdder spilled = new LongAdder();
  private final LongAdder disputed = new LongAdder();

  @Test
  void aFewAgreeWithDuckDb() throws Exception {
    compare(-200, 200, 0);
  }

  /// It runs with the campaigns, where spans check their own bounds.
  @Test
  @Tag("slow")
  @Tag("campaign")
  void manyAgreeWithDuckDb() throws Exception {
    compare(SEED, COUNT, SECONDS);
  }

  /// @param seconds 0 for no limit
  private void compare(long firstSeed, long count, long seconds) throws Exception {
    long start = System.nanoTime();
    long nanos = seconds > 0 ? TimeUnit.SECONDS.toNanos(seconds) : Long.MAX_VALUE;
    AtomicLong taken = new AtomicLong();
    Callable<@Nullable Void> worker =
        () -> {
          try (Oracle oracle = new Oracle(Files.createTempDirectory(directory, "tables"), SETUPS)) {
            SampleTables.load(oracle);
            for (long next = taken.getAndIncrement();
                next < count
                    && (KEEP_GOING || failures.isEmpty())
                    && System.nanoTime() - start < nanos;
                next = taken.getAndIncrement()) {
              compare(oracle, firstSeed + next);
            }
          }
          return null;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
      for (Future<@Nullable Void> done : threads.invokeAll(Collections.nCopies(THREADS, worker))) {
        done.get();
      }
    }
    System.out.printf(
        "%s statements in %d s: DuckDB answered %s, %s had rows, %s spilled, %s disputed, %d failed%n",
        tried,
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
        answered,
        withRows,
        spilled,
        disputed,
        failures.size());
    failures.stream().sorted(Comparator.comparingInt(String::length)).forEach(System.out::println);
    assertThat(failures).isEmpty();
    if (tried.sum() >= 100) {
      assertThat(answered.sum())
          .as("statements that DuckDB answers")
          .isGreaterThan(tried.sum() * 9 / 10);
      assertThat(withRows.sum()).as("statements with rows").isGreaterThan(tried.sum() / 2);
      assertThat(disputed.sum())
          .as("statements on which DuckDB disagrees with itself")
          .isLessThan(tried.sum() / 50);
      assertThat(spilled.sum()).as("statements that spill").isPositive();
    }
  }

  private void compare(Oracle oracle, long seed) throws SQLException {
    String sql = RandomStatement.of(seed);
    Oracle.Setup setup = SETUPS[Math.floorMod(seed, SETUPS.length)];
    tried.increment();
    Answer expected;
    try {
      expected = oracle.expected(sql, List.of());
    } catch (SQLException _) {
      // DuckDB lacks some kinds of correlation.
      return;
    }
    String failure = failure(oracle, setup, sql, expected);
    Answer second = failure == null ? null : oracle.expectedUnoptimized(sql);
    if (second != null && failure(oracle, setup, sql, second) == null) {
      // DuckDB disagrees with itself, and without its optimizer agrees with Eddy.
      disputed.increment();
    } else if (failure != null) {
      failures.add(
          "-Deddy.fuzz.seed=%d -Deddy.fuzz.count=1 (%s)%n%s%n%s%n"
              .formatted(seed, setup, sql, failure));
    }
    answered.increment();
    withRows.add(expected.rows().isEmpty() ? 0 : 1);
    spilled.add(oracle.spilledBytes() > 0 ? 1 : 0);
  }

  private static @Nullable String failure(
      Oracle oracle, Oracle.Setup setup, String sql, Answer expected) {
    try {
      return oracle.difference(setup, sql, List.of(), expected);
    } catch (RuntimeException | AssertionError e) {
      return e
          + " at "
          + List.of(e.getStackTrace()).subList(0, Math.min(5, e.getStackTrace().length));
    }
  }
}
