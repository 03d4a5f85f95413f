package dev.eddy.exec.join;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Blocks;
import org.jspecify.annotations.Nullable;

/// What is known of the longs of one column as they arrive. One thread at a time may change it.
final class Extent {
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;
  private boolean ascends = true;
  private boolean hasNulls;

  void noteNulls(@Nullable Mask valid, int count) {
    hasNulls |= valid != null && valid.count(0, count) < count;
  }

  /// @param valid those whose bit is clear are null
  void add(Span words, @Nullable Mask valid, int count, Blocks block) {
    noteNulls(valid, count);
    int present = valid == null ? 0 : valid.nextSet(0, count);
    for (int from = 0; present < count && from < count; from += Blocks.LENGTH) {
      int size = Math.min(Blocks.LENGTH, count - from);
      words.copyTo(8L * from, block.longs, size);
      if (valid != null) {
        valid.fillWhereClear(from, size, block.longs, words.getLong(8L * present));
      }
      ascends = ascends && (isEmpty() || block.longs[0] > max) && ascend(block.longs, size);
      widen(block.longs, size);
    }
  }

  private static boolean ascend(long[] words, int size) {
    for (int i = 1; i < size; i++) {
      if (words[i] <= words[i - 1]) {
        return false;
      }
    }
    return true;
  }

  private void widen(long[] words, int size) {
    long least = Math.min(min, words[0]);
    long greatest = Math.max(max, words[size - 1]);
    for (int i = 0; !ascends && i < size; i++) {
      least = Math.min(least, words[i]);
      greatest = Math.max(greatest, words[i]);
    }
    min = least;
    max = greatest;
  }

  boolean isEmpty() {
    return min > max;
  }

  long min() {
    return min;
  }

  long max() {
    return max;
  }

  /// Whether each is above the one before. It means nothing if there are nulls.
  boolean ascends() {
    return ascends;
  }

  boolean hasNulls() {
    return hasNulls;
  }

  void clear() {
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    ascends = true;
    hasNulls = false;
  }
}
