package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.data.StringColumn;
import dev.eddy.error.CancelledException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.vector.Views;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Whole engines, on each kind of source.
class EverySourceTest {
  private static long checkedRows(Cursor cursor) {
    long rows = 0;
    while (cursor.next()) {
      Trades.checkValues(cursor.batch());
      rows += cursor.batch().rowCount();
    }
    return rows;
  }

  @ParameterizedTest
  @EnumSource(SourceKind.class)
  void aFileLargerThanTheMemoryLimitStreamsWhole(SourceKind kind) throws IOException {
    int limit = 6 << 20;
    assertThat(Files.size(Trades.file())).isGreaterThan(limit);
    try (Eddy eddy = kind.configure(Eddy.builder().memoryLimit(limit).simd(false)).build()) {
      assertThat(checkedRows(kind.open(eddy, Trades.file()).select().prepare().cursor().execute()))
          .isEqualTo(Trades.ROWS);
    }
  }

  @Test
  void fewRowsOfLargeValuesStreamUnderTheMemoryLimit(@TempDir Path folder) {
    Path file = folder.resolve("blobs.vortex");
    byte[] blob = new byte[64 << 10];
    Random random = new Random(1);
    try (Eddy eddy = Eddy.create();
        TableWriter writer =
            eddy.write(file, Schema.builder().add("blob", DataType.binary()).build())
                .blockRows(4)
                .segmentBytes(0)
                .open()) {
      for (int row = 0; row < 400; row++) {
        random.nextBytes(blob);
        writer.setBytes(0, blob).endRow();
      }
      writer.commit();
    }

    try (Eddy eddy = Eddy.builder().memoryLimit(8 << 20).build()) {
      assertThat(Trades.rowsOf(eddy.open(file).select().prepare().cursor().execute())).hasSize(400);
    }
  }

  @Test
  void aQueryOverTheMemoryLimitFailsAloneAndSaysWhy() {
    try (Eddy eddy = Eddy.builder().memoryLimit(900_000).build();
        Table table = eddy.open(Trades.file())) {
      try (Cursor cursor = table.select("noise").prepare().cursor()) {
        assertThatThrownBy(() -> cursor.execute().next())
            .isInstanceOf(LimitReachedException.class)
            .hasMessageContaining("limit of 900000");
      }
      assertThat(Trades.rowsOf(table.select("id").prepare().cursor().execute(3, 5)))
          .containsExactly(3L, 4L);
    }
  }

  @ParameterizedTest
  @EnumSource(SourceKind.class)
  void closingTheEngineUnderRunningQueriesGivesRightRowsOrAnException(SourceKind kind)
      throws Exception {
    Eddy eddy = kind.configure(Eddy.builder().cacheLimit(2 << 20).simd(false)).build();
    Query query = kind.open(eddy, Trades.file()).select().where("size < 50").prepare();
    CountDownLatch busy = new CountDownLatch(40);
    List<Future<RuntimeException>> outcomes = new ArrayList<>();
    try (ExecutorService platform = Executors.newCachedThreadPool();
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 4; i++) {
        Random random = new Random(i);
        outcomes.add(
            (i == 0 ? virtual : platform).submit(() -> runUntilFailure(query, random, busy)));
      }
      try {
        assertThat(busy.await(2, TimeUnit.MINUTES)).isTrue();
      } finally {
        eddy.close();
      }
    }
    for (Future<RuntimeException> outcome : outcomes) {
      assertThat(outcome.get())
          .isInstanceOfAny(CancelledException.class, IllegalStateException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingTheEngineInTheMiddleOfAReadSaysSo(boolean retained) {
    Eddy eddy = Eddy.builder().cacheLimit(0).build();
    Cursor cursor = eddy.open(Trades.file()).select("symbol").prepare().cursor().execute();
    assertThat(cursor.next()).isTrue();
    StringColumn symbols = (retained ? cursor.batch().retain() : cursor.batch()).strings(0);
    int row =
        IntStream.range(0, symbols.rowCount())
            .filter(i -> symbols.length(i) > Views.INLINE_BYTES)
            .findFirst()
            .orElseThrow();
    CharSequence closing =
        new CharSequence() {
          @Override
          public int length() {
            return 1;
          }

          @Override
          public char charAt(int index) {
            CompletableFuture.runAsync(eddy::close).join();
            return 'x';
          }

          @Override
          public CharSequence subSequence(int start, int end) {
            throw new UnsupportedOperationException();
          }
        };
    assertThatThrownBy(() -> symbols.compare(row, closing))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
    cursor.close();
  }

  private static RuntimeException runUntilFailure(Query query, Random random, CountDownLatch busy) {
    try (Cursor cursor = query.cursor()) {
      while (true) {
        long begin = random.nextInt(Trades.ROWS - 20_000);
        long expected =
            LongStream.range(begin, begin + 20_000).filter(row -> Trades.size(row) < 50).count();
        assertThat(checkedRows(cursor.execute(begin, begin + 20_000))).isEqualTo(expected);
        busy.countDown();
      }
    } catch (RuntimeException e) {
      return e;
    }
  }
}
