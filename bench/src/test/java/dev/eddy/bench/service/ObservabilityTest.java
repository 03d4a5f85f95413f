package dev.eddy.bench.service;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.EngineStats;
import dev.eddy.Table;
import dev.eddy.bench.ChildJvm;
import dev.eddy.bench.service.Errand.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CancelledException;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ObservabilityTest {
  private static final int ROWS = 100_000;
  private static Path file;

  @BeforeAll
  static void write(@TempDir Path folder) {
    file = Ledger.write(folder.resolve("ledger"), ROWS, 0);
  }

  private static void drain(Cursor cursor) {
    while (cursor.next()) {
      assertThat(cursor.batch().rowCount()).isPositive();
    }
  }

  @Test
  void eachExecutionIsCountedOnceByHowItEnded() {
    try (Eddy eddy = Eddy.create()) {
      EngineStats stats = eddy.stats();
      Cursor cursor = eddy.open(file).select("amount * ?").prepare().cursor().setLong(0, 1);
      long openingBytes = stats.bytesRead();
      drain(cursor.execute());
      long misses = cursor.stats().cacheMisses();
      assertThat(misses).isPositive();
      assertThat(cursor.stats().cacheHits()).isZero();
      assertThat(stats.bytesRead() - openingBytes).isEqualTo(cursor.stats().bytesRead());
      drain(cursor.execute());
      assertThat(List.of(stats.cacheHits(), stats.cacheMisses(), cursor.stats().cacheHits()))
          .containsOnly(misses);
      assertThat(stats.rowsReturned()).isEqualTo(2 * ROWS);
      assertThat(stats.executionNanos()).isPositive();

      cursor.execute().execute().execute().reset();
      cursor.execute().cancel();
      assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
      assertThatThrownBy(() -> drain(cursor.setLong(0, Long.MAX_VALUE).execute()))
          .isInstanceOf(BadQueryException.class);
      assertThatThrownBy(() -> drain(cursor.setLong(0, 1).setTimeout(1, NANOSECONDS).execute()))
          .isInstanceOf(CancelledException.class);
      cursor.close();
      assertThat(stats.toString())
          .startsWith("2 executions finished, 3 abandoned, 1 cancelled, 1 timed out, 1 failed;");
    }
  }

  @Test
  void noCountIsLostBetweenThreads() {
    try (Eddy eddy = Eddy.create()) {
      Table table = eddy.open(file);
      IntStream.range(0, 8)
          .parallel()
          .forEach(_ -> {
            Errand take = new Errand(Kind.TAKE, Kind.TAKE.prepare(table::select), ROWS);
            IntStream.range(1_000, 1_250).forEach(take::run);
          });
      assertThat(eddy.stats().executionsFinished()).isEqualTo(2_000);
      assertThat(eddy.stats().rowsReturned()).isEqualTo(6_000);
    }
  }

  private static Recording recordEverything() {
    Recording recording = new Recording();
    recording.enable("dev.eddy.Query").withThreshold(Duration.ZERO);
    recording.enable("dev.eddy.Read").withThreshold(Duration.ZERO);
    recording.enable("dev.eddy.Eviction");
    return recording;
  }

  private static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
    return events.stream().filter(e -> e.getEventType().getName().equals(name)).toList();
  }

  @Test
  void eventsDescribeTheWorkButNotTheParameters(@TempDir Path folder) throws IOException {
    try (Recording recording = recordEverything();
        Eddy eddy = Eddy.builder().cacheLimit(300 << 10).build()) {
      recording.start();
      Cursor cursor = eddy.open(file).select().where("account <> ?").prepare().cursor();
      drain(cursor.setString(0, "a secret").execute());
      drain(cursor.execute(ROWS - 10, ROWS));
      recording.enable("dev.eddy.Query").withThreshold(Duration.ofHours(1));
      drain(cursor.execute(0, 10));
      recording.stop();
      recording.dump(folder.resolve("recording.jfr"));
      List<RecordedEvent> events = RecordingFile.readAllEvents(folder.resolve("recording.jfr"));

      List<RecordedEvent> queries = named("dev.eddy.Query", events);
      assertThat(queries).map(e -> e.getLong("rowsReturned")).containsExactly((long) ROWS, 10L);
      assertThat(queries.get(1).getStartTime()).isAfterOrEqualTo(queries.get(0).getEndTime());
      assertThat(queries.get(0).getString("query")).contains("account", "?");
      assertThat(queries.get(0).getString("table")).contains("ledger");
      assertThat(queries.get(0).getString("outcome")).isEqualTo("finished");
      assertThat(named("dev.eddy.Read", events).stream().mapToLong(e -> e.getLong("bytes")).sum())
          .isEqualTo(eddy.stats().bytesRead());
      assertThat(named("dev.eddy.Eviction", events))
          .isNotEmpty()
          .allMatch(e -> e.getString("cause").equals("cache limit") && e.getLong("bytes") > 0);
      assertThat(events.toString()).doesNotContain("secret");
    }
  }

  @Test
  void nothingAllocatesWhetherRecordingOrNot() throws Exception {
    ChildJvm child = ChildJvm.run(List.of("-XX:TieredStopAtLevel=1"), Garbage.class, file);
    assertThat(child.output().lines())
        .containsExactly("measured while off", "measured while recording");
  }

  @Test
  void noEventClassIsLoadedUntilARecordingStarts() throws Exception {
    ChildJvm child = ChildJvm.run(List.of("-Xlog:class+load"), Scan.class, file);
    assertThat(child.output()).contains("1 executions finished", "observe.Tracker");
    assertThat(
            child
                .output()
                .lines()
                .filter(line -> line.matches(".* (jdk\\.jfr|\\S+observe\\.\\w+Event).*")))
        .allMatch(line -> line.contains("jdk.jfr.FlightRecorder "));
  }

  @Test
  void runsInAnImageWithoutFlightRecorder() throws Exception {
    ChildJvm child = ChildJvm.run(List.of("--limit-modules=java.base"), Scan.class, file);
    assertThat(child.output()).startsWith("1 executions finished").doesNotContain(" 0 evictions");
  }

  /// Reads, evicts, and prints the engine's statistics.
  static final class Scan {
    private Scan() {}

    public static void main(String[] arguments) {
      try (Eddy eddy = Eddy.builder().cacheLimit(300 << 10).build()) {
        Table table = eddy.open(Path.of(arguments[0])).preload();
        new Errand(Kind.SCAN, table.select().prepare(), ROWS).run(0);
        System.out.println(eddy.stats());
      }
    }
  }

  /// Counts the garbage of lookups that read and evict, over all threads but the recorder's.
  static final class Garbage {
    private Garbage() {}

    public static void main(String[] arguments) {
      try (Eddy eddy = Eddy.builder().cacheLimit(600 << 10).readerThreads(1).build()) {
        Table table = eddy.open(Path.of(arguments[0]));
        Errand point = new Errand(Kind.POINT, Kind.POINT.prepare(table::select), ROWS);
        measure("while off", point, eddy.stats());
        try (Recording recording = recordEverything()) {
          recording.start();
          measure("while recording", point, eddy.stats());
        }
      }
    }

    private static void measure(String when, Errand point, EngineStats stats) {
      long evictions = stats.evictions();
      int[] lookups = {0};
      GarbageMeter.EDDY_THREADS.assertNoGarbage(
          "a lookup " + when,
          Run.LONG,
          () -> point.run(Errand.REACH + lookups[0]++ % 300 * 37_001L % (ROWS - 2 * Errand.REACH)));
      assertThat(stats.evictions()).isGreaterThan(evictions);
      assertThat(Thread.getAllStackTraces().keySet())
          .anyMatch(thread -> thread.getName().startsWith("eddy-"));
      System.out.println("measured " + when);
    }
  }
}
