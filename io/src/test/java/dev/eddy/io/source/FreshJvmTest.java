package dev.eddy.io.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.io.ByteSource;
import dev.eddy.io.source.FileReaders.Mode;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.Jvm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

/// Promises about a whole JVM: its garbage, its warnings and the classes that it loads.
@Timeout(120)
class FreshJvmTest {
  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:+TieredCompilation"})
  void warmReadsMakeNoGarbageOnAnyThread(String compilers) throws Exception {
    assertThat(run(MeasureGarbage.class, List.of(NATIVE_ACCESS, compilers)).lines())
        .hasSize(SourceKind.values().length)
        .contains("THREADS measured")
        .allMatch(line -> line.endsWith(" measured") || line.endsWith(" unavailable"));
  }

  @Test
  @EnabledOnOs(
      value = OS.LINUX,
      architectures = {"amd64", "aarch64"})
  void withoutNativeAccessItReadsOnThreadsAndWarnsOfNothing() throws Exception {
    assertThat(run(ReadOnce.class, List.of(), "AUTO"))
        .isEqualToIgnoringNewLines(
            "reader threads; io_uring is off: start the JVM with " + NATIVE_ACCESS);
  }

  @Test
  void readerThreadsNeverLoadTheLinker() throws Exception {
    assertThat(run(ReadOnce.class, List.of(NATIVE_ACCESS, "-Xlog:class+load"), "THREADS"))
        .contains("dev.eddy.io.source.ThreadReader")
        .doesNotContain("java.lang.foreign.Linker", "dev.eddy.io.source.Syscall");
  }

  private String run(Class<?> main, List<String> options, String... arguments) throws Exception {
    Path log = folder.resolve("output");
    ProcessBuilder builder =
        Jvm.running(main, Stream.concat(Stream.of(folder), Stream.of(arguments)).toArray())
            .with(options)
            .with("-XX:+UseSerialGC")
            .builder()
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    Process process = builder.start();
    try {
      int status = process.waitFor();
      String output = Files.readString(log, UTF_8);
      assertThat(status).as(output).isZero();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  /// Recycled reads, and a way to wait for them that allocates nothing.
  private static final class Burst {
    private final MemorySegment[] slabs = {
      Arena.ofShared().allocate(1 << 20), Arena.ofShared().allocate(1 << 20)
    };
    private final PendingRead[] reads = new PendingRead[70];
    private int rounds;
    private int unfinished;
    private Throwable firstFailure;

    Burst() {
      for (int index = 0; index < reads.length; index++) {
        reads[index] =
            new PendingRead() {
              @Override
              protected void finished(Throwable failure) {
                countDown(failure);
              }
            };
      }
    }

    void read(ByteSource source) {
      synchronized (this) {
        unfinished = reads.length;
      }
      int shift = rounds++ % 20;
      for (int index = 0; index < reads.length; index++) {
        reads[index].prepare(
            index * 9973L + shift, 1 + index * 57, slabs[index % 2], index * 4096L);
        source.read(reads[index]);
      }
      source.flush();
      try {
        await();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }

    private synchronized void countDown(Throwable failure) {
      firstFailure = firstFailure == null ? failure : firstFailure;
      if (--unfinished == 0) {
        notify();
      }
    }

    private synchronized void await() throws InterruptedException {
      while (unfinished > 0) {
        wait();
      }
      if (firstFailure != null) {
        throw new AssertionError(firstFailure);
      }
    }
  }

  static final class MeasureGarbage {
    /// Measures bursts of reads from each kind of source.
    static void main(String[] arguments) throws Exception {
      Burst burst = new Burst();
      for (SourceKind kind : SourceKind.values()) {
        try (SourceKind.Opened opened = kind.open(Path.of(arguments[0]))) {
          GarbageMeter.ALL_THREADS.assertNoGarbage(
              kind.toString(), Run.MEDIUM, () -> burst.read(opened.source));
          System.out.println(kind + " measured");
        } catch (TestAbortedException e) {
          System.out.println(kind + " unavailable");
        }
      }
    }
  }

  static final class ReadOnce {
    static void main(String[] arguments) throws Exception {
      try (FileReaders unused = new FileReaders(Mode.AUTO, 1);
          FileReaders readers = new FileReaders(Mode.valueOf(arguments[1]), 1)) {
        new Burst().read(readers.open(SourceKind.writeContent(Path.of(arguments[0]))));
        System.out.println(readers.describe());
      }
    }
  }
}
