package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RoundTrip;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Helpers compress a writer's chunks, and change nothing else about it.
@Timeout(120)
class ParallelWriteTest {
  private static final int ROWS = 60_000;

  @TempDir Path folder;

  /// The helpers that [#shelve] was given.
  private final List<Runnable> shelved = new ArrayList<>();

  private void shelve(Runnable helper) {
    shelved.add(helper);
  }

  /// The writer waits here, so it is certain that the other thread does the work.
  private static void runElsewhere(Runnable helper) {
    CompletableFuture.runAsync(helper, task -> Thread.ofPlatform().start(task)).join();
  }

  private static WriteOptions smallChunks(WriteOptions options) {
    return options.segmentBytes(1 << 16);
  }

  private static Eddy.Builder engine() {
    return Eddy.builder().simd(false);
  }

  private static byte[] orders(Eddy.Builder engine) {
    try (Eddy eddy = engine.build()) {
      return Orders.bytes(eddy, ROWS, ParallelWriteTest::smallChunks);
    }
  }

  private static TableWriter open(Eddy eddy, OutputStream out) {
    return smallChunks(eddy.write(Channels.newChannel(out), Orders.SCHEMA)).open();
  }

  @ParameterizedTest
  @ValueSource(longs = {8 << 20, 32 << 20, 1 << 30})
  void theBytesDoNotDependOnTheThreads(long limit) {
    byte[] expected = orders(engine().memoryLimit(limit));
    for (int threads : new int[] {2, 7}) {
      assertThat(orders(engine().memoryLimit(limit).parallelism(threads))).isEqualTo(expected);
    }
  }

  @Test
  void theBytesDoNotDependOnWhatBecomesOfTheHelpers() {
    byte[] expected = orders(engine());
    Executor rejecting =
        _ -> {
          throw new RejectedExecutionException();
        };
    for (Executor fate :
        List.<Executor>of(ParallelWriteTest::runElsewhere, Runnable::run, _ -> {}, rejecting)) {
      AtomicInteger asked = new AtomicInteger();
      Executor counting =
          helper -> {
            asked.incrementAndGet();
            fate.execute(helper);
          };
      assertThat(orders(engine().parallelism(3, counting))).isEqualTo(expected);
      assertThat(asked.get()).isBetween(1, fate.equals(rejecting) ? 1 : Integer.MAX_VALUE);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void theBytesOfAnyTypeDoNotDependOnTheThreads(long seed) throws IOException {
    RandomTable rows = RandomTable.of(new Random(seed), 20_000);
    List<byte[]> files = new ArrayList<>();
    for (int threads : new int[] {1, 4}) {
      try (Eddy eddy = engine().parallelism(threads).build()) {
        Path file = folder.resolve(threads + ".vortex");
        RoundTrip.write(eddy, rows, file, null, new Random(seed * 0x9E3779B97F4A7C15L));
        files.add(Files.readAllBytes(file));
      }
    }
    assertThat(files.getLast()).isEqualTo(files.getFirst());
  }

  @Test
  void aSmallFileAsksForNoHelper() {
    try (Eddy eddy = engine().parallelism(4, this::shelve).build()) {
      Orders.bytes(eddy, 200, options -> options);
    }
    assertThat(shelved).isEmpty();
  }

  @Test
  void aWriterThatSharesMemoryAsksForNoHelper() {
    try (Eddy eddy = engine().parallelism(4, this::shelve).build();
        TableWriter _ = open(eddy, OutputStream.nullOutputStream())) {
      Orders.bytes(eddy, ROWS, ParallelWriteTest::smallChunks);
    }
    assertThat(shelved).isEmpty();
  }

  @Test
  void openingAnotherWriterLeavesHelpersNothingAndSparesTheSink() {
    Set<Thread> callers = ConcurrentHashMap.newKeySet();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int length) {
            callers.add(Thread.currentThread());
            super.write(bytes, from, length);
          }
        };
    try (Eddy eddy = engine().parallelism(4, this::shelve).build();
        TableWriter writer = open(eddy, out)) {
      Orders.add(writer, 0, ROWS / 2);
      assertThat(shelved).isNotEmpty();
      runElsewhere(() -> open(eddy, OutputStream.nullOutputStream()).close());
      long allocations = Internals.pool(eddy).allocations();
      shelved.forEach(Runnable::run);
      assertThat(Internals.pool(eddy).allocations()).isEqualTo(allocations);
      Orders.add(writer, ROWS / 2, ROWS);
      writer.commit();
    }
    assertThat(callers).containsOnly(Thread.currentThread());
    assertThat(out.toByteArray()).isEqualTo(orders(engine()));
  }

  @Test
  void aHelperThatRunsOutOfMemoryFailsTheWriter() {
    Path file = folder.resolve("orders.vortex");
    try (Eddy eddy = engine().memoryLimit(64 << 20).parallelism(2, this::shelve).build();
        TableWriter writer = smallChunks(eddy.write(file, Orders.SCHEMA)).open()) {
      Orders.add(writer, 0, 10_000);
      MemoryAccount other = Internals.pool(eddy).account(MemoryAccount.Purpose.WRITERS, "another");
      List<Buffer> taken = new ArrayList<>();
      assertThatThrownBy(
              () -> {
                while (true) {
                  taken.add(other.allocate(4096));
                }
              })
          .isInstanceOf(LimitReachedException.class);
      runElsewhere(shelved.getFirst());
      taken.forEach(Buffer::release);

      assertThatThrownBy(writer::commit).isInstanceOf(LimitReachedException.class);
      assertThat(eddy.stats().writerBytes()).isZero();
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aHelperThatComesAfterTheCloseTakesNoMemory() {
    try (Eddy eddy = engine().parallelism(2, this::shelve).build()) {
      try (TableWriter writer = open(eddy, OutputStream.nullOutputStream())) {
        Orders.add(writer, 0, 10_000);
      }
      shelved.getFirst().run();
      assertThat(eddy.stats().writerBytes()).isZero();
    }
  }

  @Test
  void anotherThreadMayCloseItWhileHelpersAreAtWork() throws InterruptedException {
    for (int round = 0; round < 10; round++) {
      CountDownLatch started = new CountDownLatch(1 + round);
      List<CompletableFuture<Void>> helpers = new ArrayList<>();
      Executor threads =
          helper ->
              helpers.add(
                  CompletableFuture.runAsync(
                      () -> {
                        started.countDown();
                        helper.run();
                      },
                      task -> Thread.ofPlatform().start(task)));
      try (Eddy eddy = engine().parallelism(3, threads).build()) {
        TableWriter writer = open(eddy, OutputStream.nullOutputStream());
        CompletableFuture<Void> writing =
            CompletableFuture.runAsync(() -> Orders.add(writer, 0, Integer.MAX_VALUE));
        started.await();
        writer.close();
        long allocations = Internals.pool(eddy).allocations();
        assertThatThrownBy(writing::join).hasCauseInstanceOf(IllegalStateException.class);
        helpers.forEach(CompletableFuture::join);
        assertThat(Internals.pool(eddy).allocations()).isEqualTo(allocations);
        assertThat(eddy.stats().writerBytes()).isZero();
      }
    }
  }

  @Test
  void helpersAddNoGarbage() {
    assertThat(garbage(3)).isLessThan(garbage(1) * 5 / 4);
  }

  /// The least of a few runs, since the JVM allocates too as it compiles.
  private static long garbage(int threads) {
    try (Eddy eddy = engine().parallelism(threads).build();
        TableWriter writer = open(eddy, OutputStream.nullOutputStream())) {
      long least = Long.MAX_VALUE;
      for (int run = 0; run < 4; run++) {
        long from = writer.rowCount();
        least =
            Math.min(
                least,
                GarbageMeter.EDDY_THREADS.measure(() -> Orders.add(writer, from, from + 131_072)));
      }
      return least;
    }
  }
}
