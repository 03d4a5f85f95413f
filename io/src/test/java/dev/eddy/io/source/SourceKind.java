package dev.eddy.io.source;

import static dev.eddy.io.source.TestRead.CONTENT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.eddy.io.ByteSource;
import dev.eddy.io.source.FileReaders.Mode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/// Every way in which bytes reach a slab, each over [TestRead#CONTENT].
enum SourceKind {
  THREADS,
  THREADS_WITH_SHORT_READS,
  THREADS_IN_A_ZIP,
  IO_URING,
  IO_URING_WITH_NOTHING_CACHED,
  IO_URING_WITH_A_FITFUL_KERNEL,
  IO_URING_IN_TMPFS,
  NATIVE_MEMORY,
  HEAP_MEMORY,
  MAPPED_MEMORY;

  /// Acts as if no page were cached, so that every read goes to the daemon.
  static class ColdKernel extends Kernel {
    @Override
    int attemptResult(int result) {
      return Thread.currentThread() instanceof ReaderThread ? result : -Errno.EAGAIN;
    }
  }

  /// Cuts reads short, and answers many calls with the errors that mean "again".
  private static final class FitfulKernel extends Kernel {
    @Override
    int read(FileChannel channel, ByteBuffer target, long position) throws IOException {
      int length =
          ThreadLocalRandom.current().nextInt(5) == 0 ? 0 : attemptLength(target.remaining());
      return super.read(channel, target.limit(target.position() + length), position);
    }

    @Override
    int enterRing(int ring, int toSubmit, int toAwait) {
      return switch (toAwait == 0 ? -1 : ThreadLocalRandom.current().nextInt(40)) {
        case 0 -> -Errno.EAGAIN;
        case 1, 2, 3, 4 -> -Errno.EINTR;
        case 5, 6, 7, 8 -> super.enterRing(ring, toSubmit / 2, 0);
        default -> super.enterRing(ring, toSubmit, toAwait);
      };
    }

    @Override
    int attemptLength(int remaining) {
      return Math.min(remaining, 1 + ThreadLocalRandom.current().nextInt(30_000));
    }

    @Override
    int attemptResult(int result) {
      return switch (ThreadLocalRandom.current().nextInt(10)) {
        case 0 -> -Errno.EINTR;
        case 1 -> -Errno.EAGAIN;
        case 2 -> -Errno.ECANCELED;
        default -> result;
      };
    }
  }

  /// A source and all that must be closed after it.
  static final class Opened implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    ByteSource source;

    private <T extends AutoCloseable> T own(T resource) {
      resources.push(resource);
      return resource;
    }

    @Override
    public void close() throws Exception {
      while (!resources.isEmpty()) {
        resources.pop().close();
      }
    }
  }

  /// Skips the test where io_uring is forbidden, as it is in Docker.
  static FileReaders uringReaders(Kernel kernel) {
    FileReaders readers = new FileReaders(Mode.IO_URING, 1, kernel);
    assumeTrue(readers.usesIoUring(), readers::describe);
    return readers;
  }

  /// For the three kinds that read a plain file in the usual ways.
  FileReaders fileReaders() {
    return switch (this) {
      case THREADS -> new FileReaders(Mode.THREADS, 2);
      case IO_URING -> uringReaders(new Kernel());
      default -> uringReaders(new ColdKernel());
    };
  }

  static Path writeContent(Path folder) throws IOException {
    return Files.write(folder.resolve("content.bin"), CONTENT);
  }

  Opened open(Path folder) throws IOException {
    Path file = writeContent(folder);
    Opened opened = new Opened();
    opened.source = opened.own(open(file, opened));
    return opened;
  }

  private ByteSource open(Path file, Opened owner) throws IOException {
    return switch (this) {
      case THREADS -> owner.own(new FileReaders(Mode.THREADS, 2)).open(file);
      case THREADS_WITH_SHORT_READS ->
          owner.own(new FileReaders(Mode.THREADS, 3, new FitfulKernel())).open(file);
      case THREADS_IN_A_ZIP -> {
        Map<String, String> options = Map.of("create", "true", "compressionMethod", "STORED");
        FileSystem zip =
            owner.own(FileSystems.newFileSystem(file.resolveSibling("a.zip"), options));
        yield owner.own(new FileReaders(Mode.IO_URING, 2)).open(writeContent(zip.getPath("/")));
      }
      case IO_URING -> owner.own(uringReaders(new Kernel())).open(file);
      case IO_URING_WITH_NOTHING_CACHED -> owner.own(uringReaders(new ColdKernel())).open(file);
      case IO_URING_WITH_A_FITFUL_KERNEL -> owner.own(uringReaders(new FitfulKernel())).open(file);
      case IO_URING_IN_TMPFS -> {
        Path tmpfs = Path.of("/dev/shm");
        assumeTrue(Files.isWritable(tmpfs));
        FileReaders readers = owner.own(uringReaders(new Kernel()));
        Path copy = Files.createTempFile(tmpfs, "content", ".bin");
        try {
          yield readers.open(Files.write(copy, CONTENT));
        } finally {
          Files.delete(copy);
        }
      }
      case NATIVE_MEMORY ->
          new MemorySource(owner.own(Arena.ofShared()).allocateFrom(JAVA_BYTE, CONTENT));
      case HEAP_MEMORY -> new MemorySource(MemorySegment.ofArray(CONTENT));
      case MAPPED_MEMORY -> new MemorySource(map(file, owner.own(Arena.ofShared())));
    };
  }

  static MemorySegment map(Path file, Arena arena) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
    }
  }
}
