package dev.eddy.io.source;

import static dev.eddy.io.source.TestRead.CONTENT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.source.FileReaders.Mode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the readers make of each thing that the kernel may say.
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
@Timeout(60)
class KernelAnswersTest {
  private final Arena arena = Arena.ofShared();
  private final MemorySegment slab = arena.allocate(4 << 20);
  private Path file;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    file = SourceKind.writeContent(folder);
  }

  @AfterEach
  void free() {
    arena.close();
  }

  /// Without this, a fault in setting up would only skip the tests of io_uring.
  @Test
  void ioUringIsOnUnlessTheKernelRefusesIt() {
    try (FileReaders readers = new FileReaders(Mode.AUTO, 1)) {
      assertThat(readers.describe())
          .matches("io_uring|.*(io_uring_setup: .*(EPERM|ENOSYS|EACCES)|Linux 5.7).*");
    }
  }

  @Test
  void aFailedSystemCallGivesItsErrorNumber() {
    int badDescriptor = 9;
    assertThat(Syscall.PREAD64.call(-1, 0, 0, 0, 0, 0)).isEqualTo(-badDescriptor);
  }

  @ParameterizedTest
  @CsvSource({"1, operation not permitted (EPERM)", "38, not supported by this kernel (ENOSYS)"})
  void fallsBackToThreadsOnlyIfAllowedTo(int errno, String reason) {
    Kernel forbidding =
        new Kernel() {
          @Override
          int setUpRing(int entries, long parametersAddress) {
            return -errno;
          }
        };
    try (FileReaders readers = new FileReaders(Mode.AUTO, 1, forbidding)) {
      readNow(readers.open(file)).assertDeliveredContent();
      assertThat(readers.usesIoUring()).isFalse();
      assertThat(readers.describe())
          .isEqualTo("reader threads; io_uring is off: io_uring_setup: " + reason);
    }
    try (FileReaders readers = new FileReaders(Mode.IO_URING, 1, forbidding)) {
      assertThatThrownBy(() -> readers.open(file))
          .isInstanceOf(EddyIoException.class)
          .hasMessageEndingWith("io_uring was asked for, but is off: io_uring_setup: " + reason);
    }
  }

  @Test
  void fallsBackWhenRingsMayBeMadeButNotEntered() {
    Kernel forbidding =
        new Kernel() {
          @Override
          int enterRing(int ring, int toSubmit, int toAwait) {
            return -Errno.EPERM;
          }
        };
    try (FileReaders readers = new FileReaders(Mode.AUTO, 1, forbidding)) {
      readNow(readers.open(file)).assertDeliveredContent();
      assertThat(readers.usesIoUring()).isFalse();
    }
  }

  @Test
  void makesDoWithOneRing() {
    AtomicInteger rings = new AtomicInteger();
    Kernel stingy =
        new Kernel() {
          @Override
          int setUpRing(int entries, long parametersAddress) {
            return rings.incrementAndGet() > 1
                ? -Errno.ENOMEM
                : super.setUpRing(entries, parametersAddress);
          }
        };
    try (FileReaders readers = SourceKind.uringReaders(stingy)) {
      readNow(readers.open(file)).assertDeliveredContent();
      readNow(readers.open(file)).assertDeliveredContent();
      assertThat(rings).hasValue(2);
    }
  }

  /// Linux counts a thread that waits in a ring as waiting for IO.
  @Test
  void anIdleDaemonDoesNotWaitInItsRing() throws InterruptedException {
    AtomicInteger rings = new AtomicInteger();
    AtomicInteger entries = new AtomicInteger();
    AtomicInteger exits = new AtomicInteger();
    Kernel watching =
        new Kernel() {
          /// With no ring for callers, every read goes to the daemon.
          @Override
          int setUpRing(int size, long parametersAddress) {
            return rings.incrementAndGet() > 1
                ? -Errno.ENOMEM
                : super.setUpRing(size, parametersAddress);
          }

          @Override
          int enterRing(int ring, int toSubmit, int toAwait) {
            entries.incrementAndGet();
            int result = super.enterRing(ring, toSubmit, toAwait);
            exits.incrementAndGet();
            return result;
          }
        };
    try (FileReaders readers = SourceKind.uringReaders(watching)) {
      ByteSource source = readers.open(file);
      for (int pieces : new int[] {1, 600, 1}) {
        int before = entries.get();
        assertThat(readInPieces(source, pieces)).allSatisfy(TestRead::assertDeliveredContent);
        assertThat(entries.get()).isGreaterThan(before);
        // This never ends if the daemon stays in the ring, or keeps coming back to it.
        for (int left = -1; left != entries.get(); Thread.sleep(50)) {
          left = exits.get();
        }
      }
    }
  }

  @Test
  void aCachedBurstTakesOneSystemCallAndNoOtherThread() throws IOException {
    assumeTrue(Files.getFileStore(file).type().matches("ext4|xfs|btrfs"), "needs RWF_NOWAIT");
    AtomicInteger calls = new AtomicInteger();
    Kernel counting =
        new Kernel() {
          @Override
          int enterRing(int ring, int toSubmit, int toAwait) {
            calls.addAndGet(toSubmit > 0 ? 1 : 0);
            return super.enterRing(ring, toSubmit, toAwait);
          }
        };
    try (FileReaders readers = SourceKind.uringReaders(counting)) {
      for (TestRead read : readInPieces(readers.open(file), 50)) {
        assertThat(read.isFinished()).isTrue();
        assertThat(read.finisher()).isSameAs(Thread.currentThread());
        read.assertDeliveredContent();
      }
      assertThat(calls).hasValue(1);
    }
  }

  @Test
  void readsFromTheDiskOutliveTheThreadThatStartedThem() throws Throwable {
    try (FileReaders readers = SourceKind.uringReaders(new Kernel())) {
      ByteSource source = readers.open(file);
      for (int pieces : new int[] {1, 7, 600}) {
        slab.fill((byte) 0);
        dropFromPageCache(file);
        List<TestRead> reads = new ArrayList<>();
        Thread.ofPlatform().start(() -> reads.addAll(readInPieces(source, pieces))).join();
        assertThat(reads).hasSize(pieces).allSatisfy(TestRead::assertDeliveredContent);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "IO_URING, 5, input/output error (EIO)",
    "IO_URING, 11, no byte arrived in 1000 attempts",
    "THREADS, 5, the disk is failing",
    "THREADS, 11, no byte arrived in 1000 attempts"
  })
  void failsAReadThatCannotBeDoneAndServesTheNext(Mode mode, int errno, String reason) {
    AtomicBoolean broken = new AtomicBoolean(true);
    Kernel failing =
        new Kernel() {
          @Override
          int attemptResult(int result) {
            return broken.get() ? -errno : result;
          }

          @Override
          int read(FileChannel channel, ByteBuffer target, long position) throws IOException {
            if (broken.get() && errno == Errno.EIO) {
              throw new IOException("the disk is failing");
            }
            return broken.get() ? 0 : super.read(channel, target, position);
          }
        };
    try (FileReaders readers =
        mode == Mode.THREADS
            ? new FileReaders(mode, 1, failing)
            : SourceKind.uringReaders(failing)) {
      ByteSource source = readers.open(file);
      assertThat(readNow(source).failure())
          .isInstanceOf(EddyIoException.class)
          .hasMessage(file + ": cannot read 5000 bytes at byte 3: " + reason);
      broken.set(false);
      readNow(source).assertDeliveredContent();
    }
  }

  @Test
  void failsReadsAndStillClosesWhenTheRingStopsWorking() {
    AtomicBoolean broken = new AtomicBoolean();
    Kernel breaking =
        new Kernel() {
          @Override
          int enterRing(int ring, int toSubmit, int toAwait) {
            return broken.get() ? -Errno.EPERM : super.enterRing(ring, toSubmit, toAwait);
          }
        };
    try (FileReaders readers = SourceKind.uringReaders(breaking)) {
      ByteSource source = readers.open(file);
      assumeTrue(!((UringSource) source).inTmpfs());
      readNow(source).assertDeliveredContent();
      broken.set(true);
      assertThat(readNow(source).failure()).hasMessageEndingWith("(EPERM)");
    }
  }

  private TestRead readNow(ByteSource source) {
    TestRead read = TestRead.start(source, 3, 5000, slab, 0);
    source.flush();
    return read;
  }

  private List<TestRead> readInPieces(ByteSource source, int pieces) {
    int length = CONTENT.length / pieces;
    List<TestRead> reads = new ArrayList<>();
    for (long piece = pieces - 1; piece >= 0; piece--) {
      reads.add(TestRead.start(source, piece * length, length, slab, piece * length));
    }
    source.flush();
    return reads;
  }

  @SuppressWarnings("restricted")
  private void dropFromPageCache(Path path) throws Throwable {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
    Linker linker = Linker.nativeLinker();
    MethodHandle advise =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("posix_fadvise"),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    long name = arena.allocateFrom(path.toAbsolutePath().toString()).address();
    int descriptor = (int) Syscall.OPENAT.call(0, name, 0, 0, 0, 0);
    int dontNeed = 4;
    assertThat((int) advise.invokeExact(descriptor, 0L, 0L, dontNeed)).isZero();
    Syscall.close(descriptor);
  }
}
