package dev.eddy.io.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MemorySourceTest {
  private final MemorySegment slab = Arena.ofAuto().allocate(1 << 16);

  @Test
  void lendsOnlyNativeMemoryThatEveryThreadMayRead(@TempDir Path folder) throws IOException {
    try (Arena shared = Arena.ofShared();
        Arena confined = Arena.ofConfined()) {
      MemorySegment bytes = shared.allocate(8).asReadOnly();
      assertThat(new MemorySource(bytes).inPlace()).isSameAs(bytes);
      assertThat(new MemorySource(confined.allocate(8)).inPlace()).isNull();
      assertThat(new MemorySource(MemorySegment.ofArray(new byte[8])).inPlace()).isNull();
      MemorySegment mapped = SourceKind.map(SourceKind.writeContent(folder), shared);
      assertThat(new MemorySource(mapped).inPlace()).isNull();
    }
  }

  @Test
  void saysWhyAnArenaCannotBeRead() {
    MemorySource source;
    try (Arena confined = Arena.ofConfined()) {
      source = new MemorySource(confined.allocate(8));
      assertThat(TestRead.start(source, 0, 8, slab, 0).failure()).isNull();
      assertThat(
              CompletableFuture.supplyAsync(() -> TestRead.start(source, 0, 8, slab, 0))
                  .join()
                  .failure())
          .isInstanceOf(EddyIoException.class)
          .hasMessageContaining("confined to another thread");
    }
    assertThat(TestRead.start(source, 0, 8, slab, 0).failure())
        .isInstanceOf(EddyIoException.class)
        .hasMessageEndingWith("its arena has been closed");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void survivesAMappedFileThatShrinks(@TempDir Path folder) throws IOException {
    Path file = SourceKind.writeContent(folder);
    try (Arena arena = Arena.ofShared();
        RandomAccessFile writer = new RandomAccessFile(file.toFile(), "rw")) {
      MemorySource source = new MemorySource(SourceKind.map(file, arena));
      writer.setLength(100);
      Throwable[] outcome = new Throwable[1];
      PendingRead read =
          new PendingRead() {
            @Override
            protected void finished(Throwable failure) {
              outcome[0] = failure;
            }
          };
      for (int length = 1; length <= 100; length++) {
        // Compiled code reports a fault later than the interpreter does.
        for (int round = 0; round < 20_000; round++) {
          read.prepare(0, length, slab, 0);
          source.read(read);
        }
        read.prepare(1 << 20, length, slab, 0);
        source.read(read);
        assertThat(outcome[0])
            .isInstanceOf(EddyIoException.class)
            .hasMessageContaining("truncated while open");
      }
    }
  }
}
