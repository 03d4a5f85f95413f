package dev.eddy.io.source;

import dev.eddy.memory.Monitors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The files of one engine that still hold a descriptor. Thread-safe.
final class OpenFiles {
  private final Set<FileSource> files = new HashSet<>();
  private boolean closed;

  /// Returns false if it is too late.
  synchronized boolean add(FileSource file) {
    return !closed && files.add(file);
  }

  synchronized void remove(FileSource file) {
    files.remove(file);
    notifyAll();
  }

  synchronized void awaitRemoval(FileSource file) {
    Monitors.awaitUninterruptibly(this, () -> !files.contains(file));
  }

  /// Closes every file and waits for their reads, through any interrupt: the caller is about to
  /// free the memory that they write to.
  void closeAll() {
    List<FileSource> open;
    synchronized (this) {
      closed = true;
      open = new ArrayList<>(files);
    }
    for (FileSource file : open) {
      file.close();
    }
    synchronized (this) {
      Monitors.awaitUninterruptibly(this, files::isEmpty);
    }
  }
}
