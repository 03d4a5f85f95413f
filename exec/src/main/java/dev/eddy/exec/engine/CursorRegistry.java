package dev.eddy.exec.engine;

import dev.eddy.memory.BufferPool;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All the cursors of one engine. It takes memory back from those that are idle, and frees those
/// that their users have dropped. It has no thread: it works when others ask it to. Thread-safe.
final class CursorRegistry implements BufferPool.Reclaimer {
  final ReferenceQueue<CursorHandle> dropped = new ReferenceQueue<>();

  // Guarded by this.
  private final List<CursorDriver> cursors = new ArrayList<>();
  private boolean closed;

  /// Where the search for idle memory goes on, so that each cursor takes its turn.
  private int hand;

  void add(CursorDriver cursor) {
    sweep();
    synchronized (this) {
      if (closed) {
        throw new IllegalStateException("the engine is closed");
      }
      cursor.registryIndex = cursors.size();
      cursors.add(cursor);
    }
  }

  synchronized void remove(CursorDriver cursor) {
    int index = cursor.registryIndex;
    if (index >= 0) {
      CursorDriver last = cursors.removeLast();
      if (last != cursor) {
        cursors.set(index, last);
        last.registryIndex = index;
      }
      cursor.registryIndex = -1;
    }
  }

  /// Frees the cursors that the collector has found to be dropped. It may wait for a table to
  /// close.
  void sweep() {
    for (Reference<?> found = dropped.poll(); found != null; found = dropped.poll()) {
      ((CursorDriver.HandleReference) found).driver.destroy();
    }
  }

  /// Takes the memory of one cursor.
  @Override
  public boolean reclaim(long bytes) {
    for (int left = size(); left > 0; left--) {
      CursorDriver cursor = nextInTurn();
      if (cursor != null && cursor.holdsMemory() && cursor.giveWay()) {
        return true;
      }
    }
    return false;
  }

  private synchronized int size() {
    return cursors.size();
  }

  private synchronized @Nullable CursorDriver nextInTurn() {
    hand = hand + 1 < cursors.size() ? hand + 1 : 0;
    return cursors.isEmpty() ? null : cursors.get(hand);
  }

  /// For a request that is about to fail. A dropped cursor is found only by a collection, which a
  /// program with little garbage may not see for hours. So, as the JDK does for direct buffers,
  /// this asks for one; but only if threads have ended with batches out.
  boolean reclaimDropped(long bytes) {
    boolean suspects = false;
    for (CursorDriver cursor : list()) {
      suspects |= cursor.looksDropped();
    }
    if (suspects) {
      System.gc();
    }
    boolean reclaimed = false;
    for (CursorDriver cursor : list()) {
      reclaimed |= cursor.holdsMemory() && cursor.giveWay();
    }
    return reclaimed;
  }

  private synchronized List<CursorDriver> list() {
    return List.copyOf(cursors);
  }

  /// Admits no more cursors, and returns those that are left.
  synchronized List<CursorDriver> close() {
    closed = true;
    return list();
  }
}
