package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionTables;
import dev.eddy.memory.Monitors;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/// Bounds how many threads compress for an engine's writers at once, and so the temporary memory
/// that they need together. A slot comes with the compressor's heap tables, which are reused.
/// Thread-safe.
///
/// A writer never calls its sink while it holds a slot, so the wait for one is short.
public final class CompressionSlots {
  private final ArrayDeque<CompressionTables> free = new ArrayDeque<>();
  private int taken;

  /// Waits until fewer than `limit` slots are taken.
  synchronized CompressionTables acquire(int limit) {
    if (taken >= limit) {
      Monitors.awaitUninterruptibly(this, () -> taken < limit);
    }
    CompressionTables tables = free.isEmpty() ? new CompressionTables() : free.removeLast();
    taken++;
    return tables;
  }

  /// Returns null if `limit` slots are taken.
  synchronized @Nullable CompressionTables tryAcquire(int limit) {
    return taken < limit ? acquire(limit) : null;
  }

  synchronized void release(CompressionTables tables) {
    taken--;
    notifyAll();
    free.addLast(tables);
  }
}
