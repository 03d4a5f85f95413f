package dev.eddy.io.source;

import static dev.eddy.io.source.TestRead.CONTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// What must hold of files, however they are read.
@ParameterizedClass
@EnumSource(names = {"THREADS", "IO_URING", "IO_URING_WITH_NOTHING_CACHED"})
@Timeout(60)
class FileReadersTest {
  @Parameter SourceKind kind;
  @TempDir Path folder;

  private final Arena arena = Arena.ofShared();
  private final MemorySegment slab = arena.allocate(1 << 20);
  private FileReaders readers;
  private Path file;

  @BeforeEach
  void start() throws IOException {
    file = SourceKind.writeContent(folder);
    readers = kind.fileReaders();
  }

  @AfterEach
  void close() {
    if (readers != null) {
      readers.close();
    }
    arena.close();
  }

  @Test
  void saysWhyAFileCannotBeOpened() {
    assertCannotOpen(folder.resolve("absent"), "no such file");
    assertCannotOpen(folder, "it is a directory, not a file");
    assertThat(FileReaders.cannotOpen(file, new AccessDeniedException(file.toString())))
        .hasMessage("cannot open " + file + ": permission denied");
  }

  @Test
  void saysThatPermissionIsDenied() {
    assumeTrue(file.toFile().setReadable(false, false) && !Files.isReadable(file), "run as root");
    assertCannotOpen(file, "permission denied");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void refusesANamedPipeWithoutWaitingForItsWriter() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    assertCannotOpen(pipe, "it is a pipe or a device. Save its bytes to a file, and open that");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void opensANameThatIsNotValidInAnyLocale() throws IOException {
    Path odd = Files.move(file, Path.of(URI.create(folder.toUri() + "caf%C3%A9%20%2541%FF%3F")));
    ByteSource source = readers.open(odd);
    assertThat(source instanceof UringSource).isEqualTo(readers.usesIoUring());
    readNow(source, 9, 99).assertDeliveredContent();
  }

  @Test
  void opensAnEmptyFile() throws IOException {
    assertThat(readers.open(Files.createFile(folder.resolve("empty"))).size()).isZero();
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void readsBeyondFourGibibytes() throws IOException {
    long position = (5L << 30) + 3;
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.seek(position);
      sparse.write(42);
    }
    assertThat(readNow(readers.open(file), position, 1).failure()).isNull();
    assertThat(slab.get(ValueLayout.JAVA_BYTE, 0)).isEqualTo((byte) 42);
  }

  @Test
  void opensOnAnInterruptedThread() {
    Thread.currentThread().interrupt();
    try {
      readNow(readers.open(file), 0, 10).assertDeliveredContent();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void failsClearlyOnAFileTruncatedWhileOpen() throws IOException {
    ByteSource source = readers.open(file);
    try (RandomAccessFile writer = new RandomAccessFile(file.toFile(), "rw")) {
      writer.setLength(10_000);
    }
    for (long position : new long[] {9_000, 10_000, 500_000}) {
      assertThat(readNow(source, position, 2000).failure())
          .isInstanceOf(EddyIoException.class)
          .hasMessageStartingWith(file + ": cannot read 2000 bytes at byte " + position)
          .hasMessageContaining("truncated while open (it had " + CONTENT.length + " bytes)");
    }
    // What is left may be the start of a new version.
    assertThat(readNow(source, 8_000, 2000).failure()).hasMessageContaining("has changed");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void keepsReadingTheSameFileWhenItsPathIsReplaced() throws IOException {
    ByteSource source = readers.open(file);
    Files.move(Files.createFile(folder.resolve("next")), file, StandardCopyOption.ATOMIC_MOVE);
    readNow(source, 123, 4567).assertDeliveredContent();
  }

  @Test
  void closeWaitsForEveryReadEvenIfInterrupted() throws InterruptedException {
    ByteSource source = readers.open(file);
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    List<TestRead> reads = new ArrayList<>();
    reads.add(
        withCallback(
            source,
            () -> {
              entered.complete(null);
              gate.join();
            }));
    Thread flusher = Thread.ofPlatform().start(source::flush);
    entered.join();
    for (int index = 1; index < 500; index++) {
      reads.add(TestRead.start(source, index, 2048, slab, index * 2048L));
    }

    CompletableFuture<Boolean> finishedAndInterrupted = new CompletableFuture<>();
    Runnable close =
        () -> {
          Thread.currentThread().interrupt();
          readers.close();
          finishedAndInterrupted.complete(
              reads.stream().allMatch(TestRead::isFinished) && Thread.interrupted());
        };
    Thread closer = Thread.ofPlatform().start(close);
    closer.join(100);
    gate.complete(null);
    assertThat(finishedAndInterrupted.join()).isTrue();
    flusher.join();
    reads.forEach(TestRead::assertDeliveredContent);
    assertThatThrownBy(() -> readers.open(file)).hasMessage("the engine is closed");
  }

  @Test
  void closeFromACallbackThrowsInsteadOfWaitingForItself() {
    ByteSource source = readers.open(file);
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    TestRead read = withCallback(source, () -> thrown.set(catchThrowable(readers::close)));
    source.flush();
    read.assertDeliveredContent();
    assertThat(thrown.get()).isInstanceOf(IllegalStateException.class);
    readNow(source, 1, 1).assertDeliveredContent();
  }

  @Test
  void aCallbackThatThrowsOrInterruptsStrandsNoOtherRead() {
    ByteSource source = readers.open(file);
    RuntimeException fault = new RuntimeException("a faulty callback");
    CompletableFuture<Throwable> reported = new CompletableFuture<>();
    withCallback(
        source,
        () -> {
          Thread thread = Thread.currentThread();
          thread.setUncaughtExceptionHandler((_, thrown) -> {
            thread.setUncaughtExceptionHandler(null);
            reported.complete(thrown);
          });
          thread.interrupt();
          throw fault;
        });
    List<TestRead> others = new ArrayList<>();
    for (int index = 1; index < 100; index++) {
      others.add(TestRead.start(source, index, 2048, slab, index * 2048L));
    }
    source.flush();
    Thread.interrupted();
    assertThat(reported.join()).isSameAs(fault);
    others.forEach(TestRead::assertDeliveredContent);
  }

  @Test
  void startsDaemonsOnlyWhenAReadNeedsThemAndEndsThemOnClose() {
    ByteSource source = readers.open(file);
    assertThat(readerThreads()).isEmpty();
    Thread finisher = readNow(source, 0, 4096).finisher();
    if (finisher != Thread.currentThread()) {
      assertThat(readerThreads()).contains(finisher).allMatch(Thread::isDaemon);
    } else {
      assertThat(kind).isEqualTo(SourceKind.IO_URING);
      assertThat(readerThreads()).isEmpty();
    }
    readers.close();
    assertThat(readerThreads()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leaksNoDescriptorOrMapping() throws IOException {
    long before = kernelResources();
    try (FileReaders others = kind.fileReaders()) {
      ByteSource closedEarly = others.open(file);
      readNow(closedEarly, 0, 10).assertDeliveredContent();
      closedEarly.close();
      readNow(others.open(file), 0, 10).assertDeliveredContent();
      assertThat(kernelResources()).isGreaterThan(before);
    }
    assertThat(kernelResources()).isEqualTo(before);
  }

  private long kernelResources() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
        Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
      return Stream.concat(descriptors.map(FileReadersTest::linkTarget), mappings)
          .filter(name -> name.matches(".*(io_uring|eventfd|content\\.bin).*"))
          .count();
    }
  }

  private static String linkTarget(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException e) {
      return "closed meanwhile";
    }
  }

  private static List<Thread> readerThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread instanceof ReaderThread)
        .toList();
  }

  private TestRead withCallback(ByteSource source, Runnable callback) {
    return new TestRead() {
      @Override
      void onFinished() {
        callback.run();
      }
    }.startOn(source, 0, 2048, slab, 0);
  }

  private TestRead readNow(ByteSource source, long position, int length) {
    TestRead read = TestRead.start(source, position, length, slab, 0);
    source.flush();
    return read;
  }

  private void assertCannotOpen(Path path, String reason) {
    assertThatThrownBy(() -> readers.open(path))
        .isInstanceOf(EddyIoException.class)
        .hasMessage("cannot open " + path + ": " + reason);
  }
}
