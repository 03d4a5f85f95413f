package dev.eddy.error;

import org.jspecify.annotations.Nullable;

/// The work needs more than a limit allows: the memory limit, or a stated limit on size.
public final class LimitReachedException extends EddyException {
  private static final long serialVersionUID = 1L;

  public LimitReachedException(String message) {
    super(message, null);
  }

  public LimitReachedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
