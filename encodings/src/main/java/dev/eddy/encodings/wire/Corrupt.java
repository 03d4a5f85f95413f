package dev.eddy.encodings.wire;

import dev.eddy.error.CorruptFileException;

/// Reports bytes that break the format. The caller that knows the file and column adds them.
public final class Corrupt {
  private Corrupt() {}

  public static CorruptFileException because(String reason) {
    return new CorruptFileException(reason);
  }

  public static void unless(boolean valid, String reason) {
    if (!valid) {
      throw because(reason);
    }
  }
}
