package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSink;
import dev.eddy.testkit.write.WrittenFiles;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Whatever goes wrong, the path holds the old file or the new one.
@DisabledOnOs(OS.WINDOWS)
class CrashSafetyTest {
  @TempDir Path folder;
  private final Eddy eddy = Eddy.create();
  private Path file;

  @BeforeEach
  void writeTheOldFile() throws IOException {
    file = Files.writeString(folder.resolve("orders.vortex"), "old");
  }

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  private List<Path> listing() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private void assertUntouched() throws IOException {
    assertThat(listing()).containsExactly(file);
    assertThat(file).hasContent("old");
  }

  private static void writeOrders(WriteOptions options, int rows) {
    try (TableWriter writer = options.open()) {
      Orders.add(writer, 0, rows);
      writer.commit();
    }
  }

  private static String outputOf(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void aKilledProcessLeavesTheOldFile() throws Exception {
    Process process = WritingProcess.start("true", file, Long.MAX_VALUE, false);
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("writing");
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(file).hasContent("old");
    assertThat(listing())
        .filteredOn(path -> !path.equals(file))
        .singleElement()
        .satisfies(partial -> assertThat(Files.size(partial)).isPositive())
        .asString()
        .endsWith(".partial");
    writeOrders(eddy.write(file, Orders.SCHEMA), 10);
    assertThat(eddy.open(file).rowCount()).isEqualTo(10);
  }

  /// A limit on the size of files makes the kernel cut a write short and refuse the next, as a full
  /// disk does.
  @Test
  void aDiskThatFillsLeavesTheOldFileAlone() throws Exception {
    assertThat(outputOf(WritingProcess.start("ulimit -f 100", file, 100_000, false)))
        .contains("EddyIoException: cannot write " + file);
    assertUntouched();
  }

  @Test
  void compactModeNamesItsMissingLibrary() throws Exception {
    assertThat(outputOf(WritingProcess.start("true", file, 100_000, true)))
        .contains("UnsupportedException", "aircompressor-v3")
        .doesNotContain("writing");
    assertUntouched();
  }

  @Test
  void closingOrAnInterruptPublishesNothing() throws IOException {
    try (TableWriter writer = eddy.write(file, Orders.SCHEMA).open()) {
      Orders.add(writer, 0, 50_000);
    }
    assertUntouched();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> writeOrders(eddy.write(file, Orders.SCHEMA), 10))
        .isInstanceOf(EddyIoException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertUntouched();
  }

  @Test
  void aReplacedFileKeepsItsPermissionsAndItsLinks() throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    writeOrders(eddy.write(link, Orders.SCHEMA), 10);
    assertThat(link).isSymbolicLink();
    assertThat(eddy.open(file).rowCount()).isEqualTo(10);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> eddy.write(folder, Orders.SCHEMA).open())
        .hasMessageContaining("not a regular file");
    assertThatThrownBy(() -> eddy.write(folder.resolve("no/such"), Orders.SCHEMA).open())
        .hasMessageContaining("its folder does not exist");
  }

  /// Fails its call number `failing`, counting writes and the commit.
  private static final class FailingSink implements ByteSink {
    final int failing;
    int calls;
    int closes;

    FailingSink(int failing) {
      this.failing = failing;
    }

    @Override
    public String name() {
      return "the sink";
    }

    @Override
    public void write(MemorySegment bytes) throws IOException {
      commit();
    }

    @Override
    public void commit() throws IOException {
      if (++calls == failing) {
        throw new IOException("No space left on device");
      }
    }

    @Override
    public void close() {
      closes++;
    }
  }

  @Test
  void eachCallOfASinkFailsInTurn() {
    FailingSink sound = new FailingSink(0);
    writeOrders(eddy.write(sound, Orders.SCHEMA).segmentBytes(0), 30_000);
    assertThat(sound.calls).isGreaterThan(3);
    for (int call = 1; call <= sound.calls; call++) {
      FailingSink sink = new FailingSink(call);
      try (TableWriter writer = eddy.write(sink, Orders.SCHEMA).segmentBytes(0).open()) {
        assertThatThrownBy(
                () -> {
                  Orders.add(writer, 0, 30_000);
                  writer.commit();
                })
            .isInstanceOf(EddyIoException.class)
            .hasMessage("cannot write the sink: No space left on device");
        assertThat(eddy.memoryUsed()).isZero();
        assertThatThrownBy(writer::commit).hasMessageContaining("has failed");
      }
      assertThat(List.of(sink.calls, sink.closes)).containsExactly(call, 1);
    }
  }

  @Test
  void anyMemoryLimitGivesTheFileOrAnErrorAndNoLeak() throws IOException {
    long limit = 1024;
    for (; ; limit += limit / 4) {
      try (Eddy small = Eddy.builder().memoryLimit(limit).build()) {
        writeOrders(small.write(file, Orders.SCHEMA), 30_000);
        break;
      } catch (LimitReachedException e) {
        assertThat(e.getSuppressed()).isEmpty();
        assertUntouched();
      }
    }
    assertThat(limit).isBetween(2048L, 4L << 20);
    try (Table table = eddy.open(file);
        Table roomy =
            eddy.open(MemorySegment.ofArray(Orders.bytes(eddy, 30_000, options -> options)))) {
      assertThat(WrittenFiles.verify(table).problems()).isEmpty();
      assertThat(Orders.rows(table, "price < 1"))
          .isEqualTo(Orders.rows(roomy, "price < 1"))
          .isNotEmpty();
    }
  }

  @Test
  void theEngineMayCloseWhileAnotherThreadWrites() throws Exception {
    TableWriter writer = eddy.write(file, Orders.SCHEMA).open();
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(() -> Orders.add(writer, 0, Long.MAX_VALUE));
    while (writer.rowCount() < 50_000 && !writing.isDone()) {
      Thread.sleep(5);
    }
    eddy.close();
    assertThatThrownBy(writing::join).hasRootCauseMessage("the writer is closed");
    assertUntouched();
  }
}
