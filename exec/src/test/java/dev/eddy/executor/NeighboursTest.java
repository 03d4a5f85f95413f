package dev.eddy.executor;

import static dev.eddy.executor.Numbers.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.TableWriter;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.executor.Numbers.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Lookups beside every other kind of user at once, under one small memory limit.
@Tag("slow")
class NeighboursTest {
  private static final long LIMIT = 64 << 20;
  private static final int HOT_ROWS = 100_000;
  private static final Column[] COLUMNS = {
    new Column("id", row -> row), new Column("v", Trades::noise), new Column("u", NeighboursTest::u)
  };

  @TempDir Path folder;
  private final AtomicBoolean going = new AtomicBoolean(true);

  private static long u(long row) {
    return Long.reverse(row * 0x9E3779B97F4A7C15L);
  }

  private Path write(String name, int rows) throws IOException {
    Path directory = Files.createDirectory(folder.resolve(name));
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      Path file = directory.resolve("part.vortex");
      Numbers.write(eddy.write(file, Numbers.schema(COLUMNS)).open(), rows, COLUMNS);
    }
    return directory;
  }

  @Test
  void noneFailsAndTheLookupsSegmentsStayCached() throws Exception {
    Path hotFiles = write("hot", HOT_ROWS);
    Path largeFiles = write("large", 2_500_000);
    try (Eddy eddy = Eddy.builder().simd(false).memoryLimit(LIMIT).build();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      TableRef hot = new TableRef(eddy.open(hotFiles).index("id").preload());
      Table large = eddy.open(largeFiles);
      Cursor byKey = hot.select("v").lookup("id").prepare().cursor();
      Cursor bySum = hot.select("max(u)").where("id = ?").prepare().cursor();
      Future<long[]> lookups = threads.submit(() -> lookUp(byKey, bySum));
      try {
        List<Cursor> idle = idleCursors(hot);
        List<Cursor> slowReaders = slowReaders(large);

        List<Cursor> pausedScans = pausedScans(large);

        Future<?> writers = threads.submit(() -> writeFifty(eddy));
        List<Future<?>> repeated =
            List.of(
                repeatUntil(writers, threads, () -> overflow(large, "v", null)),
                repeatUntil(writers, threads, () -> overflow(large, null, "v")),
                repeatUntil(writers, threads, () -> indexBeyondTheLimit(eddy, largeFiles)),
                repeatUntil(writers, threads, () -> hot.replace(eddy.open(hotFiles).index("id"))),
                repeatUntil(writers, threads, () -> idle.forEach(NeighboursTest::serveOne)));
        writers.get();
        for (Future<?> neighbour : repeated) {
          neighbour.get();
        }
        for (Cursor reader : slowReaders) {
          assertThat(reader.batch().rowCount() + drain(reader)).isEqualTo(100_000);
        }
        pausedScans.forEach(NeighboursTest::checkRest);
      } finally {
        going.set(false);
      }
      long[] requestsAndMisses = lookups.get();
      assertThat(requestsAndMisses[0]).isPositive();
      assertThat(requestsAndMisses[1]).as("segments that a lookup had to read").isZero();
    }
  }

  private static Future<?> repeatUntil(Future<?> end, ExecutorService threads, Runnable work) {
    return threads.submit(() -> {
      do {
        work.run();
      } while (!end.isDone());
    });
  }

  private long[] lookUp(Cursor byKey, Cursor bySum) {
    long requests = 0;
    long misses = 0;
    for (long id = 0; going.get(); id = (id + 7919) % HOT_ROWS, requests++) {
      byKey.clearKeys().addKey(id).execute().next();
      assertThat(byKey.batch().longs(0).get(0)).isEqualTo(Trades.noise(id));
      drain(byKey);
      bySum.setLong(0, id).execute().next();
      assertThat(bySum.batch().longs(0).get(0)).isEqualTo(u(id));
      drain(bySum);

      misses += byKey.stats().cacheMisses() + bySum.stats().cacheMisses();
    }
    return new long[] {requests, misses};
  }

  private static List<Cursor> idleCursors(TableRef hot) {
    Query query = hot.select("v + 1").where("id BETWEEN 10 AND 3000").prepare();
    List<Cursor> idle = Stream.generate(query::cursor).limit(5000).toList();
    idle.forEach(NeighboursTest::serveOne);
    return idle;
  }

  private static void serveOne(Cursor cursor) {
    assertThat(drain(cursor.execute())).isEqualTo(2991);
  }

  /// Sorts that have given their first batch, and hold the rest.
  private static List<Cursor> slowReaders(Table large) {
    Query sort = large.select("v").where("id < 100000").orderBy("v").prepare();
    List<Cursor> readers = Stream.generate(sort::cursor).limit(2).toList();
    readers.forEach(reader -> assertThat(reader.execute().next()).isTrue());
    return readers;
  }

  /// Scans that have each given a batch of other segments, which together are more than the limit.
  private static List<Cursor> pausedScans(Table large) {
    Query scan = large.select().where("id % 3 <> 0").limit(20_000).prepare();
    List<Cursor> readers = Stream.generate(scan::cursor).limit(40).toList();
    for (int i = 0; i < readers.size(); i++) {
      assertThat(readers.get(i).execute(60_000L * i, Long.MAX_VALUE).next()).isTrue();
    }
    return readers;
  }

  private static void checkRest(Cursor scan) {
    long id = scan.batch().rowIndex(0);
    int rows = 0;
    do {
      Batch batch = scan.batch();
      for (int row = 0; row < batch.rowCount(); row++, rows++, id += id % 3 == 1 ? 1 : 2) {
        if (batch.rowIndex(row) != id || batch.longs(2).get(row) != u(id)) {
          throw new AssertionError("row " + id + " is wrong or missing");
        }
      }
    } while (scan.next());
    assertThat(rows).isEqualTo(20_000);
  }

  private static void overflow(Table large, String sortKey, String groupKey) {
    try (Query query =
        sortKey != null
            ? large.select().orderBy(sortKey).prepare()
            : large.select(groupKey, "max(u)").groupBy(groupKey).prepare()) {
      assertThatThrownBy(query.cursor().execute()::next)
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContaining("out of memory");
    }
  }

  private static void indexBeyondTheLimit(Eddy eddy, Path files) {
    try (Table table = eddy.open(files)) {
      assertThatThrownBy(() -> table.index("id")).isInstanceOf(LimitReachedException.class);
    }
  }

  private static void writeFifty(Eddy eddy) {
    Schema schema = Schema.builder().add("v", DataType.i64()).add("tag", DataType.utf8()).build();
    List<TableWriter> writers = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      writers.add(eddy.write(Channels.newChannel(OutputStream.nullOutputStream()), schema).open());
    }
    for (int row = 0; row < 30_000; row++) {
      for (TableWriter writer : writers) {
        writer.setLong(0, u(row)).setString(1, "a tag of some length " + u(row) % 5000).endRow();
      }
    }
    for (TableWriter writer : writers) {
      try (writer) {
        writer.commit();
      }
    }
  }
}
