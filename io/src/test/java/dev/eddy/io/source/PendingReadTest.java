package dev.eddy.io.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

class PendingReadTest {
  private final MemorySegment slab = Arena.ofAuto().allocate(100);
  private final TestRead read = new TestRead();

  @Test
  void lendsExactlyItsRangeUntilItFinishes() {
    read.prepare(7, 10, slab, 90);
    assertThat(read.target().address()).isEqualTo(slab.address() + 90);
    assertThat(read.target().byteSize()).isEqualTo(10);
    assertThatIllegalStateException().isThrownBy(() -> read.prepare(0, 1, slab, 0));
    read.complete();
    assertThatIllegalStateException().isThrownBy(read::target);
    assertThatIllegalStateException().isThrownBy(() -> read.copyFrom(slab, 0));
  }

  @Test
  void onlyTheFirstOutcomeCounts() {
    Exception cause = new Exception();
    read.prepare(0, 1, slab, 0);
    read.fail(cause);
    read.complete();
    read.fail(new Exception());
    assertThat(read.failure()).isSameAs(cause);
  }

  @Test
  void refusesMemoryThatTheKernelMustNotWrite() {
    assertThatIndexOutOfBoundsException().isThrownBy(() -> read.prepare(0, 11, slab, 90));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> read.prepare(0, -1, slab, 0));
    MemorySegment freed;
    try (Arena arena = Arena.ofShared()) {
      freed = arena.allocate(8);
    }
    for (MemorySegment bad :
        List.of(freed, slab.asReadOnly(), MemorySegment.ofArray(new byte[8]))) {
      assertThatIllegalArgumentException().isThrownBy(() -> read.prepare(0, 1, bad, 0));
    }
  }
}
