package dev.eddy.cli;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Removes temporary files when it is closed, or when a signal ends the process first.
final class Cleanup<T> implements Closeable {
  /// Makes the files.
  interface Creation<T> {
    T create() throws IOException;
  }

  /// Removes them. It may run on any thread.
  interface Removal<T> {
    void remove(T created) throws IOException;
  }

  private static volatile boolean signalled;

  private final Removal<T> removal;
  private final Thread hook = new Thread(this::onSignal, "eddy-cleanup");

  // Guarded by this, so that a signal waits for files that are being made.
  private @Nullable T created;

  Cleanup(Removal<T> removal) {
    this.removal = removal;
  }

  /// Whether files have been pulled from under the command, so that its failure is no news.
  static boolean isEnding() {
    return signalled;
  }

  /// Makes the files, once. The hook comes first, so that no signal can fall between the two.
  synchronized T create(Creation<T> creation) throws IOException {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      signalled = true;
      throw e;
    }
    try {
      created = creation.create();
      return created;
    } finally {
      if (created == null) {
        removeHook();
      }
    }
  }

  private void onSignal() {
    signalled = true;
    try {
      remove();
    } catch (IOException _) {
      // The process is ending at the user's wish, and can do no more.
    }
  }

  private synchronized void remove() throws IOException {
    if (created != null) {
      removal.remove(created);
      created = null;
    }
  }

  private void removeHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The process is already ending.
    }
  }

  @Override
  public void close() throws IOException {
    remove();
    removeHook();
  }
}
