package dev.eddy.io.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.source.MemorySource;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.testkit.GarbageMeter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;

/// What the segment cache gives up, and what it keeps, when others want the pool's memory.
class MemoryPressureProperties {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final long LIMIT = 32 * MIB;
  private static final byte[] FILE = new byte[2 * MIB];

  static {
    new Random(1).nextBytes(FILE);
  }

  private final List<Buffer> held = new ArrayList<>();
  private final List<Segment> hot = new ArrayList<>();
  private final List<Segment> cold = new ArrayList<>();
  private BufferPool pool;
  private Caches caches;
  private SegmentStore store;

  private void open(long cacheLimit) {
    pool = new BufferPool(LIMIT);
    caches = Caches.create(pool, cacheLimit);
    store = new SegmentStore(new MemorySource(MemorySegment.ofArray(FILE)), caches);
  }

  @AfterTry
  void nothingLeaks() {
    releaseHeld();
    hot.clear();
    cold.clear();
    store.close();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  private void releaseHeld() {
    held.forEach(Buffer::release);
    held.clear();
  }

  /// Each handle is cached on its own, so a small file can fill a large cache.
  private Segment newSegment(Random random, int largest) {
    return store.segment(random.nextInt(MIB), 1 + random.nextInt(largest));
  }

  /// Reads a segment as a lookup would, checks its bytes, and returns whether it was cached.
  private boolean lookUp(Segment segment) {
    boolean cached = use(segment, new ReadBatch());
    segment.release();
    return cached;
  }

  private boolean use(Segment segment, ReadBatch reads) {
    long misses = reads.misses();
    int read = segment.acquire(reads);
    reads.submit();
    while (!segment.hasEnded(read)) {
      Thread.yield();
    }
    long at = segment.bytes().offset();
    long mismatch =
        MemorySegment.mismatch(
            segment.bytes().segment(),
            at,
            at + segment.length(),
            MemorySegment.ofArray(FILE),
            segment.position(),
            segment.position() + segment.length());
    assertThat(mismatch).isEqualTo(-1);
    return reads.misses() == misses;
  }

  /// Caches `bytes` of segments, with `hotBytes` of them used twice and spread over every slab.
  private void fill(Random random, long bytes, long hotBytes, int largest) {
    for (long loaded = 0, heated = 0; loaded + largest + 64 < bytes; ) {
      Segment segment = newSegment(random, largest);
      long size = BufferPool.align(segment.length());
      lookUp(segment);
      loaded += size;
      if ((heated + size) * bytes <= loaded * hotBytes) {
        lookUp(segment);
        heated += size;
        hot.add(segment);
      } else {
        cold.add(segment);
      }
    }
  }

  /// Takes pages until one is refused, and returns their bytes.
  private long takeAll(Purpose purpose, long pageBytes) {
    MemoryAccount account = pool.account(purpose, "large state");
    try {
      while (true) {
        held.add(account.allocate(pageBytes));
      }
    } catch (LimitReachedException e) {
      return account.bytes();
    }
  }

  @Property(tries = 25)
  void doomedStateGetsItsShareAndLeavesTheHotSegments(
      @ForAll long seed,
      @ForAll boolean index,
      @ForAll @IntRange(min = 4, max = 200) int segmentKib,
      @ForAll @IntRange(min = 64, max = 512) int pageKib) {
    open(LIMIT);
    fill(new Random(seed), LIMIT * 9 / 10, LIMIT / 5, segmentKib * KIB);
    long taken = takeAll(index ? Purpose.TABLES : Purpose.OPERATORS, (long) pageKib * KIB);
    assertThat(taken).isGreaterThan(LIMIT * 9 / 16);
    assertThat(hot).allMatch(this::lookUp);
  }

  @Example
  void hotSegmentsBeyondTheProtectedSizeGiveWayToAnIndex() {
    open(LIMIT);
    fill(new Random(2), LIMIT * 3 / 4, LIMIT * 3 / 4, 64 * KIB);
    assertThat(takeAll(Purpose.TABLES, 64 * KIB)).isGreaterThanOrEqualTo(LIMIT * 9 / 16);
    assertThat(caches.segments().byteSize()).isGreaterThanOrEqualTo(LIMIT / 4);
  }

  @Property(tries = 5)
  void aScanBesideAFullShareLeavesTheHotSegments(@ForAll long seed) {
    open(LIMIT / 2);
    Random random = new Random(seed);
    fill(random, LIMIT / 2, LIMIT / 5, 100 * KIB);
    takeAll(Purpose.OPERATORS, 256 * KIB);
    ReadBatch scan = new ReadBatch();
    for (int i = 0; i < 500; i++) {
      Segment segment = newSegment(random, 500 * KIB);
      use(segment, scan);
      segment.release();
    }
    assertThat(hot).allMatch(this::lookUp);
  }

  @Example
  void aRequestThatCannotFitEvictsNothing() {
    open(LIMIT);
    fill(new Random(3), LIMIT * 3 / 4, LIMIT / 2, 100 * KIB);
    hot.forEach(segment -> use(segment, new ReadBatch()));
    long cached = caches.segments().byteSize();
    for (Purpose purpose : Purpose.values()) {
      MemoryAccount account = pool.account(purpose, "doomed");
      // The first is more than the pins leave. The second would fit, but for where they lie.
      for (long bytes : new long[] {LIMIT * 5 / 8, LIMIT * 5 / 16}) {
        assertThatThrownBy(() -> account.allocate(bytes)).isInstanceOf(LimitReachedException.class);
      }
      assertThatThrownBy(() -> account.checkRoom(LIMIT * 5 / 8))
          .isInstanceOf(LimitReachedException.class);
    }
    assertThat(caches.segments().byteSize()).isEqualTo(cached);
    hot.forEach(Segment::release);
  }

  @Example
  void pinnedSegmentsComeOutOfTheShareAndNotOutOfTheHeadroom() {
    open(LIMIT);
    Random random = new Random(4);
    fill(random, LIMIT / 2, LIMIT / 2, 100 * KIB);
    hot.forEach(segment -> use(segment, new ReadBatch()));
    assertThat(takeAll(Purpose.OPERATORS, 256 * KIB)).isBetween(LIMIT / 4, LIMIT * 3 / 8);
    for (int i = 0; i < 50; i++) {
      lookUp(newSegment(random, MIB));
    }
    hot.forEach(Segment::release);
  }

  @Example
  void idleMemoryGoesBeforeAnyEntry() {
    open(LIMIT);
    MemoryAccount cursors = pool.account(Purpose.CURSORS, "idle cursors");
    for (int i = 0; i < 16; i++) {
      held.add(cursors.allocate(100 * KIB));
    }
    pool.addIdleReclaimer(_ -> {
      if (held.isEmpty()) {
        return false;
      }
      assertThat(cold).allMatch(Segment::isHeld);
      held.removeLast().release();
      return true;
    });
    fill(new Random(5), 2 * LIMIT, 0, 100 * KIB);
    assertThat(held).isEmpty();
  }

  @Property(tries = 10)
  void smallLastingBuffersLeaveRoomForOneLargeOneAndItLeavesTheHotSegments(@ForAll long seed) {
    open(LIMIT);
    Random random = new Random(seed);
    for (int i = 0; i < 200; i++) {
      fill(random, LIMIT / 100, LIMIT / 1000, 20 * KIB);
      held.add(pool.account(Purpose.CURSORS, "parameters").allocate(1 + random.nextInt(2000)));
    }
    List<Segment> kept = hot.stream().filter(Segment::isHeld).toList();
    held.add(caches.segmentMemory().allocate(LIMIT * 5 / 8));
    assertThat(kept).isNotEmpty().allMatch(this::lookUp);
  }

  @Property(tries = 10)
  void aCacheThatIsAllHotStillGivesWayToSmallAndLargeExecutions(@ForAll long seed) {
    open(LIMIT);
    Random random = new Random(seed);
    fill(random, LIMIT * 3 / 2, LIMIT * 3 / 2, 1 + random.nextInt(20 * KIB, 200 * KIB));
    MemoryAccount cursor = pool.account(Purpose.CURSORS, "a cursor");
    while (cursor.bytes() < LIMIT * 5 / 8) {
      held.add(cursor.allocate(random.nextInt(1 << random.nextInt(8, 21))));
    }
    releaseHeld();
    cursor.allocate(LIMIT).release();
  }

  /// With this seed, buffers that go in the holes among hot segments pin every slab.
  @Example
  void workingBuffersTakeWholeSlabsFromAHotCache() {
    aCacheThatIsAllHotStillGivesWayToSmallAndLargeExecutions(294272248);
  }

  @Example
  void evictingAndMovingMakeNoGarbage() {
    open(LIMIT);
    fill(new Random(7), LIMIT * 9 / 10, LIMIT / 8, 200 * KIB);
    Segment[] all = Stream.concat(hot.stream(), cold.stream()).toArray(Segment[]::new);
    MemoryAccount sort = pool.account(Purpose.OPERATORS, "a sort");
    Buffer[] pages = new Buffer[(int) (LIMIT / 2 / (256 * KIB))];
    ReadBatch reads = new ReadBatch();
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "a sort in a full pool",
        GarbageMeter.Run.SHORT,
        () -> {
          for (Segment segment : all) {
            reads.resetCounts();
            segment.acquire(reads);
            reads.submit();
            segment.release();
          }
          for (int i = 0; i < pages.length; i++) {
            pages[i] = sort.allocate(256 * KIB);
          }
          for (Buffer page : pages) {
            page.release();
          }
        });
    assertThat(caches.segments().byteSize()).isLessThanOrEqualTo(LIMIT / 2);
  }

  @Example
  void lookupsNeverFailOrSeeWrongBytesWhileTheirSegmentsMove() {
    open(LIMIT);
    Random random = new Random(6);
    fill(random, LIMIT * 9 / 10, LIMIT / 8, 16 * KIB);
    List<Segment> wanted = List.copyOf(hot);
    AtomicBoolean stop = new AtomicBoolean();
    List<CompletableFuture<Void>> readers =
        Stream.of(1, 2, 3)
            .map(seed ->
                CompletableFuture.runAsync(
                    () -> {
                      Random own = new Random(seed);
                      while (!stop.get()) {
                        lookUp(wanted.get(own.nextInt(wanted.size())));
                        lookUp(newSegment(own, 64 * KIB));
                      }
                    },
                    task -> Thread.ofPlatform().start(task)))
            .toList();
    try {
      for (int round = 0; round < 20; round++) {
        assertThat(takeAll(Purpose.OPERATORS, 256 * KIB)).isGreaterThan(LIMIT / 2);
        // Whoever still read a segment's old place would now see this.
        held.forEach(page -> page.slab().asSlice(page.offset(), page.capacity()).fill((byte) 0));
        releaseHeld();
        fill(random, LIMIT / 2, 0, 64 * KIB);
      }
    } finally {
      stop.set(true);
      readers.forEach(CompletableFuture::join);
    }
  }
}
