package dev.eddy.memory;

import static dev.eddy.memory.Accounts.cursor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BufferSplitProperties {
  private static final long LIMIT = 1 << 20;

  @Property(tries = 50)
  void piecesAreFreedApartAndNewBuffersStayAligned(@ForAll long seed) {
    Random random = new Random(seed);
    List<Buffer> held = new ArrayList<>();
    try (BufferPool pool = new BufferPool(LIMIT)) {
      // This one stays, so that the slab cannot simply be dropped and made anew.
      Buffer first = cursor(pool).allocate(64);
      for (int step = 0; step < 500; step++) {
        int choice = held.isEmpty() ? 0 : random.nextInt(4);
        if (choice == 0) {
          long bytes = 1 + random.nextInt(1 << random.nextInt(12));
          held.add(cursor(pool).allocate(bytes));
          assertThat(held.getLast().offset() % 64).isZero();
          assertThat(held.getLast().capacity()).isEqualTo(BufferPool.align(bytes));
        } else if (choice == 1) {
          held.remove(random.nextInt(held.size())).release();
        } else {
          split(held.get(random.nextInt(held.size())), random, held);
        }
        held.sort(Comparator.comparingLong(Buffer::offset));
        long end = 64;
        for (Buffer buffer : held) {
          assertThat(buffer.offset()).isGreaterThanOrEqualTo(end);
          end = buffer.offset() + buffer.capacity();
        }
        assertThat(pool.usedBytes())
            .isEqualTo(64 + held.stream().mapToLong(Buffer::capacity).sum());
      }
      held.forEach(Buffer::release);
      cursor(pool).allocate(LIMIT - 64).release();
      first.release();
    }
  }

  private static void split(Buffer buffer, Random random, List<Buffer> held) {
    long capacity = buffer.capacity();
    if (capacity > 1) {
      long kept = random.nextLong(1, capacity);
      held.add(buffer.split(kept));
      assertThat(held.getLast().offset()).isEqualTo(buffer.offset() + kept);
      assertThat(held.getLast().capacity()).isEqualTo(capacity - kept);
    }
  }

  @Example
  void refusesAnEmptyPieceAndASharedBuffer() {
    try (BufferPool pool = new BufferPool(LIMIT)) {
      Buffer buffer = cursor(pool).allocate(128);
      assertThatIllegalArgumentException().isThrownBy(() -> buffer.split(0));
      assertThatIllegalArgumentException().isThrownBy(() -> buffer.split(128));
      buffer.retain();
      assertThatIllegalArgumentException().isThrownBy(() -> buffer.split(64));
      buffer.release();
      buffer.release();
    }
  }
}
