package dev.eddy.io.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.memory.BufferPool;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/// Threads that share one segment while its reads fail and are started again.
class FailedReadProperties {
  private static final int THREADS = 4;
  private static final int TURNS = 500;
  private static final byte[] FILE = new byte[1024];

  static {
    new Random(1).nextBytes(FILE);
  }

  /// Ends its reads on another thread, and fails three in four.
  private record FlakySource(ExecutorService reader, Random random, AtomicInteger failed)
      implements ByteSource {
    @Override
    public String name() {
      return "flaky";
    }

    @Override
    public long size() {
      return FILE.length;
    }

    @Override
    public void read(ReadRequest request) {
      reader.execute(() -> {
        if (random.nextInt(4) == 0) {
          request.copyFrom(MemorySegment.ofArray(FILE), request.position());
          request.complete();
        } else {
          failed.incrementAndGet();
          request.fail(new IOException("not now"));
        }
      });
    }

    @Override
    public void close() {
      reader.close();
    }
  }

  @Property(tries = 10)
  void eachIsWokenWithTheRightBytesOrAFailureThatItHasNotHad(@ForAll long seed) throws Exception {
    FlakySource source =
        new FlakySource(Executors.newSingleThreadExecutor(), new Random(seed), new AtomicInteger());
    try (BufferPool pool = new BufferPool(4 << 20)) {
      try (SegmentStore store = new SegmentStore(source, Caches.create(pool, 0));
          ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
        Segment segment = store.segment(0, FILE.length);
        Callable<Integer> user = () -> countFailures(store, segment);
        for (Future<Integer> failures :
            threads.invokeAll(Collections.nCopies(THREADS, user), 1, TimeUnit.MINUTES)) {
          assertThat(failures.get()).isLessThanOrEqualTo(source.failed().get());
        }
      }
      assertThat(source.failed()).hasPositiveValue();
      assertThat(pool.usedBytes()).isZero();
    }
  }

  private static int countFailures(SegmentStore store, Segment segment) {
    int failures = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      try {
        store.readNow(segment);
      } catch (EddyIoException e) {
        failures++;
        continue;
      }
      assertThat(segment.bytes().toArray(0, FILE.length)).isEqualTo(FILE);
      segment.release();
    }
    return failures;
  }
}
