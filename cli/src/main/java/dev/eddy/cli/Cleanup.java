package dev.eddy.cli;

import java.io.Closeable;
import java.io.IOException;

/// Removes temporary files when it is closed, or when a signal ends the process first.
final class Cleanup implements Closeable {
  private static volatile boolean signalled;

  private final Closeable removal;
  private final Thread hook = new Thread(this::onSignal, "eddy-cleanup");

  /// @param removal may run on any thread, and more than once
  Cleanup(Closeable removal) {
    this.removal = removal;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /// Whether files have been pulled from under the command, so that its failure is no news.
  static boolean isEnding() {
    return signalled;
  }

  private void onSignal() {
    signalled = true;
    try {
      removal.close();
    } catch (IOException _) {
      // The process is ending at the user's wish, and can do no more.
    }
  }

  @Override
  public void close() throws IOException {
    removal.close();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The process is already ending.
    }
  }
}
