package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// The query is at fault: its syntax, a name, a type, a parameter, or a value that overflows.
public final class BadQueryException extends EddyException {
  private static final long serialVersionUID = 1L;

  public BadQueryException(String message) {
    super(message, null);
  }

  public BadQueryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
