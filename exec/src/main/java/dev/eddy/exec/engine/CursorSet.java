package dev.eddy.exec.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The open cursors of one query or table, which close with it. Thread-safe.
final class CursorSet {
  private final Set<CursorDriver> cursors = new HashSet<>();
  private volatile boolean closed;

  /// Returns false, and adds nothing, if this has been closed.
  synchronized boolean add(CursorDriver cursor) {
    return !closed && cursors.add(cursor);
  }

  synchronized void remove(CursorDriver cursor) {
    cursors.remove(cursor);
  }

  synchronized List<CursorDriver> list() {
    return List.copyOf(cursors);
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    list().forEach(CursorDriver::close);
  }
}
