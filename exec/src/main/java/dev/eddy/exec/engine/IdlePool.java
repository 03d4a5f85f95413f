package dev.eddy.exec.engine;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// Objects that wait to be used again. Taking and giving allocate nothing, and never wait for an
/// object. Thread-safe.
///
/// A thread tries a slot of its own first, so that it finds what is in its core's cache, and takes
/// no lock. A `ThreadLocal` would make an object for each virtual thread.
public final class IdlePool<T> {
  private static final int SLOTS =
      Integer.highestOneBit(4 * Math.min(Runtime.getRuntime().availableProcessors(), 32));

  /// Keeps slots in different cache lines.
  private static final int STRIDE = 16;

  /// Bounds the heap that a burst of requests leaves behind.
  private static final int MAX_SPARES = 1024;

  private final AtomicReferenceArray<@Nullable T> slots =
      new AtomicReferenceArray<>(SLOTS * STRIDE);

  /// Guarded by itself.
  private final ArrayDeque<T> spares = new ArrayDeque<>();

  private static int ownSlot() {
    return ((int) Thread.currentThread().threadId() & (SLOTS - 1)) * STRIDE;
  }

  /// Null if none is idle.
  public @Nullable T take() {
    T found = takeFrom(ownSlot());
    if (found == null) {
      synchronized (spares) {
        found = spares.pollLast();
      }
    }
    for (int slot = 0; found == null && slot < SLOTS; slot++) {
      found = takeFrom(slot * STRIDE);
    }
    return found;
  }

  private @Nullable T takeFrom(int slot) {
    return slots.get(slot) == null ? null : slots.getAndSet(slot, null);
  }

  /// Returns false, and keeps nothing, if it is full.
  public boolean give(T idle) {
    if (slots.compareAndSet(ownSlot(), null, idle)) {
      return true;
    }
    synchronized (spares) {
      return spares.size() < MAX_SPARES && spares.add(idle);
    }
  }
}
