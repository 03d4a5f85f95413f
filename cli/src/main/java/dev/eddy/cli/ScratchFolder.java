package dev.eddy.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// A temporary folder that only this user can read, and that goes with its files.
final class ScratchFolder implements Closeable {
  private final Path folder;
  private final Cleanup<Path> cleanup = new Cleanup<>(ScratchFolder::remove);

  ScratchFolder() throws IOException {
    folder = cleanup.create(() -> Files.createTempDirectory("eddy-"));
  }

  Path resolve(String name) {
    return folder.resolve(name);
  }

  private static void remove(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
          remove(file);
        } else {
          Files.deleteIfExists(file);
        }
      }
    } catch (NoSuchFileException _) {
      return;
    }
    Files.deleteIfExists(folder);
  }

  @Override
  public void close() throws IOException {
    cleanup.close();
  }
}
