package dev.eddy.memory.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;

class ScratchProperties {
  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  private final Scratch scratch = new Scratch(memory);

  private record Piece(Span span, long length, long stamp) {}

  @AfterProperty
  void nothingLeaks() {
    scratch.release();
    pool.close();
  }

  @Property(tries = 40)
  void whatIsHandedOutLastsUntilItsMarkIsRewound(@ForAll long seed) {
    Random random = new Random(seed);
    List<Piece> live = new ArrayList<>();
    List<int[]> marks = new ArrayList<>();
    scratch.trim();
    for (int step = 0; step < 150; step++) {
      int action = random.nextInt(8);
      if (action < 2) {
        marks.add(new int[] {scratch.mark(), live.size()});
      } else if (action == 2 && !marks.isEmpty()) {
        int depth = random.nextInt(marks.size());
        scratch.rewind(marks.get(depth)[0]);
        live.subList(marks.get(depth)[1], live.size()).clear();
        marks.subList(depth, marks.size()).clear();
      } else {
        long length = random.nextLong(1L << random.nextInt(19));
        Span span = scratch.allocate(length);
        assertThat((span.segment().address() + span.offset()) % 64).isZero();
        assertThat(span.isWritable()).isTrue();
        live.add(new Piece(span, length, random.nextLong()));
        span.fill(0, length, live.getLast().stamp());
      }
      assertThat(live).allMatch(ScratchProperties::isIntact);
    }
  }

  private static boolean isIntact(Piece piece) {
    return piece.span().length() == piece.length()
        && (piece.length() < 8
            || (piece.span().getLong(0) == piece.stamp()
                && piece.span().getLong(piece.length() - 8 & -8) == piece.stamp()));
  }

  @Example
  void aRepeatedJobReusesItsMemoryAndFlyweights() {
    int mark = scratch.mark();
    List<Object> first = job();
    long used = pool.usedBytes();
    scratch.rewind(mark);
    assertThat(job()).isEqualTo(first);
    assertThat(pool.usedBytes()).isEqualTo(used);
    scratch.trim();
    assertThat(pool.usedBytes()).isBetween(1L, 1L << 20);
  }

  private List<Object> job() {
    return List.of(
        scratch.mask(70), scratch.rows(9), scratch.fixed(Type.I64, 5), scratch.allocate(3 << 20));
  }

  @Example
  void aFailedAllocationLosesNothing() {
    Span kept = scratch.allocate(8);
    kept.setLong(0, 7);
    assertThatThrownBy(() -> scratch.allocate(1L << 30)).isInstanceOf(LimitReachedException.class);
    scratch.allocate(64).fill(0, 64, -1);
    assertThat(kept.getLong(0)).isEqualTo(7);
  }

  @Example
  void masksOverDirtyMemoryHaveNoStrayBits() {
    scratch.allocate(256).fill(0, 256, -1);
    scratch.reset();
    Mask mask = scratch.mask(70);
    assertThat(mask.word(1) >>> 6).isZero();
    mask.fill(false).set(69);
    Mask copy = scratch.copy(mask, 60, 10);
    assertThat(copy.word(0)).isEqualTo(1 << 9);
    assertThat(scratch.shift(scratch.rows(copy), 60).get(0)).isEqualTo(69);
  }

  @Example
  void onlyAllocatedMemoryIsWritable() {
    Span allocated = scratch.allocate(16);
    assertThat(scratch.part(allocated, 8, 8).isWritable()).isTrue();
    assertThat(scratch.slice(allocated, 8, 8).isWritable()).isFalse();
  }
}
