package dev.eddy.memory.paged;

import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Scratch;

/// A growable off-heap array of bits, which start clear. One thread at a time.
final class PagedBits {
  private final PagedBuffer words;

  PagedBits(MemoryAccount memory) {
    words = new PagedBuffer(memory, 8);
  }

  /// Grows to at least `count` bits.
  void grow(int count) {
    words.grow((int) ((count + 63L) >>> 6));
  }

  /// Of the `count` bits from `at`, sets those whose counterpart in `source` equals `value`.
  void setWhere(int at, Mask source, int from, int count, boolean value) {
    for (int done = 0, part; done < count; done += part) {
      int bit = at + done;
      part = Math.min(count - done, 64 - (bit & 63));
      long bits = Mask.bitsAt(source.words(), (long) from + done);
      long chosen = (value ? bits : ~bits) & Mask.lowBits(part);
      words.setLong(bit >>> 6, words.getLong(bit >>> 6) | chosen << bit);
    }
  }

  boolean get(int bit) {
    return (words.getLong(bit >>> 6) >>> bit & 1) != 0;
  }

  /// A mask, in scratch, of whether each listed bit equals `value`.
  Mask gather(Rows bits, boolean value, Scratch scratch) {
    Mask mask = scratch.mask(bits.count());
    for (int start = 0; start < bits.count(); start += 64) {
      int count = Math.min(64, bits.count() - start);
      long word = 0;
      for (int i = 0; i < count; i++) {
        int bit = bits.get(start + i);
        word |= (words.getLong(bit >>> 6) >>> bit & 1) << i;
      }
      mask.setWord(start >>> 6, value ? word : ~word & Mask.lowBits(count));
    }
    return mask;
  }

  void clear() {
    words.clear();
  }

  void release() {
    words.release();
  }
}
