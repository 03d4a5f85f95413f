package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// The file is valid, but uses an encoding, layout or type that this release cannot read or write.
public final class UnsupportedException extends EddyException {
  private static final long serialVersionUID = 1L;

  public UnsupportedException(String message) {
    super(message, null);
  }

  public UnsupportedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
