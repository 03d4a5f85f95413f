package dev.eddy.cli;

import dev.eddy.io.store.LocalStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A temporary folder that only this user can read, and that goes with its files.
final class ScratchFolder implements Closeable {
  private final Path folder;
  private final Cleanup<Path> cleanup = new Cleanup<>(LocalStore::deleteTree);

  ScratchFolder() throws IOException {
    folder = cleanup.create(() -> Files.createTempDirectory("eddy-"));
  }

  Path resolve(String name) {
    return folder.resolve(name);
  }

  @Override
  public void close() throws IOException {
    cleanup.close();
  }
}
