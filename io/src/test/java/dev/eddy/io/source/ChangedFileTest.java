package dev.eddy.io.source;

import static dev.eddy.io.source.TestRead.CONTENT;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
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

/// A source gives the bytes that its file had when it was opened, or says that the file changed.
@ParameterizedClass
@EnumSource(names = {"THREADS", "IO_URING", "IO_URING_WITH_NOTHING_CACHED"})
@EnabledOnOs(OS.LINUX)
@Timeout(60)
class ChangedFileTest {
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

  @Parameter SourceKind kind;
  @TempDir Path folder;

  private final Arena arena = Arena.ofShared();
  private final MemorySegment slab = arena.allocate(4096);
  private FileReaders readers;
  private Path file;
  private ByteSource source;

  @BeforeEach
  void open() throws IOException {
    file = Files.setLastModifiedTime(SourceKind.writeContent(folder), LONG_AGO);
    readers = kind.fileReaders();
    source = readers.open(file);
    read().assertDeliveredContent();
  }

  @AfterEach
  void close() {
    if (readers != null) {
      readers.close();
    }
    arena.close();
  }

  private TestRead read() {
    TestRead read = TestRead.start(source, 1000, 100, slab, 0);
    source.flush();
    return read;
  }

  private void assertChanged() {
    assertThat(read().failure())
        .isInstanceOf(EddyIoException.class)
        .hasMessageContainingAll(file.toString(), "has changed");
  }

  private static void flipByte(Path path, int position) throws IOException {
    try (FileChannel writer = FileChannel.open(path, WRITE)) {
      writer.write(ByteBuffer.wrap(new byte[] {(byte) ~CONTENT[position]}), position);
    }
  }

  @Test
  void oneChangedByteFailsEveryLaterRead() throws IOException {
    flipByte(file, 1000);
    assertChanged();
    Files.setLastModifiedTime(file, LONG_AGO);
    assertChanged();
  }

  @Test
  void aWriterThatPutsTheTimeBackIsCaughtByTheLastBytes() throws Exception {
    // Past the tick in which it was written, so that the file has been found quiet.
    Thread.sleep(50);
    read().assertDeliveredContent();
    flipByte(file, CONTENT.length - 4000);
    Files.setLastModifiedTime(file, LONG_AGO);
    assertChanged();
  }

  @Test
  void aChangeUnderAnotherNameIsSeen() throws IOException {
    Path moved = Files.move(file, folder.resolve("moved"), ATOMIC_MOVE);
    read().assertDeliveredContent();
    flipByte(moved, 1000);
    assertChanged();
  }

  @Test
  void aChangeIsSeenThoughTheFileWasThenDeleted() throws IOException {
    flipByte(file, 1000);
    Files.delete(file);
    assertChanged();
  }

  @Test
  void linksPermissionsAndNamesAreNoChange() throws IOException {
    Files.delete(Files.createLink(folder.resolve("backup"), file));
    read().assertDeliveredContent();
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
    read().assertDeliveredContent();
    Files.move(Files.createFile(folder.resolve("next")), file, ATOMIC_MOVE);
    read().assertDeliveredContent();
    Files.write(file, new byte[10]);
    read().assertDeliveredContent();
  }
}
