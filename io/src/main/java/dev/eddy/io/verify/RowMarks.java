package dev.eddy.io.verify;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.paged.PagedBuffer;

/// A bit for each row of a file, off-heap. All start clear.
final class RowMarks {
  private final PagedBuffer words;

  RowMarks(MemoryAccount memory) {
    words = new PagedBuffer(memory, Long.BYTES);
  }

  void set(long row) {
    int index = Math.toIntExact(row >>> 6);
    words.grow(index + 1);
    words.setLong(index, words.getLong(index) | 1L << row);
  }

  boolean get(long row) {
    return (word(row) >>> row & 1) != 0;
  }

  /// The bits of the 64 rows that `row` is among.
  long word(long row) {
    return row >>> 6 < words.size() ? words.getLong((int) (row >>> 6)) : 0;
  }

  void release() {
    words.release();
  }
}
