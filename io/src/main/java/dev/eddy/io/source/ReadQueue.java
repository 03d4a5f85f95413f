package dev.eddy.io.source;

import org.jspecify.annotations.Nullable;

/// First in, first out, linked through the reads themselves. Not thread-safe.
final class ReadQueue {
  private @Nullable PendingRead head;
  private @Nullable PendingRead tail;

  boolean isEmpty() {
    return head == null;
  }

  /// Appends a read, and any that are linked behind it.
  void add(PendingRead first) {
    if (tail == null) {
      head = first;
    } else {
      tail.next = first;
    }
    PendingRead last = first;
    while (last.next != null) {
      last = last.next;
    }
    tail = last;
  }

  @Nullable PendingRead peek() {
    return head;
  }

  /// Removes the oldest read, and unlinks it.
  @Nullable PendingRead poll() {
    PendingRead read = head;
    if (read != null) {
      head = read.next;
      read.next = null;
      if (head == null) {
        tail = null;
      }
    }
    return read;
  }

  /// Empties the queue, and returns its first read with the others still linked behind.
  @Nullable PendingRead drain() {
    PendingRead first = head;
    head = null;
    tail = null;
    return first;
  }
}
