package dev.eddy.io.layout;

import java.util.ArrayDeque;

/// Bounds the array descriptions that one file keeps on the heap, by forgetting the oldest.
/// Thread-safe.
final class ParsedArrays {
  /// Some tens of megabytes of descriptions, for some tens of gigabytes of data.
  static final int MAX_KEPT = 1 << 16;

  private final ArrayDeque<FlatLayout> kept = new ArrayDeque<>();

  synchronized void keep(FlatLayout layout) {
    if (kept.size() == MAX_KEPT) {
      kept.removeFirst().forget();
    }
    kept.addLast(layout);
  }
}
