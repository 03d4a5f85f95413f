package dev.eddy.memory;

import static dev.eddy.memory.Accounts.cursor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.LimitReachedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BufferPoolProperties {
  private static final long MIB = 1 << 20;

  private record Held(Buffer buffer, long bytes, long stamp) {}

  @Property(tries = 40)
  void buffersAreAlignedDisjointAndUnderTheLimit(@ForAll long seed) {
    Random random = new Random(seed);
    long limit = 64 + random.nextLong(3 * MIB);
    List<Held> held = new ArrayList<>();
    try (BufferPool pool = new BufferPool(limit)) {
      for (int step = 0; step < 400; step++) {
        if (held.isEmpty() || random.nextInt(5) < 3) {
          allocate(pool, random.nextLong(1L << random.nextInt(20)), random.nextLong(), held);
        } else {
          release(held.remove(random.nextInt(held.size())));
        }
        assertThat(pool.usedBytes()).isEqualTo(held.stream().mapToLong(Held::bytes).sum());
        assertThat(pool.reservedBytes()).isBetween(pool.usedBytes(), limit);
      }
      held.forEach(BufferPoolProperties::release);
      // Whatever the history, an empty pool can give its whole limit in one piece.
      cursor(pool).allocate(limit & -64).release();
    }
  }

  private static void allocate(BufferPool pool, long bytes, long stamp, List<Held> held) {
    long rounded = Math.max(64, Math.ceilDiv(bytes, 64) * 64);
    Buffer buffer;
    try {
      buffer = cursor(pool).allocate(bytes);
    } catch (LimitReachedException e) {
      assertThat(!held.isEmpty() || rounded > pool.limit()).isTrue();
      return;
    }
    assertThat(buffer.capacity()).isEqualTo(rounded);
    assertThat(address(buffer) % 64).isZero();
    assertThat(held)
        .noneMatch(other ->
            address(other.buffer()) < address(buffer) + rounded
                && address(buffer) < address(other.buffer()) + other.bytes());
    Span span = buffer.view(new Span(), 0, rounded);
    span.setLong(0, stamp);
    span.setLong(rounded - 8, ~stamp);
    held.add(new Held(buffer, rounded, stamp));
  }

  private static long address(Buffer buffer) {
    return buffer.slab().address() + buffer.offset();
  }

  private static void release(Held held) {
    Span span = held.buffer().view(new Span(), 0, held.bytes());
    assertThat(span.getLong(0)).isEqualTo(held.stamp());
    assertThat(span.getLong(held.bytes() - 8)).isEqualTo(~held.stamp());
    held.buffer().release();
  }

  @Property(tries = 20)
  void neighboursMergeWhateverOrderTheyAreFreedIn(@ForAll long seed) {
    try (BufferPool pool = new BufferPool(64 * 1024)) {
      // This one stays, so that the slab cannot simply be dropped and made anew.
      Buffer first = cursor(pool).allocate(1024);
      List<Buffer> rest = new ArrayList<>();
      while (pool.usedBytes() < pool.limit()) {
        rest.add(cursor(pool).allocate(1024));
      }
      Collections.shuffle(rest, new Random(seed));
      rest.forEach(Buffer::release);
      cursor(pool).allocate(63 * 1024).release();
      first.release();
    }
  }

  @Example
  void theLimitIsNamedAndThePoolStaysUsable() {
    try (BufferPool pool = new BufferPool(4096)) {
      Buffer most = cursor(pool).allocate(4000);
      for (long bytes : new long[] {65, 4097, Long.MAX_VALUE}) {
        assertThatThrownBy(() -> cursor(pool).allocate(bytes))
            .isInstanceOf(LimitReachedException.class)
            .hasMessageContaining(bytes + " more bytes")
            .hasMessageContaining("limit of 4096");
      }
      assertThatThrownBy(() -> cursor(pool).allocate(-1))
          .isInstanceOf(IllegalArgumentException.class);
      cursor(pool).allocate(64).release();
      most.release();
    }
  }

  @Example
  void reclaimersAreAskedInOrderAndOnlyAsFarAsNeeded() {
    try (BufferPool pool = new BufferPool(4096)) {
      MemoryAccount memory = pool.account(MemoryAccount.Purpose.SEGMENTS, "segments");
      List<Buffer> first = new ArrayList<>(List.of(memory.allocate(1024), memory.allocate(1024)));
      List<Buffer> second = new ArrayList<>(List.of(memory.allocate(1024), memory.allocate(1024)));
      pool.addIdleReclaimer(_ -> releaseOne(first));
      pool.addIdleReclaimer(_ -> releaseOne(second));
      assertThatThrownBy(() -> memory.allocate(4097)).isInstanceOf(LimitReachedException.class);
      assertThat(first).hasSize(2);
      memory.allocate(3072).release();
      assertThat(first).isEmpty();
      assertThat(second).hasSize(1);
      releaseOne(second);
    }
  }

  private static boolean releaseOne(List<Buffer> cache) {
    if (cache.isEmpty()) {
      return false;
    }
    cache.removeFirst().release();
    return true;
  }

  @Example
  void aBufferLivesUntilItsLastRelease() {
    try (BufferPool pool = new BufferPool(MIB)) {
      Buffer buffer = cursor(pool).allocate(100);
      buffer.retain();
      buffer.release();
      assertThat(pool.usedBytes()).isEqualTo(128);
      assertThatThrownBy(() -> buffer.view(new Span(), 64, 65))
          .isInstanceOf(IndexOutOfBoundsException.class);
      buffer.release();
      assertThatThrownBy(buffer::release).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(buffer::retain).isInstanceOf(IllegalStateException.class);
      assertThat(pool.usedBytes()).isZero();
    }
  }

  @Example
  void aLeakFailsCloseAndItsBytesAreGone() {
    BufferPool pool = new BufferPool(MIB);
    Span leaked = cursor(pool).allocate(64).view(new Span(), 0, 64);
    assertThatThrownBy(pool::close).hasMessage("64 bytes of buffers were never released");
    assertThatThrownBy(() -> leaked.getLong(0)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> cursor(pool).allocate(1)).isInstanceOf(IllegalStateException.class);
    pool.close();
  }

  @Example
  void threadsNeverGetTheSameBytes() {
    try (BufferPool pool = new BufferPool(4 * MIB)) {
      LongStream.range(0, 4)
          .parallel()
          .forEach(thread -> {
            Random random = new Random(thread);
            ArrayDeque<Held> held = new ArrayDeque<>();
            for (int step = 0; step < 2000; step++) {
              List<Held> added = new ArrayList<>();
              allocate(pool, random.nextInt(4096), random.nextLong(), added);
              held.addAll(added);
              if (held.size() > 8) {
                release(held.remove());
              }
            }
            held.forEach(BufferPoolProperties::release);
          });
    }
  }

  @Example
  void aGrowableBufferKeepsItsContentEvenIfGrowthFails() {
    try (BufferPool pool = new BufferPool(8192)) {
      GrowableBuffer buffer =
          new GrowableBuffer(pool.account(MemoryAccount.Purpose.CURSORS, "test"));
      Span span = buffer.reserve(8);
      span.setLong(0, 42);
      assertThat(buffer.reserve(1000)).isSameAs(span);
      assertThatThrownBy(() -> buffer.reserve(8000)).isInstanceOf(LimitReachedException.class);
      assertThat(span.getLong(0)).isEqualTo(42);
      buffer.release();
      assertThat(span.length()).isZero();
    }
  }
}
