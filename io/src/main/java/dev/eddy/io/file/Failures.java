package dev.eddy.io.file;

import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;

/// Adds the place to failures from code that does not know which file it is reading.
public final class Failures {
  private Failures() {}

  /// A failure of the same kind, whose message starts with `place`.
  ///
  /// A bounds error counts as corruption: it means that some offset in the file escaped its check.
  public static RuntimeException at(String place, RuntimeException failure) {
    String message = place + ": " + failure.getMessage();
    return switch (failure) {
      case UnsupportedException _ -> new UnsupportedException(message, failure);
      case LimitReachedException _ -> new LimitReachedException(message, failure);
      case CorruptFileException _, IndexOutOfBoundsException _ ->
          new CorruptFileException(
              message + ". The file is corrupt; restore it or rewrite it from its source.",
              failure);
      default -> failure;
    };
  }
}
