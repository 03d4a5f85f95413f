package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// The bytes are not a valid Vortex file. Trying again will not help.
public final class CorruptFileException extends EddyException {
  private static final long serialVersionUID = 1L;

  public CorruptFileException(String message) {
    super(message, null);
  }

  public CorruptFileException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
