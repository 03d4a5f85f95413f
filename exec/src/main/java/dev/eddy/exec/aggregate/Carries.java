package dev.eddy.exec.aggregate;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;

/// How often each group's sum has wrapped around a long: upwards, less downwards. Few ever do, so
/// only those take memory. One thread at a time.
final class Carries {
  /// For each group that has one, the index of its count.
  private final LongHashTable indexes;

  private final PagedBuffer counts;

  Carries(MemoryAccount memory) {
    indexes = new LongHashTable(memory);
    counts = new PagedBuffer(memory, 8);
  }

  boolean isEmpty() {
    return counts.size() == 0;
  }

  void add(int group, long carry) {
    if (carry != 0) {
      long found = indexes.putIfAbsent(indexes.hash(group), counts.size());
      int index = found == LongHashTable.ABSENT ? counts.size() : (int) found;
      counts.grow(index + 1);
      counts.setLong(index, counts.getLong(index) + carry);
    }
  }

  long of(int group) {
    long index = indexes.get(indexes.hash(group));
    return index == LongHashTable.ABSENT ? 0 : counts.getLong((int) index);
  }

  void release() {
    indexes.release();
    counts.release();
  }
}
