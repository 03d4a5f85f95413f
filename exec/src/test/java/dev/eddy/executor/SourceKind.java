package dev.eddy.executor;

import dev.eddy.Eddy;
import dev.eddy.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/// Every way for an engine to get at a file's bytes.
enum SourceKind {
  /// Reader threads too, where io_uring is not allowed.
  IO_URING,
  READER_THREADS,
  NATIVE_MEMORY,
  HEAP_MEMORY;

  Eddy.Builder configure(Eddy.Builder builder) {
    return builder.ioUring(this == IO_URING).readerThreads(2);
  }

  Table open(Eddy eddy, Path file) {
    if (this == IO_URING || this == READER_THREADS) {
      return eddy.open(file);
    }
    try {
      MemorySegment heap = MemorySegment.ofArray(Files.readAllBytes(file));
      return eddy.open(
          this == HEAP_MEMORY ? heap : Arena.ofAuto().allocate(heap.byteSize(), 64).copyFrom(heap));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
