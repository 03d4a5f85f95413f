package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// A failure that Eddy reports. Each subclass stands for one thing that a caller would do about it.
///
/// Misuse of the API, such as a call on a closed cursor, throws the JDK's usual exceptions instead.
public abstract sealed class EddyException extends RuntimeException
    permits BadQueryException,
        CancelledException,
        CorruptFileException,
        EddyIoException,
        LimitReachedException,
        UnsupportedException {
  private static final long serialVersionUID = 1L;

  EddyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
