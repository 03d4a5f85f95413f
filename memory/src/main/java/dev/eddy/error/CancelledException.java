package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// The execution was cancelled, or its thread interrupted. The cursor can be executed again.
public final class CancelledException extends EddyException {
  private static final long serialVersionUID = 1L;

  public CancelledException(String message) {
    super(message, null);
  }

  public CancelledException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
