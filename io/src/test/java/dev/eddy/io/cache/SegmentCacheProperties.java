package dev.eddy.io.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.io.source.MemorySource;
import dev.eddy.memory.BufferPool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;

class SegmentCacheProperties {
  private static final int SEGMENT = 1024;
  private static final int CACHED_SEGMENTS = 100;
  private static final byte[] FILE = new byte[1024 * SEGMENT];

  static {
    new Random(1).nextBytes(FILE);
  }

  private BufferPool pool;
  private Caches caches;
  private SegmentStore store;

  private void open() {
    pool = new BufferPool(4 << 20);
    caches = Caches.create(pool, CACHED_SEGMENTS * SEGMENT);
    store = new SegmentStore(new MemorySource(MemorySegment.ofArray(FILE)), caches);
  }

  @AfterTry
  void nothingLeaks() {
    store.close();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  private List<Segment> segments(int begin, int end) {
    return IntStream.range(begin, end).mapToObj(i -> store.segment(i * SEGMENT, SEGMENT)).toList();
  }

  /// Uses the segments as one execution would, one after another, and returns how many it missed.
  private static long execute(List<Segment> segments) {
    ReadBatch reads = new ReadBatch();
    for (Segment segment : segments) {
      segment.acquire(reads);
      reads.submit();
      segment.release();
    }
    assertThat(reads.hits() + reads.misses()).isEqualTo(segments.size());
    return reads.misses();
  }

  @Property(tries = 200)
  void segmentsOfOneReadHoldTheirBytesAndTheCacheCountsAllThatIsKept(@ForAll long seed) {
    open();
    Random random = new Random(seed);
    List<Segment> segments = new ArrayList<>();
    ReadBatch reads = new ReadBatch();
    // Neighbours touch, leave gaps, overlap, start together or are empty.
    for (int position = 0; segments.size() < 30; ) {
      int length = random.nextInt(4) == 0 ? random.nextInt(2) : random.nextInt(3000);
      segments.add(store.segment(position, length));
      position += List.of(0, length / 2, length, length, length + 70).get(random.nextInt(5));
    }
    Collections.shuffle(segments, random);
    segments.forEach(segment -> segment.acquire(reads));
    reads.submit();
    assertThat(reads.reads()).isOne();
    execute(segments(500, 700));
    for (Segment segment : segments) {
      for (int i = 0; i < segment.length(); i++) {
        if (segment.bytes().getByte(i) != FILE[(int) segment.position() + i]) {
          throw new AssertionError("byte " + i + " of the segment at " + segment.position());
        }
      }
      segment.release();
    }
    assertThat(pool.usedBytes()).isLessThanOrEqualTo(caches.segments().byteSize());
  }

  @Example
  void aSmallHotSegmentDoesNotKeepItsWholeReadAlive() {
    open();
    List<Segment> hot = new ArrayList<>();
    for (int read = 0; read < 50; read++) {
      Segment small = store.segment(read * 20L * SEGMENT, 10);
      Segment large = store.segment(small.position() + 10, 15 * SEGMENT);
      ReadBatch reads = new ReadBatch();
      small.acquire(reads);
      large.acquire(reads);
      reads.submit();
      small.release();
      large.release();
      hot.add(small);
      assertThat(execute(hot)).isZero();
      assertThat(pool.usedBytes()).isLessThanOrEqualTo(CACHED_SEGMENTS * SEGMENT);
    }
  }

  @Property(tries = 30)
  void scansOfAnySizeLeaveTheWorkingSet(@ForAll @IntRange(min = 1, max = 900) int scanned) {
    open();
    List<Segment> workingSet = segments(0, CACHED_SEGMENTS / 2);
    List<Segment> table = segments(100, 100 + scanned);
    for (int round = 0; round < 10; round++) {
      for (Segment segment : workingSet) {
        assertThat(execute(List.of(segment))).isEqualTo(round == 0 ? 1 : 0);
      }
      // The second scan follows hard on the first, and so hits all that it has read.
      ReadBatch first = new ReadBatch();
      ReadBatch second = new ReadBatch();
      for (Segment segment : table) {
        segment.acquire(first);
        first.submit();
        segment.acquire(second);
        segment.release();
        segment.release();
      }
    }
  }

  @Example
  void repeatedScansOfMoreThanFitsHitThePartThatDoes() {
    open();
    List<Segment> table = segments(0, 2 * CACHED_SEGMENTS);
    for (int round = 0; round < 10; round++) {
      long hits = table.size() - execute(table);
      assertThat(hits).isGreaterThanOrEqualTo(round == 0 ? 0 : CACHED_SEGMENTS / 2);
    }
  }

  @Example
  void aNewWorkingSetTakesOverFromOneThatIsNoLongerUsed() {
    open();
    for (Segment segment : segments(500, 500 + CACHED_SEGMENTS)) {
      execute(List.of(segment, segment));
    }
    List<Segment> table = segments(0, CACHED_SEGMENTS * 3 / 4);
    for (int round = 0; round < 3; round++) {
      table.forEach(segment -> execute(List.of(segment)));
    }
    assertThat(execute(table)).isZero();
  }
}
