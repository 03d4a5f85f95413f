package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class SlabViewsTest {
  private final SlabViews views = new SlabViews(2, 16);
  private final MemorySegment slab = Arena.ofAuto().allocate(40);

  @Test
  void aViewEndsWithItsWindow() {
    assertThat(views.view(0, slab, 10, 30).remaining()).isEqualTo(6);
    assertThat(views.view(0, slab, 16, 24).remaining()).isEqualTo(16);
    ByteBuffer last = views.view(0, slab, 35, 2);
    assertThat(last.remaining()).isEqualTo(2);
    last.put((byte) 7);
    assertThat(slab.get(JAVA_BYTE, 35)).isEqualTo((byte) 7);
  }

  @Test
  void eachReaderReusesAViewOfItsOwn() {
    assertThat(views.view(0, slab, 8, 4))
        .isSameAs(views.view(0, slab, 0, 1))
        .isNotSameAs(views.view(1, slab, 0, 1));
  }

  @Test
  void forgetsSlabsThatHaveBeenFreed() {
    for (int round = 0; round < 10; round++) {
      try (Arena arena = Arena.ofConfined()) {
        views.view(0, arena.allocate(8), 0, 8);
      }
    }
    assertThat(views.bySlab).hasSize(1);
  }
}
