package dev.eddy.bench.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.bench.service.Errand.Kind;
import dev.eddy.error.LimitReachedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryPressureTest {
  private static final int ROWS = 600_000;
  private static Path file;

  @BeforeAll
  static void write(@TempDir Path folder) {
    file = Ledger.write(folder.resolve("ledger"), ROWS, 0);
  }

  private static Errand errand(Kind kind, Table table) {
    return new Errand(kind, kind.prepare(table::select), ROWS);
  }

  /// Returns the number of reads, for lookups near the end of the table.
  private static long lookUp(Errand point) {
    long reads = 0;
    for (long row = ROWS - 40_000; row < ROWS - 1_000; row += 997) {
      point.run(row);
      reads += point.cursor.stats().reads();
    }
    return reads;
  }

  @Test
  void twoScansAtOnceDoNotEvictWhatLookupsUse() throws IOException {
    long cacheLimit = Files.size(file) / 2;
    try (Eddy eddy = Eddy.builder().cacheLimit(cacheLimit).simd(false).build()) {
      Table table = eddy.open(file);
      Errand point = errand(Kind.POINT, table);
      assertThat(lookUp(point)).isPositive();
      assertThat(lookUp(point)).isZero();
      Runnable scanning =
          () -> {
            Errand scan = errand(Kind.SCAN, table);
            for (int time = 0; time < 3; time++) {
              scan.run(0);
            }
          };
      CompletableFuture<Void> scans =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(scanning, task -> new Thread(task).start()),
              CompletableFuture.runAsync(scanning, task -> new Thread(task).start()));
      do {
        assertThat(lookUp(point)).isZero();
      } while (!scans.isDone());
      scans.join();
      assertThat(lookUp(point)).isZero();
      assertThat(eddy.stats().bytesRead()).isGreaterThan(3 * cacheLimit);
      assertThat(eddy.stats().cachedBytes()).isBetween(cacheLimit / 2, cacheLimit);
    }
  }

  @Test
  void aSortPastItsShareFailsAloneAndLeavesTheWorkingSet() {
    long limit = 24 << 20;
    try (Eddy eddy = Eddy.builder().memoryLimit(limit).cacheLimit(limit).simd(false).build()) {
      Table table = eddy.open(file).preload();
      Errand point = errand(Kind.POINT, table);
      assertThat(lookUp(point)).isZero();
      Errand scan = errand(Kind.SCAN, table);
      scan.start(0);
      assertThat(scan.cursor.next()).isTrue();

      Cursor sort = table.select().orderBy("account").prepare().cursor();
      assertThatThrownBy(() -> sort.execute().next())
          .isInstanceOf(LimitReachedException.class)
          .hasMessageFindingMatch(
              "\\d+ more bytes are needed for .*ORDER BY.* share.* limit of " + limit);
      assertThat(lookUp(point)).isZero();
      assertThat(eddy.stats().executionsFailed()).isOne();

      do {
        scan.checkBatch();
      } while (scan.cursor.next());
      scan.checkEnd();
      assertThat(sort.execute(0, 1000).next()).isTrue();
    }
  }
}
