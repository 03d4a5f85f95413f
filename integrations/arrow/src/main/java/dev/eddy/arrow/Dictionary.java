package dev.eddy.arrow;

import java.util.ArrayList;
import java.util.List;

/// The values that codes point into: a first array, and the deltas that followed it. Borrows them.
final class Dictionary {
  private final List<ArrayData> parts = new ArrayList<>();
  private final List<Long> starts = new ArrayList<>();
  private long length;

  void clear() {
    parts.clear();
    starts.clear();
    length = 0;
  }

  void append(ArrayData values) {
    parts.add(values);
    starts.add(length);
    length = Math.addExact(length, values.length());
  }

  /// The number of the last part that starts at or before `code`.
  int partOf(long code) {
    int low = 0;
    int high = parts.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (starts.get(middle) <= code) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  List<ArrayData> parts() {
    return parts;
  }

  long start(int part) {
    return starts.get(part);
  }
}
