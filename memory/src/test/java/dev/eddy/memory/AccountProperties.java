package dev.eddy.memory;

import static dev.eddy.memory.Accounts.cursor;
import static dev.eddy.memory.Accounts.sort;
import static dev.eddy.memory.Accounts.takeAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class AccountProperties {
  private static final long KIB = 1 << 10;
  private static final long MIB = 1 << 20;
  private static final long LIMIT = 64 * MIB;
  private static final long PAGE = 256 * KIB;

  private record Held(MemoryAccount account, Buffer buffer) {}

  @Property(tries = 20)
  void accountsAndPurposesCountTheirBuffersAndTheirPieces(@ForAll long seed) {
    Random random = new Random(seed);
    long limit = MIB + random.nextLong(32 * MIB);
    try (BufferPool pool = new BufferPool(limit)) {
      List<MemoryAccount> accounts =
          Stream.of(Purpose.values())
              .flatMap(p -> Stream.of(pool.account(p, p + " 1"), pool.account(p, p + " 2")))
              .toList();
      List<Held> held = new ArrayList<>();
      for (int step = 0; step < 300; step++) {
        int choice = held.isEmpty() ? 0 : random.nextInt(6);
        if (choice < 3) {
          MemoryAccount account = accounts.get(random.nextInt(accounts.size()));
          try {
            held.add(
                new Held(account, account.allocate(random.nextLong(1L << random.nextInt(24)))));
          } catch (LimitReachedException e) {
            assertThat(e).hasMessageContaining("needed for " + account.name());
          }
        } else if (choice < 5) {
          held.remove(random.nextInt(held.size())).buffer().release();
        } else {
          Held whole = held.get(random.nextInt(held.size()));
          long capacity = whole.buffer().capacity();
          if (capacity > 1) {
            held.add(new Held(whole.account(), whole.buffer().split(random.nextLong(1, capacity))));
          }
        }
        checkCounts(pool, accounts, held);
        assertThat(pool.reservedBytes()).isBetween(pool.usedBytes(), limit);
      }
      held.forEach(each -> each.buffer().release());
      assertThat(pool.largestHolders(1)).isEmpty();
      cursor(pool).allocate(limit & -64).release();
    }
  }

  private static void checkCounts(BufferPool pool, List<MemoryAccount> accounts, List<Held> held) {
    long[] byPurpose = new long[Purpose.values().length];
    List<MemoryHolder> holders = new ArrayList<>();
    for (MemoryAccount account : accounts) {
      long bytes =
          held.stream()
              .filter(h -> h.account() == account)
              .mapToLong(h -> h.buffer().capacity())
              .sum();
      assertThat(account.bytes()).isEqualTo(bytes);
      byPurpose[account.purpose().ordinal()] += bytes;
      if (bytes > 0) {
        holders.add(new MemoryHolder(account.name(), 1, bytes));
      }
    }
    assertThat(Stream.of(Purpose.values()).mapToLong(pool::usedBytes).toArray())
        .isEqualTo(byPurpose);
    assertThat(pool.largestHolders(100))
        .containsExactlyInAnyOrderElementsOf(holders)
        .isSortedAccordingTo((a, b) -> Long.compare(b.bytes(), a.bytes()));
  }

  @Example
  void aLentBufferCountsAgainstItsAccountUntilTheLoanEnds() {
    try (BufferPool pool = new BufferPool(MIB)) {
      MemoryAccount account = cursor(pool);
      Buffer buffer = account.allocate(1024);
      Loan loan = pool.lend(buffer, 8);
      buffer.release();
      assertThat(account.bytes()).isEqualTo(1024);
      loan.close();
      assertThat(account.bytes()).isZero();
    }
  }

  @Property(tries = 12)
  void aLoneSortGetsMostOfTheLimitAndSmallWorkGoesOnBesideIt(
      @ForAll @IntRange(min = 64, max = 1100) int pageKib) {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      List<Buffer> held = takeAll(sort(pool), pageKib * KIB);
      assertThat(pool.usedBytes()).isBetween(LIMIT * 3 / 4, LIMIT * 7 / 8);
      held.add(pool.account(Purpose.SEGMENTS, "segments").allocate(MIB));
      held.add(cursor(pool).allocate(64 * KIB));
      held.add(pool.account(Purpose.OPERATORS, "a small aggregate").allocate(PAGE));
      held.add(pool.account(Purpose.WRITERS, "a writer").allocate(2 * MIB));
      held.add(pool.account(Purpose.RETAINED_BATCHES, "a batch").allocate(PAGE));
      held.forEach(Buffer::release);
    }
  }

  @Example
  void noNumberOfAccountsOfAnyKindTakesTheLastRoom() {
    for (Purpose purpose : Stream.of(Purpose.values()).filter(Purpose::isState).toList()) {
      try (BufferPool pool = new BufferPool(LIMIT)) {
        List<Buffer> held = takeAll(sort(pool), PAGE);
        for (int i = 0; i < 200; i++) {
          held.addAll(takeAll(pool.account(purpose, "one of many"), i < 100 ? PAGE : 32 * KIB));
        }
        assertThat(LIMIT - pool.usedBytes()).as("%s", purpose).isGreaterThanOrEqualTo(LIMIT / 32);
        held.add(pool.account(Purpose.SEGMENTS, "segments").allocate(MIB));
        held.forEach(Buffer::release);
      }
    }
  }

  @Example
  void checkRoomAgreesWithWhatPagesCanThenTake() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      Buffer pinned = pool.account(Purpose.SEGMENTS, "segments").allocate(20 * MIB);
      MemoryAccount index = pool.account(Purpose.TABLES, "an index");
      List<Buffer> pages = takeAll(index, PAGE);
      long most = index.bytes();
      pages.forEach(Buffer::release);
      index.checkRoom(most);
      assertThatThrownBy(() -> index.checkRoom(most + PAGE))
          .hasMessageContainingAll((most + PAGE) + " more bytes are needed for an index", "share");
      assertThat(most).isLessThanOrEqualTo(LIMIT - 20 * MIB - LIMIT / 8);
      cursor(pool).checkRoom(44 * MIB);
      assertThatThrownBy(() -> cursor(pool).checkRoom(45 * MIB)).hasMessageContaining("limit of");
      assertThat(pool.usedBytes()).isEqualTo(20 * MIB);
      pinned.release();
    }
  }

  @Property(tries = 10)
  void writersThatKeepToTheirFairShareNeverFailBesideOversizedSorts(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 50) int count) {
    Random random = new Random(seed);
    try (BufferPool pool = new BufferPool(LIMIT)) {
      List<MemoryAccount> writers =
          IntStream.range(0, count)
              .mapToObj(_ -> pool.account(Purpose.WRITERS, "a writer"))
              .toList();
      List<List<Buffer>> rows = writers.stream().<List<Buffer>>map(_ -> new ArrayList<>()).toList();
      assertThat(writers.getFirst().fairShare()).isGreaterThanOrEqualTo(LIMIT / 4);
      List<Buffer> sorted = new ArrayList<>();
      for (int step = 0; step < 3000; step++) {
        if (step % 1000 == 999) {
          release(sorted);
        } else if (step % 100 == (seed & 64)) {
          sorted.addAll(takeAll(sort(pool), PAGE));
        }
        int which = random.nextInt(count);
        MemoryAccount writer = writers.get(which);
        rows.get(which).add(writer.allocate(32 * KIB));
        if (writer.bytes() > writer.fairShare()) {
          writer.allocate(MIB).release();
          release(rows.get(which));
        }
      }
      release(sorted);
      rows.forEach(AccountProperties::release);
    }
  }

  private static void release(List<Buffer> buffers) {
    buffers.forEach(Buffer::release);
    buffers.clear();
  }

  @Example
  void idleCursorsKeepOnlyASmallShareEvenOfAnEmptyPool() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      ArrayDeque<Buffer> idle = new ArrayDeque<>();
      pool.addIdleReclaimer(bytes -> releaseOldest(idle, bytes));
      for (int i = 0; i < 5000; i++) {
        idle.add(cursor(pool).allocate(64 * KIB));
        assertThat(pool.usedBytes()).isLessThanOrEqualTo(LIMIT / 14);
      }
      assertThat(pool.usedBytes()).isGreaterThan(LIMIT / 32);
      // They also give way to a sort, before it is refused.
      List<Buffer> pages = takeAll(sort(pool), PAGE);
      assertThat(idle).isEmpty();
      release(pages);
    }
  }

  private static boolean releaseOldest(ArrayDeque<Buffer> idle, long bytes) {
    long freed = 0;
    while (freed < bytes && !idle.isEmpty()) {
      freed += idle.element().capacity();
      idle.remove().release();
    }
    return freed > 0;
  }

  @Example
  void aReclaimerThatFreesOneCursorAtATimeIsAskedUntilTheRequestFits() {
    for (Purpose purpose : List.of(Purpose.SEGMENTS, Purpose.OPERATORS)) {
      try (BufferPool pool = new BufferPool(4 * MIB)) {
        ArrayDeque<Buffer> idle = new ArrayDeque<>();
        while (idle.size() < 1000) {
          idle.add(cursor(pool).allocate(4 * KIB));
        }
        pool.addIdleReclaimer(_ -> releaseOldest(idle, 1));
        pool.account(purpose, "large").allocate(3 * MIB).release();
        idle.forEach(Buffer::release);
      }
    }
  }

  @Example
  void runningCursorsMayPassTheShareAndDoNotAskAtEachRequest() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      AtomicInteger asked = new AtomicInteger();
      pool.addIdleReclaimer(_ -> asked.incrementAndGet() < 0);
      MemoryAccount running = cursor(pool);
      Buffer most = running.allocate(LIMIT / 2);
      running.allocate(KIB).release();
      asked.set(0);
      for (int i = 0; i < 100; i++) {
        running.allocate(KIB).release();
      }
      assertThat(asked).hasValue(0);
      most.release();
    }
  }

  @Example
  void aRequestEndsThoughIdleMemoryNeverRunsOut() {
    try (BufferPool pool = new BufferPool(MIB)) {
      pool.addIdleReclaimer(_ -> true);
      List<Buffer> held = takeAll(sort(pool), 64 * KIB);
      held.addAll(takeAll(cursor(pool), 64 * KIB));
      assertThat(pool.usedBytes()).isEqualTo(MIB);
      release(held);
    }
  }

  @Example
  void theLastResortIsAskedOnceAndOnlyForTheLimit() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      AtomicInteger asked = new AtomicInteger();
      ArrayDeque<Buffer> dropped = new ArrayDeque<>();
      pool.setLastResort(() -> {
        asked.incrementAndGet();
        releaseOldest(dropped, PAGE);
      });
      List<Buffer> held = takeAll(sort(pool), PAGE);
      assertThat(asked).hasValue(0);
      dropped.addAll(takeAll(cursor(pool), PAGE));
      assertThat(asked).hasValue(1);
      held.add(cursor(pool).allocate(PAGE));
      assertThat(asked).hasValue(2);
      dropped.forEach(Buffer::release);
      release(held);
    }
  }

  @Example
  void aFailureNamesTheAskerTheBoundTheHoldersAndTheRemedy() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      MemoryAccount first = pool.account(Purpose.OPERATORS, "ORDER BY v");
      List<Buffer> held = takeAll(first, PAGE);
      String holder = "The largest holders: ORDER BY v, " + first.bytes() + " bytes";
      assertThatThrownBy(() -> first.allocate(PAGE))
          .hasMessageContainingAll(
              PAGE + " more bytes are needed for ORDER BY v",
              "share",
              "limit of " + LIMIT,
              holder,
              "fewer rows");
      assertThatThrownBy(() -> pool.account(Purpose.TABLES, "the index on id").allocate(8 * MIB))
          .hasMessageContainingAll("needed for the index on id", holder, "Run fewer sorts");
      release(held);
      for (int i = 0; i < LIMIT / PAGE; i++) {
        held.add(cursor(pool).allocate(PAGE));
      }
      assertThatThrownBy(() -> cursor(pool).allocate(1))
          .hasMessageContainingAll(
              "a cursor, " + LIMIT + " bytes in 256 accounts",
              "Close the cursors",
              "Raise the memory limit");
      release(held);
    }
  }
}
