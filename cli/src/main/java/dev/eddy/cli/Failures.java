package dev.eddy.cli;

import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/// Words failures for someone who did not ask for a stack trace.
final class Failures {
  private Failures() {}

  static String describe(Throwable failure) {
    return switch (failure) {
      case LimitReachedException e when String.valueOf(e.getMessage()).contains("memory limit") ->
          e.getMessage() + "\nTo do so, set EDDY_JAVA_OPTS=-Deddy.memoryLimit=BYTES";
      case EddyIoException e when String.valueOf(e.getMessage()).contains("another directory") ->
          e.getMessage() + "\nTo do so, set TMPDIR";
      case UsageException e -> String.valueOf(e.getMessage());
      case InvalidPathException e -> "not a path: " + e.getMessage();
      case EddyException e -> String.valueOf(e.getMessage());
      case UncheckedIOException e -> describe(Objects.requireNonNull(e.getCause()));
      case NoSuchFileException e -> e.getFile() + ": no such file or folder";
      case AccessDeniedException e -> e.getFile() + ": permission denied";
      case FileSystemException e -> String.valueOf(e.getMessage());
      case IOException e -> "cannot write the output: " + e.getMessage();
      case OutOfMemoryError _ -> "out of memory. Give Java more, as in EDDY_JAVA_OPTS=-Xmx8g";
      default -> "internal error: " + failure + ". Please report it, with the output of --debug";
    };
  }

  /// Whether whoever was reading the output has gone, as `head` does.
  ///
  /// Java gives only the system's message, which is in the user's language. So this breaks a pipe
  /// of its own, and compares the two.
  static boolean isClosedPipe(Throwable failure) {
    if (!(failure instanceof IOException)) {
      return false;
    }
    try {
      Pipe pipe = Pipe.open();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        pipe.source().close();
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), failure.getMessage());
    }
  }
}
