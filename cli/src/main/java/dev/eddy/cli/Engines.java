package dev.eddy.cli;

import dev.eddy.Eddy;
import dev.eddy.internal.Tables;
import dev.eddy.io.cache.Caches;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.source.FileReaders;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Limits;
import dev.eddy.table.live.LiveSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;

/// The engine's options for a process that reads each file once.
final class Engines {
  /// Memory is taken only as it is needed. Sorts and groups spill before they reach this.
  private static final long MEMORY_LIMIT = Long.getLong("eddy.memoryLimit", 4L << 30);

  private Engines() {}

  static Eddy.Builder builder() {
    // Linking io_uring's system calls takes longer than all the rest of a small query.
    boolean largeInput = Boolean.getBoolean("eddy.largeInput");
    return Eddy.builder()
        .memoryLimit(MEMORY_LIMIT)
        .cacheLimit(0)
        .ioUring(largeInput)
        .spillDirectory(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /// Reads a live table's folder, and lends each of its files to `visitor`.
  static LiveSummary withLiveFiles(Path folder, Consumer<VortexFile> visitor) {
    try (Eddy eddy = builder().build()) {
      return Tables.summarizeLive(eddy, folder, visitor);
    }
  }

  /// Opens a file below the public API, for commands that look at how it is stored.
  static <T> T withFile(String name, Function<VortexFile, T> action) throws IOException {
    try (Remotes remotes = new Remotes();
        BufferPool pool = new BufferPool(MEMORY_LIMIT);
        FileReaders readers = new FileReaders(FileReaders.Mode.THREADS, 1);
        VortexFile file =
            VortexFile.open(
                Remotes.isUrl(name) ? remotes.source(name) : readers.open(Path.of(name)),
                Caches.create(pool, 0),
                Limits.HIGHEST)) {
      return action.apply(file);
    }
  }
}
