package dev.eddy.cli;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.jline.reader.LineReader;

/// The file that keeps the shell's history. Statements may hold secrets, so it is private.
final class ShellHistory {
  private ShellHistory() {}

  static Path usualFile() {
    return Stream.of("XDG_STATE_HOME", "LOCALAPPDATA")
        .map(variable -> Path.of(System.getenv().getOrDefault(variable, "")))
        .filter(Path::isAbsolute)
        .findFirst()
        .orElse(Path.of(SqlTables.home(), ".local", "state"))
        .resolve("eddy", "history");
  }

  /// Has the reader load and save its history, or says why it cannot.
  static void attach(LineReader reader, Path file, Terminal terminal) {
    try {
      Files.createDirectories(file.resolveSibling("").toAbsolutePath(), only(file, "rwx------"));
      create(file);
      reader.setVariable(LineReader.HISTORY_FILE, file);
    } catch (IOException _) {
      terminal.say("note: the history will not be saved, since " + file + " cannot be made");
    }
  }

  private static void create(Path file) throws IOException {
    try {
      Files.createFile(file, only(file, "rw-------"));
    } catch (FileAlreadyExistsException _) {
      // An earlier session made it.
    }
  }

  private static FileAttribute<?>[] only(Path file, String permissions) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
