package dev.eddy.io.source;

import static dev.eddy.io.source.TestRead.CONTENT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// What every source must do.
@ParameterizedClass
@EnumSource
@Timeout(60)
class ByteSourceContractTest {
  @Parameter SourceKind kind;

  private final Arena arena = Arena.ofShared();
  private final MemorySegment slab = arena.allocate(4 << 20);
  private SourceKind.Opened opened;
  private ByteSource source;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    opened = kind.open(folder);
    source = opened.source;
  }

  @AfterEach
  void close() throws Exception {
    if (opened != null) {
      opened.close();
    }
    arena.close();
  }

  @Test
  void readsTheWholeFile() {
    assertThat(source.size()).isEqualTo(CONTENT.length);
    readNow(0, CONTENT.length, 0).assertDeliveredContent();
  }

  @Test
  void writesTheTargetAndNothingBesideIt() {
    int[][] ranges = {
      {0, 1}, {4095, 2}, {77, 70_001}, {CONTENT.length - 1, 1}, {CONTENT.length, 0}
    };
    for (int[] range : ranges) {
      slab.fill((byte) 0x5A);
      readNow(range[0], range[1], 13).assertDeliveredContent();
      assertThat(slab.asSlice(0, 13).toArray(JAVA_BYTE)).containsOnly(0x5A);
      assertThat(slab.asSlice(13 + range[1], 8192).toArray(JAVA_BYTE)).containsOnly(0x5A);
    }
  }

  @Test
  void takesFarMoreReadsThanARingHasEntries() {
    List<TestRead> reads = startBurst(new Random(2), 2000, slab);
    source.flush();
    reads.forEach(TestRead::assertDeliveredContent);
  }

  @Test
  void failsARangeOutsideTheFileAndCarriesOn() {
    for (long position : new long[] {-1, CONTENT.length - 9, Long.MAX_VALUE}) {
      assertThat(readNow(position, 10, 0).failure())
          .isInstanceOf(EddyIoException.class)
          .hasMessage(
              "%s: cannot read 10 bytes at byte %s: it has only %s bytes",
              source.name(), position, CONTENT.length);
    }
    readNow(5, 10, 0).assertDeliveredContent();
  }

  @Test
  void servesManyThreadsAtOnce() throws Exception {
    try (ExecutorService platform = Executors.newFixedThreadPool(4);
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<?>> tasks = new ArrayList<>();
      for (int task = 0; task < 8; task++) {
        Random random = new Random(task);
        MemorySegment ownSlab = arena.allocate(1 << 16);
        Runnable bursts =
            () -> {
              for (int round = 0; round < 40; round++) {
                List<TestRead> reads = startBurst(random, 1 + random.nextInt(8), ownSlab);
                source.flush();
                reads.forEach(TestRead::assertDeliveredContent);
              }
            };
        tasks.add((task % 2 == 0 ? platform : virtual).submit(bursts));
      }
      for (Future<?> task : tasks) {
        task.get();
      }
    }
  }

  @Test
  void anInterruptedCallerHarmsNobodyAndStaysInterrupted() {
    Thread.currentThread().interrupt();
    try {
      readNow(1, 100_000, 0).assertDeliveredContent();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    readNow(2, 100_000, 0).assertDeliveredContent();
  }

  @Test
  void readsOutliveTheThreadThatStartedThem() throws InterruptedException {
    List<TestRead> reads = new ArrayList<>();
    Runnable burst =
        () -> {
          reads.addAll(startBurst(new Random(3), 300, slab));
          source.flush();
        };
    Thread.ofPlatform().start(burst).join();
    assertThat(reads).hasSize(300).allSatisfy(TestRead::assertDeliveredContent);
  }

  @Test
  void aCallbackMayReuseItsRead() {
    CompletableFuture<Throwable> end = new CompletableFuture<>();
    PendingRead walker =
        new PendingRead() {
          @Override
          protected void finished(Throwable failure) {
            long next = position() + length();
            if (failure != null || next == 100_000) {
              end.complete(failure);
              return;
            }
            prepare(next, length(), slab(), next);
            source.read(this);
            source.flush();
          }
        };
    walker.prepare(0, 1000, slab, 0);
    source.read(walker);
    source.flush();
    assertThat(end).succeedsWithin(Duration.ofSeconds(30)).isNull();
    assertThat(slab.mismatch(MemorySegment.ofArray(CONTENT))).isGreaterThanOrEqualTo(100_000);
  }

  @Test
  void closingLetsStartedReadsFinishAndRefusesLaterOnes() {
    List<TestRead> reads = startBurst(new Random(4), 100, slab);
    source.close();
    source.close();
    reads.forEach(TestRead::assertDeliveredContent);
    assertThat(readNow(0, 1, 0).failure())
        .isInstanceOf(EddyIoException.class)
        .hasMessageEndingWith("it is closed");
  }

  private TestRead readNow(long position, int length, long slabOffset) {
    TestRead read = TestRead.start(source, position, length, slab, slabOffset);
    source.flush();
    return read;
  }

  /// Starts random reads that share out the slab.
  private List<TestRead> startBurst(Random random, int count, MemorySegment into) {
    int share = (int) (into.byteSize() / count);
    List<TestRead> reads = new ArrayList<>();
    for (long index = 0; index < count; index++) {
      int length = 1 + random.nextInt(share);
      int position = random.nextInt(CONTENT.length - length + 1);
      reads.add(TestRead.start(source, position, length, into, index * share));
    }
    return reads;
  }
}
