package dev.eddy.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.vector.Scratch;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class LoanTest {
  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");

  @Test
  void scratchLeavesLentBytesAlone() {
    Scratch scratch = new Scratch(memory);
    scratch.allocate(100);
    int mark = scratch.mark();
    Span shown = scratch.allocate(8);
    shown.setLong(0, 42);
    try (Loan loan = pool.lend(shown)) {
      scratch.rewind(mark);
      scratch.allocate(8).setLong(0, 1);
      scratch.reset();
      scratch.allocate(1000).fill(0, 1000, 2);
      assertThat(loan.bytes().get(Span.I64, 0)).isEqualTo(42);
    }
    scratch.release();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  @Test
  void onlyBuffersThatAllowItAreLent() {
    GrowableBuffer buffer = new GrowableBuffer(memory);
    assertThat(pool.lend(buffer.reserve(64))).isNull();
    buffer.freeze();
    pool.lend(buffer.span()).close();
    buffer.release();
    assertThat(pool.lend(buffer.reserve(64))).as("the same block, in new hands").isNull();
    buffer.release();
    assertThat(pool.lend(new Span().wrap(Arena.ofAuto().allocate(64), 0, 64))).isNull();
    pool.close();
  }

  @Test
  void aSlabOutlivesThePoolUntilItsLastLoanEnds() {
    Buffer lent = memory.allocate(64);
    Buffer other = memory.allocate(8 << 20);
    Loan first = pool.lend(lent, 8);
    Loan second = pool.lend(lent, 16);
    lent.release();
    other.release();
    pool.close();
    assertThat(pool.reservedBytes()).isEqualTo(1 << 20);
    first.close();
    first.close();
    assertThat(second.bytes().scope().isAlive()).isTrue();
    second.close();
    assertThat(second.bytes().scope().isAlive()).isFalse();
    assertThat(pool.reservedBytes()).isZero();
  }
}
