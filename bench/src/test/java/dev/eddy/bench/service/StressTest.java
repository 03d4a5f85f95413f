package dev.eddy.bench.service;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.TableRef;
import dev.eddy.bench.service.Errand.Kind;
import dev.eddy.error.CancelledException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Races queries against cancellation, interrupts, eviction, replacement and closing. Every row is
/// checked. Half of the clients are never touched, and none of their requests may fail.
@Timeout(600)
@Tag("slow")
class StressTest {
  private static final int ROWS = 60_000;
  private static final int SWAPS = 12;
  private static final int BLOWS_PER_SWAP = 60;
  private static List<Path> editions;

  private final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();
  private final AtomicLong cancellations = new AtomicLong();
  private volatile boolean ending;
  private volatile boolean closingEngine;
  private List<Query> queries;

  @BeforeAll
  static void write(@TempDir Path folder) {
    editions =
        IntStream.range(0, 3)
            .mapToObj(i -> Ledger.write(folder.resolve("e" + i), ROWS, i))
            .toList();
  }

  @ParameterizedTest(name = "io_uring {0}, {1} threads, closing under load {2}")
  @CsvSource({"true,1,true", "false,1,false", "false,2,true", "true,2,false"})
  void race(boolean ioUring, int parallelism, boolean closeUnderLoad) throws InterruptedException {
    Eddy eddy =
        Eddy.builder()
            .cacheLimit(400 << 10)
            .splitRows(8192)
            .simd(false)
            .ioUring(ioUring)
            .parallelism(parallelism)
            .build();
    TableRef ledger = new TableRef(eddy.open(editions.getFirst()).index("account"));
    queries = Arrays.stream(Kind.values()).map(kind -> kind.prepare(ledger::select)).toList();
    List<Client> clients = IntStream.range(0, 8).mapToObj(Client::new).toList();
    try {
      clients.forEach(client -> client.thread.start());
      harass(eddy, ledger, clients);
    } finally {
      if (closeUnderLoad) {
        closingEngine = true;
        eddy.close();
      }
      ending = true;
      for (Client client : clients) {
        client.thread.join();
      }
    }
    assertThat(faults).isEmpty();
    assertThat(cancellations).hasPositiveValue();
    assertThat(eddy.stats().evictions()).isPositive();
    ledger.close();
    assertThat(eddy.memoryUsed()).isZero();
    eddy.close();
  }

  private void harass(Eddy eddy, TableRef ledger, List<Client> clients) {
    Random random = new Random(1);
    List<Client> victims = clients.stream().filter(client -> client.isVictim).toList();
    for (int swap = 1; swap <= SWAPS && faults.isEmpty(); swap++) {
      long[] served = clients.stream().mapToLong(client -> client.served.get()).toArray();
      for (int blow = 0; blow < BLOWS_PER_SWAP; blow++) {
        victims.get(random.nextInt(victims.size())).hit(random.nextInt(3));
        LockSupport.parkNanos(random.nextInt(500_000));
      }
      ledger.replace(eddy.open(editions.get(swap % editions.size())).index("account"));
      for (int i = 0; i < served.length; i++) {
        while (clients.get(i).served.get() == served[i] && faults.isEmpty()) {
          LockSupport.parkNanos(1_000_000);
        }
      }
    }
  }

  /// The bits of its number make it a victim or not, virtual or not, and polling or blocking.
  private final class Client {
    final boolean isVictim;
    final Thread thread;
    final AtomicLong served = new AtomicLong();
    private final boolean polls;
    private final Random random;
    private final Errand[] errands = new Errand[queries.size()];
    private final Semaphore[] ready = new Semaphore[errands.length];
    private final Queue<Cursor> closedByOthers = new ConcurrentLinkedQueue<>();
    private final List<Cursor> made = new ArrayList<>();
    private volatile Cursor current;

    Client(int number) {
      isVictim = (number & 1) != 0;
      thread = ((number & 2) != 0 ? Thread.ofVirtual() : Thread.ofPlatform()).unstarted(this::run);
      polls = (number & 4) != 0;
      random = new Random(number);
    }

    void hit(int how) {
      Cursor cursor = current;
      if (cursor == null || how == 0) {
        thread.interrupt();
      } else if (how == 1) {
        cursor.cancel();
      } else {
        closedByOthers.add(cursor);
        cursor.close();
      }
    }

    private void run() {
      try {
        while (!ending) {
          serve(
              random.nextInt(40) == 0 ? Kind.SCAN.ordinal() : random.nextInt(Kind.SCAN.ordinal()));
          if (thread.isVirtual()) {
            // Virtual threads are not preempted. One that only yields keeps its carrier's own queue
            // full, and so can starve another that a monitor has woken.
            LockSupport.parkNanos(10_000);
          } else {
            Thread.yield();
          }
        }
        made.forEach(Cursor::close);
      } catch (Throwable e) {
        faults.add(e);
      }
    }

    private void serve(int kind) {
      try {
        if (errands[kind] == null) {
          errands[kind] = new Errand(Kind.values()[kind], queries.get(kind), ROWS);
          ready[kind] = new Semaphore(0);
          made.add(errands[kind].cursor.onReady(ready[kind]::release));
        }
        current = errands[kind].cursor;
        long row = random.nextInt(Errand.REACH, ROWS - Errand.REACH);
        if (polls) {
          poll(errands[kind], row, ready[kind]);
        } else {
          errands[kind].run(row);
        }
        served.incrementAndGet();
      } catch (CancelledException | InterruptedException e) {
        if (!isVictim && !closingEngine) {
          throw new AssertionError("a request that nobody touched was cancelled", e);
        }
        cancellations.incrementAndGet();
        Thread.interrupted();
      } catch (IndexOutOfBoundsException e) {
        // A batch that is being read when its engine closes has no rows left.
        if (!closingEngine) {
          throw e;
        }
      } catch (IllegalStateException e) {
        if (!closingEngine && !closedByOthers.contains(current)) {
          throw e;
        }
        errands[kind] = null;
      }
    }

    private void poll(Errand errand, long row, Semaphore woken) throws InterruptedException {
      errand.start(row);
      // Starting has run any callback that an abandoned execution was still owed.
      woken.drainPermits();
      for (Poll poll; (poll = errand.cursor.poll()) != Poll.DONE; ) {
        if (poll == Poll.BATCH) {
          errand.checkBatch();
        } else if (poll == Poll.WAITING && !woken.tryAcquire(2, MINUTES)) {
          throw new AssertionError("a wake-up was lost");
        }
      }
      errand.checkEnd();
    }
  }
}
