package dev.eddy.files;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.range;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.tables.Days;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A query opens and reads only what it touches.
class CostTest {
  private static final int DAYS = 40;
  private static final int ROWS = 1000;

  @TempDir static Path folder;
  private final Eddy eddy = Eddy.builder().simd(false).build();

  @BeforeAll
  static void write() {
    Days.writeDays(folder, DAYS, ROWS, 100);
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  private long openedByQueries() {
    return Internals.filesOpened(eddy) - DAYS;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          day = DATE '1970-01-08'                               | 7000  | 8000  | 1
          id BETWEEN 7990 AND 8009                              | 7990  | 8010  | 2
          symbol <> 'B' AND id < 5                              | 0     | 5     | 1
          symbol <> 'B' AND day > DATE '1970-02-07'             | 38000 | 40000 | 2
          month(day) = 2                                        | 31000 | 40000 | 9
          (symbol <> 'B' AND id = 3) OR (size = 4 AND id = 4)   | 3     | 5     | 1
          day IS NULL                                           | 0     | 0     | 0
          symbol > 'D'                                          | 0     | 0     | 0
          settled < DATE '1970-01-01'                           | 0     | 0     | 0
          """)
  void foldersAndStatisticsRuleFilesOutUnopened(String filter, long from, long to, int opened) {
    assertThat(longs(eddy.open(folder).select("id").where(filter))).isEqualTo(range(from, to));
    assertThat(openedByQueries()).isEqualTo(opened);
  }

  @Test
  void withinAFileItsZonesPrune() {
    Cursor cursor = eddy.open(folder).select("id").where("id = ?").prepare().cursor();
    assertThat(longs(cursor.setLong(0, 20_345).execute())).containsExactly(20_345L);
    assertThat(cursor.stats().rowsPruned()).isEqualTo(DAYS * ROWS - 100);
    assertThat(cursor.stats().reads()).as("footer, zone map and one segment").isEqualTo(3);
  }

  @Test
  void countsAndExtremesOpenNoFile() {
    Table table = eddy.open(folder);
    Select select =
        table.select("count(*)", "count(size)", "min(id)", "max(id)", "max(settled)", "max(day)");
    assertThat(rows(select)).containsExactly("[40000,36000,0,39999,1970-02-13,1970-02-09]");
    assertThat(rows(select.where("day < DATE '1970-01-03'")))
        .containsExactly("[2000,1800,0,1999,1970-01-06,1970-01-02]");
    assertThat(rows(table.select("day", "count(*)").groupBy("day").limit(2)))
        .containsExactly("[1970-01-01,1000]", "[1970-01-02,1000]");
    assertThat(openedByQueries()).isZero();

    assertThat(rows(select.where("id >= 2550")))
        .containsExactly("[37450,33705,2550,39999,1970-02-13,1970-02-09]");
    assertThat(openedByQueries()).as("the file at the filter's edge").isOne();
  }

  @Test
  void rowNumbersAreTheTables() {
    Table table = eddy.open(folder);
    Cursor cursor = table.select("id").prepare().cursor();
    assertThat(longs(cursor.take(new long[] {39_999, 0, 17_500, 999, 1000}, 5)))
        .containsExactly(39_999L, 0L, 17_500L, 999L, 1000L);
    assertThat(openedByQueries()).isEqualTo(4);
    assertThat(longs(cursor.execute(17_990, 18_010))).isEqualTo(range(17_990, 18_010));
    assertThat(cursor.execute(30_001, 30_002).next()).isTrue();
    assertThat(cursor.batch().rowIndex(0)).isEqualTo(30_001);
    assertThat(longs(table.select("row_index() - id").where("row_index() IN (5, 25000)")))
        .containsExactly(0L, 0L);
  }

  @Test
  void aReverseScanSkipsFilesDownwards() {
    Select last = eddy.open(folder).select("id").where("symbol <> 'B' AND id <= 5000").reverse();
    assertThat(longs(last.limit(3))).containsExactly(5000L, 4999L, 4998L);
    assertThat(openedByQueries()).isBetween(2L, 4L);
    assertThat(longs(last)).isEqualTo(range(0, 5001).reversed());
    assertThat(openedByQueries()).isEqualTo(6);
  }

  @Test
  void pinnedColumnsNeedNoReadHoweverFewFilesStayOpen() {
    try (Eddy small = Eddy.builder().maxOpenFiles(1).cacheLimit(0).simd(false).build()) {
      Table table = small.open(folder).index("id").pin("id", "day");
      Cursor lookup = table.select("id", "day").lookup("id").prepare().cursor();
      assertThat(longs(lookup.addKey(39_000).addKey(7).execute())).containsExactly(39_000L, 7L);
      assertThat(lookup.stats().reads()).isZero();
      Cursor search = table.select("id").where("id = 20345").prepare().cursor();
      assertThat(longs(search.execute())).containsExactly(20_345L);
      assertThat(search.stats().reads()).isZero();
    }
  }

  @Test
  void filesOfOneShapeShareOnePlan() {
    Query query = eddy.open(folder).select("id").prepare();
    assertThat(query.explain()).contains("ColumnScan id in 40 files");
    assertThat(openedByQueries()).isZero();
    assertThat(longs(query.cursor().execute())).isEqualTo(range(0, DAYS * ROWS));
    assertThat(Internals.shapesMade(query)).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @EnabledOnOs(OS.LINUX)
  void descriptorsStayWithinTheirBound(boolean ioUring) {
    try (Eddy small = Eddy.builder().maxOpenFiles(2).cacheLimit(0).ioUring(ioUring).build()) {
      Table table = small.open(folder);
      assertThat(Days.descriptorsUnder(folder)).isZero();
      Cursor cursor = table.select().prepare().cursor();
      for (int run = 0; run < 2; run++) {
        for (cursor.execute(); cursor.next(); ) {
          // Once the opener is at rest, the count cannot see one file before and another after.
          Internals.awaitOpener(small);
          assertThat(Days.descriptorsUnder(folder)).isBetween(1L, 2L);
        }
        assertThat(cursor.stats().rowsReturned()).isEqualTo(DAYS * ROWS);
      }
      assertThat(Internals.footersRead(small))
          .as("footers outlast descriptors")
          .isEqualTo(2 * DAYS);
      table.close();
      assertThat(Days.descriptorsUnder(folder)).isZero();
      assertThat(small.memoryUsed()).isZero();
    }
  }

  @Test
  void pollWaitsForAFooterWithoutBlocking() throws InterruptedException {
    Table table = eddy.open(folder);
    Semaphore ready = new Semaphore(0);
    Cursor cursor = table.select("id").prepare().cursor().onReady(ready::release).execute(0, 10);
    Semaphore gate = new Semaphore(0);
    Internals.runOnOpener(eddy, gate::acquireUninterruptibly);
    try {
      assertThat(cursor.poll()).isEqualTo(Poll.WAITING);
    } finally {
      gate.release();
    }
    assertThat(ready.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    assertThat(longs(cursor)).isEqualTo(range(0, 10));
  }

  @Test
  void threadsShareFilesThatKeepClosing() throws Exception {
    try (Eddy small = Eddy.builder().memoryLimit(4 << 20).maxOpenFiles(1).simd(false).build();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Query query =
          small.open(folder).select("id").where("symbol <> 'B' AND id >= ? AND id < ?").prepare();
      List<Future<?>> results = new ArrayList<>();
      for (int thread = 0; thread < 3; thread++) {
        Random random = new Random(thread);
        results.add(threads.submit(() -> queryAtRandom(query, random)));
      }
      for (Future<?> result : results) {
        result.get();
      }
      assertThat(Internals.footersRead(small))
          .as("files were opened again")
          .isGreaterThan(2 * DAYS);
    }
  }

  private static void queryAtRandom(Query query, Random random) {
    try (Cursor cursor = query.cursor()) {
      for (int i = 0; i < 100; i++) {
        long from = random.nextInt(DAYS * ROWS - 3000);
        cursor.setLong(0, random.nextInt(DAYS * ROWS)).setLong(1, Long.MAX_VALUE).execute().poll();
        assertThat(longs(cursor.setLong(0, from).setLong(1, from + 3000).execute()))
            .isEqualTo(range(from, from + 3000));
      }
    }
  }
}
