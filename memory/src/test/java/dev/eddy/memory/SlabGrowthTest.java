package dev.eddy.memory;

import static dev.eddy.memory.Accounts.cursor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlabGrowthTest {
  private static final long MIB = 1 << 20;

  private final CompletableFuture<Arena> stalled = new CompletableFuture<>();
  private final CompletableFuture<Boolean> resumed = new CompletableFuture<>();

  /// Stalls while it makes the first slab.
  private MemorySegment stall(Arena arena, long bytes) {
    if (stalled.complete(arena)) {
      resumed.join();
    }
    return arena.allocate(bytes, BufferPool.ALIGNMENT);
  }

  private FutureTask<Buffer> startAndStall(MemoryAccount account, long bytes) {
    FutureTask<Buffer> request = new FutureTask<>(() -> account.allocate(bytes));
    Thread.ofPlatform().daemon().start(request);
    stalled.join();
    return request;
  }

  @Test
  void othersAllocateAndFailWithoutWaitingForABigSlab() throws Exception {
    try (BufferPool pool = new BufferPool(64 * MIB, this::stall)) {
      FutureTask<Buffer> big = startAndStall(pool.account(Purpose.TABLES, "an index"), 40 * MIB);
      cursor(pool).allocate(MIB).release();
      assertThatThrownBy(() -> cursor(pool).allocate(30 * MIB)).hasMessageContaining("an index");
      assertThatThrownBy(() -> Accounts.sort(pool).allocate(20 * MIB))
          .hasMessageContaining("share");
      resumed.complete(true);
      big.get().release();
    }
  }

  @Test
  void aRequestWaitsForTheLastSlabRatherThanFail() throws Exception {
    try (BufferPool pool = new BufferPool(MIB, this::stall)) {
      FutureTask<Buffer> first = startAndStall(cursor(pool), 64);
      FutureTask<Buffer> second = new FutureTask<>(() -> cursor(pool).allocate(64));
      Thread waiter = Thread.ofPlatform().daemon().start(second);
      while (waiter.isAlive() && waiter.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      resumed.complete(true);
      first.get().release();
      second.get().release();
    }
  }

  @Test
  void aSlabThatArrivesAfterCloseIsFreed() {
    BufferPool pool = new BufferPool(MIB, this::stall);
    FutureTask<Buffer> late = startAndStall(cursor(pool), 64);
    pool.close();
    resumed.complete(true);
    assertThatThrownBy(late::get).hasRootCauseMessage("the engine is closed");
    assertThat(stalled.join().scope().isAlive()).isFalse();
    assertThat(pool.reservedBytes()).isZero();
  }

  @Test
  void aSlabThatTheSystemRefusesLeavesNoTrace() {
    BufferPool.SlabSource stingy =
        (arena, bytes) -> {
          if (bytes > 8 * MIB) {
            throw new OutOfMemoryError();
          }
          return arena.allocate(bytes, BufferPool.ALIGNMENT);
        };
    try (BufferPool pool = new BufferPool(64 * MIB, stingy)) {
      assertThatThrownBy(() -> cursor(pool).allocate(60 * MIB))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContaining("the system refused");
      assertThat(pool.reservedBytes()).isZero();
      assertThat(pool.usedBytes()).isZero();
      cursor(pool).allocate(8 * MIB).release();
    }
  }

  @Test
  void aSmallBufferDoesNotPinTheSlabThatABigOneLeft() {
    try (BufferPool pool = new BufferPool(64 * MIB)) {
      cursor(pool).allocate(40 * MIB).release();
      Buffer parameter = cursor(pool).allocate(64);
      cursor(pool).allocate(60 * MIB).release();
      parameter.release();
    }
  }
}
