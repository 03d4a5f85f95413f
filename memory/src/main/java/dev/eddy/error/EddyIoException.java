package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// Reading or writing bytes failed. Trying again may help.
public final class EddyIoException extends EddyException {
  private static final long serialVersionUID = 1L;

  public EddyIoException(String message) {
    super(message, null);
  }

  public EddyIoException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
