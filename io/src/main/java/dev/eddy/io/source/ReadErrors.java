package dev.eddy.io.source;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import org.jspecify.annotations.Nullable;

/// The failures that read alike whatever the source.
final class ReadErrors {
  static final String REPLACE_BY_RENAMING = "Replace files by renaming, and open this one again";

  private ReadErrors() {}

  /// Returns why a source must refuse the request, or null if it may go ahead.
  static @Nullable EddyIoException refusal(ByteSource source, boolean closed, ReadRequest request) {
    if (closed) {
      return failed(source, request, "it is closed", null);
    }
    if (request.position() < 0 || request.position() > source.size() - request.length()) {
      return failed(source, request, "it has only " + source.size() + " bytes", null);
    }
    return null;
  }

  static EddyIoException truncated(
      ByteSource source, ReadRequest request, @Nullable Throwable cause) {
    String reason =
        "the file has changed: it was truncated while open (it had "
            + source.size()
            + " bytes). "
            + REPLACE_BY_RENAMING;
    return failed(source, request, reason, cause);
  }

  static EddyIoException failed(
      ByteSource source, ReadRequest request, String reason, @Nullable Throwable cause) {
    return new EddyIoException(
        source.name()
            + ": cannot read "
            + request.length()
            + " bytes at byte "
            + request.position()
            + ": "
            + reason,
        cause);
  }

  static String describe(Throwable cause) {
    String message = cause.getMessage();
    return message == null ? cause.getClass().getSimpleName() : message;
  }

  /// Hands over an exception that has no caller to go to, and lets the thread carry on.
  static void reportUncaught(Throwable thrown) {
    Thread thread = Thread.currentThread();
    try {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
    } catch (RuntimeException | Error e) {
      // Dropped, as the JVM itself drops what a handler throws.
    }
  }
}
