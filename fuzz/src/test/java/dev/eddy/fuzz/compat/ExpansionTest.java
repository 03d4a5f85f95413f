package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// zstd frames and pco pages are expanded only when touched, once, and within the limits on memory.
class ExpansionTest {
  /// Each column is one segment. `ticks` has four pco pages, and `text` three zstd frames.
  private static final Fixture FILE = Fixture.committed("0.85.0/pages-compact");

  private static final int ROWS = SourceTable.PAGES.rowCount;
  private static final int PAGES = 4;

  /// Runs an execution to its end, and returns the number of parts that it expanded.
  private static long expandedBy(Cursor cursor) {
    long before = Internals.context(cursor).workspace().partsExpanded();
    while (cursor.next()) {}
    return Internals.context(cursor).workspace().partsExpanded() - before;
  }

  private static Cursor cursor(Table table, String column) {
    return table.select(column).prepare().cursor();
  }

  @Test
  void aRequestExpandsOnlyThePagesThatItTouches() {
    try (Eddy eddy = Eddy.builder().cacheLimit(0).build();
        Table table = eddy.open(FILE.file());
        Cursor ticks = cursor(table, "ticks");
        Cursor text = cursor(table, "text")) {
      assertThat(expandedBy(ticks.execute(100, 200))).isEqualTo(1);
      assertThat(expandedBy(ticks.take(new long[] {ROWS - 1, 3, ROWS - 2, 4}, 4))).isEqualTo(2);
      // An array with nulls has one more part, which numbers its valid rows.
      assertThat(expandedBy(text.execute(100, 200))).isEqualTo(2);
      assertThat(expandedBy(text.take(new long[] {5}, 1))).as("a null row").isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd_numbers", "pco_classic_consecutive_nulls"})
  void aNullKeepsItsPlaceThoughOnlyValidRowsAreStored(String column) {
    try (Eddy eddy = Eddy.create();
        Table table = eddy.open(Fixture.committed("0.95.0/assembled").file());
        Cursor cursor = cursor(table, column + " AS x")) {
      assertThat(NormalForm.rows(cursor.execute(4, 8)))
          .containsExactly("{\"x\":4}", "{\"x\":null}", "{\"x\":6}", "{\"x\":7}");
    }
  }

  @Test
  void aFilterAndAProjectionOverManySplitsExpandEachPageOnce() {
    try (Eddy eddy = Eddy.builder().cacheLimit(0).splitRows(500).batchRows(100).build();
        Table table = eddy.open(FILE.file());
        Cursor cursor = table.select("ticks").where("ticks % 2 = 0").prepare().cursor()) {
      assertThat(expandedBy(cursor.execute())).isEqualTo(PAGES);
      assertThat(expandedBy(cursor.execute())).as("again, with no cache").isEqualTo(PAGES);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pagesStayInTheCacheAndGoWithTheirTable(boolean inMemory) throws IOException {
    try (Arena arena = Arena.ofShared();
        Eddy eddy = Eddy.create()) {
      try (Table table =
          inMemory
              ? eddy.open(
                  arena.allocateFrom(ValueLayout.JAVA_BYTE, Files.readAllBytes(FILE.file())))
              : eddy.open(FILE.file())) {
        for (int expected : new int[] {PAGES, 0}) {
          try (Cursor cursor = cursor(table, "ticks")) {
            assertThat(expandedBy(cursor.execute())).isEqualTo(expected);
          }
          assertThat(eddy.memoryUsed()).isGreaterThan(8L * ROWS);
        }
      }
      assertThat(eddy.memoryUsed()).isZero();
    }
  }

  @Test
  void pagesCountAgainstTheCacheLimit() {
    long limit = 4L * ROWS;
    try (Eddy eddy = Eddy.builder().cacheLimit(limit).build();
        Table table = eddy.open(FILE.file())) {
      assertThat(FILE.file().toFile().length()).isLessThan(limit);
      for (int i = 0; i < 2; i++) {
        try (Cursor cursor = cursor(table, "ticks")) {
          assertThat(expandedBy(cursor.execute())).isEqualTo(PAGES);
        }
        assertThat(eddy.memoryUsed()).isLessThanOrEqualTo(limit);
      }
    }
  }

  @Test
  void threadsThatWantAPageTogetherExpandItOnce() throws Exception {
    int threads = 6;
    SourceColumn source = FILE.columns().getLast();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads);
        Eddy eddy = Eddy.create()) {
      for (int round = 0; round < 10; round++) {
        try (Table table = eddy.open(FILE.file());
            Query query = table.select("ticks").prepare()) {
          CyclicBarrier start = new CyclicBarrier(threads);
          Callable<Long> scan =
              () -> {
                try (Cursor cursor = query.cursor()) {
                  start.await();
                  for (cursor.execute(); cursor.next(); ) {
                    assertThat(cursor.batch().longs(0).get(0))
                        .isEqualTo(source.at((int) cursor.batch().rowIndex(0)));
                  }
                  return Internals.context(cursor).workspace().partsExpanded();
                }
              };
          long expanded = 0;
          for (Future<Long> result : pool.invokeAll(Collections.nCopies(threads, scan))) {
            expanded += result.get();
          }
          assertThat(expanded).isEqualTo(PAGES);
        }
      }
    }
  }

  @Test
  void pcoMakesNoGarbageInAnyMode() {
    Fixture file = Fixture.committed("0.95.0/assembled");
    List<String> columns =
        file.columns().stream()
            .map(SourceColumn::name)
            .filter(name -> name.startsWith("pco"))
            .toList();
    long[] rows = {1200, 3, 600};
    try (Eddy eddy = Eddy.builder().cacheLimit(0).simd(false).build();
        Table table = eddy.open(file.file());
        Cursor cursor = table.select(columns.toArray(String[]::new)).prepare().cursor()) {
      long[] fewestExpanded = {Long.MAX_VALUE};
      GarbageMeter.THIS_THREAD.assertNoGarbage(
          "pco",
          Run.SHORT,
          () -> {
            long expanded =
                expandedBy(cursor.execute()) + expandedBy(cursor.take(rows, rows.length));
            fewestExpanded[0] = Math.min(fewestExpanded[0], expanded);
          });
      assertThat(fewestExpanded[0]).isGreaterThan(4L * columns.size());
    }
  }
}
