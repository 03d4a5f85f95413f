package dev.eddy.io.source;

/// A daemon that nobody can interrupt. An interrupt inside `FileChannel.read` would close the
/// channel for every reader, and hosts do interrupt whole thread groups.
public abstract class ReaderThread extends Thread {
  @SuppressWarnings("this-escape") // The method that it calls is final.
  protected ReaderThread(String name) {
    super(null, null, name, 0, false);
    setDaemon(true);
  }

  @Override
  public final void interrupt() {}

  /// Waits for the thread to end, and keeps for the caller any interrupt that came meanwhile.
  public final void awaitEnd() {
    boolean interrupted = false;
    while (isAlive()) {
      try {
        join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
