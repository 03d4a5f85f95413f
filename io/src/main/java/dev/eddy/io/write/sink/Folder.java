package dev.eddy.io.write.sink;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A folder that is open so that a rename within it can be synced to the disk.
public class Folder implements Closeable {
  /// How systems say that a folder cannot be synced. Java gives an error's text, not its number.
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "Invalid argument",
          "Operation not supported",
          "Not supported",
          "Function not implemented",
          "Inappropriate ioctl for device",
          "Bad file descriptor");

  /// Null where the folder cannot be opened by design.
  private final @Nullable FileChannel channel;

  Folder(Path path) throws IOException {
    channel = path.getFileSystem().equals(FileSystems.getDefault()) ? open(path) : null;
  }

  private static @Nullable FileChannel open(Path path) throws IOException {
    try {
      return FileChannel.open(path);
    } catch (AccessDeniedException _) {
      // Windows opens no folder, and elsewhere one may be writable but not readable.
      return null;
    }
  }

  /// Syncs a folder, whether or not this thread is interrupted.
  public static void sync(Path path) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try (Folder folder = new Folder(path)) {
          folder.sync();
          return;
        } catch (ClosedByInterruptException _) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /// Does nothing where the platform or the file system cannot sync folders.
  final void sync() throws IOException {
    try {
      force();
    } catch (IOException e) {
      String reason = String.valueOf(e.getMessage());
      if (!UNSUPPORTED.contains(reason) && !reason.equals(unsupportedInLocalLanguage())) {
        throw e;
      }
    }
  }

  /// Tests override it, to bring about the errors that a healthy disk will not give.
  void force() throws IOException {
    if (channel != null) {
      channel.force(true);
    }
  }

  /// The C library may translate its messages, so this asks to sync a file that never can be.
  private static @Nullable String unsupportedInLocalLanguage() {
    try (FileChannel nothing = FileChannel.open(Path.of("/dev/null"))) {
      nothing.force(true);
      return null;
    } catch (IOException e) {
      return e.getMessage();
    }
  }

  @Override
  public final void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
