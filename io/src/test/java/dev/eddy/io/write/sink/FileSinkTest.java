package dev.eddy.io.write.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
  @TempDir Path folder;

  private static FileSink written(Path path) throws IOException {
    FileSink sink = FileSink.open(path);
    sink.write(MemorySegment.ofArray("new".getBytes(StandardCharsets.UTF_8)));
    return sink;
  }

  private Folder failingWith(String reason) throws IOException {
    return new Folder(folder) {
      @Override
      void force() throws IOException {
        throw new IOException(reason);
      }
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"Input/output error", "No space left on device", "Stale file handle"})
  void aFailureToSyncTheFolderFailsTheCommit(String reason) throws IOException {
    try (FileSink sink = written(folder.resolve("file"));
        Folder failing = failingWith(reason)) {
      assertThatThrownBy(() -> sink.commit(failing))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("a crash may undo that", reason);
    }
    assertThat(folder.resolve("file")).hasContent("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Invalid argument", "Operation not supported"})
  void aFileSystemThatCannotSyncFoldersStillCommits(String reason) throws IOException {
    try (FileSink sink = written(folder.resolve("file"));
        Folder unable = failingWith(reason)) {
      sink.commit(unable);
    }
    assertThat(folder.resolve("file")).hasContent("new");
  }

  /// The kernel's own answer, since procfs syncs nothing.
  @Test
  @EnabledOnOs(OS.LINUX)
  void aRealRefusalIsRecognised() throws IOException {
    try (Folder proc = new Folder(Path.of("/proc"))) {
      assertThatThrownBy(proc::force).isInstanceOf(IOException.class);
      proc.sync();
    }
  }

  @Test
  void aFileSystemWithNoChannelsToFoldersStillCommits() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
      try (FileSink sink = written(zip.getPath("/file"))) {
        sink.commit();
      }
      assertThat(Files.readString(zip.getPath("/file"))).isEqualTo("new");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkToAFileThatIsNotThereYetStaysALink() throws IOException {
    Path real = Files.createDirectory(folder.resolve("real")).resolve("file");
    Files.createSymbolicLink(folder.resolve("second"), Path.of("real/file"));
    Path link = Files.createSymbolicLink(folder.resolve("first"), Path.of("second"));
    try (FileSink sink = written(link)) {
      sink.commit();
    }
    assertThat(link).isSymbolicLink();
    assertThat(real).hasContent("new");

    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    assertThatThrownBy(() -> FileSink.open(loop))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("symbolic links");
  }
}
