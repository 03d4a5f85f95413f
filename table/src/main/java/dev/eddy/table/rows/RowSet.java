package dev.eddy.table.rows;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.function.LongUnaryOperator;

/// An off-heap set of row numbers. One thread fills it, in ascending order, and any may then read
/// it.
///
/// It is a sorted list of runs of equal, non-zero 64-bit words, so it takes at most 24 bytes for
/// each 64 rows of the table or for each member, and next to nothing for long ranges.
public final class RowSet {
  /// What a search upwards gives if it finds nothing.
  public static final long NONE = Long.MAX_VALUE;

  /// A run's first word, the word after its last, and the bits of each.
  private static final int RUN_BYTES = 24;

  private final GrowableBuffer storage;
  private final Span runs;
  private int count;

  // The word that is being filled.
  private long openIndex;
  private long openBits;

  public RowSet(MemoryAccount memory) {
    storage = new GrowableBuffer(memory);
    runs = storage.span();
  }

  public RowSet clear() {
    count = 0;
    openBits = 0;
    return this;
  }

  /// Adds a row that is not below any added before.
  public void add(long row) {
    addWord(row >>> 6, 1L << row);
  }

  /// Adds the rows from `64 * index` whose bits are set. Words come in order.
  public void addWord(long index, long bits) {
    if (index != openIndex) {
      if (openBits != 0 && index < openIndex) {
        throw new IllegalArgumentException("the rows of the bitmap are out of order");
      }
      finish();
      openIndex = index;
    }
    openBits |= bits;
  }

  /// Call it after the last row is added.
  public RowSet finish() {
    if (openBits == 0) {
      return this;
    }
    if (count > 0 && end(count - 1) == openIndex && bits(count - 1) == openBits) {
      runs.setLong(RUN_BYTES * (count - 1L) + 8, openIndex + 1);
    } else {
      long at = (long) RUN_BYTES * count;
      storage.reserve(RUN_BYTES * (long) Math.incrementExact(count));
      runs.setLong(at, openIndex);
      runs.setLong(at + 8, openIndex + 1);
      runs.setLong(at + 16, openBits);
      count++;
    }
    openBits = 0;
    return this;
  }

  /// Makes this the union of two others.
  public void setUnion(RowSet a, RowSet b) {
    clear();
    for (long row = Math.min(a.next(0), b.next(0)); row != NONE; ) {
      long index = row >>> 6;
      addWord(index, a.word(index) | b.word(index));
      row = Math.min(a.next((index + 1) << 6), b.next((index + 1) << 6));
    }
    finish();
  }

  private long first(int run) {
    return runs.getLong((long) RUN_BYTES * run);
  }

  private long end(int run) {
    return runs.getLong((long) RUN_BYTES * run + 8);
  }

  private long bits(int run) {
    return runs.getLong((long) RUN_BYTES * run + 16);
  }

  /// The first run that ends after word `index`.
  private int runFrom(long index) {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (end(middle) <= index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long word(long index) {
    int run = runFrom(index);
    return run < count && first(run) <= index ? bits(run) : 0;
  }

  public boolean contains(long row) {
    return (word(row >>> 6) >>> row & 1) != 0;
  }

  /// The first member at or after `row`, or [#NONE].
  public long next(long row) {
    long index = row >>> 6;
    long rest = word(index) & -1L << row;
    if (rest != 0) {
      return index << 6 | Long.numberOfTrailingZeros(rest);
    }
    int run = runFrom(index + 1);
    return run == count
        ? NONE
        : Math.max(first(run), index + 1) << 6 | Long.numberOfTrailingZeros(bits(run));
  }

  /// The last member at or before `row`, or -1.
  public long previous(long row) {
    long index = row >>> 6;
    long rest = word(index) & -1L >>> ~row;
    if (rest != 0) {
      return index << 6 | highestBit(rest);
    }
    int run = runFrom(index - 1);
    run -= run < count && first(run) < index ? 0 : 1;
    return run < 0 ? -1 : (Math.min(end(run), index) - 1) << 6 | highestBit(bits(run));
  }

  /// The first row at or after `row` that is no member.
  public long nextAbsent(long row) {
    long index = row >>> 6;
    long gaps = ~word(index) & -1L << row;
    while (gaps == 0) {
      index = word(index) == -1 ? end(runFrom(index)) : index + 1;
      gaps = ~word(index);
    }
    return index << 6 | Long.numberOfTrailingZeros(gaps);
  }

  /// The last row at or before `row` that is no member, or -1.
  public long previousAbsent(long row) {
    long index = row >>> 6;
    long gaps = ~word(index) & -1L >>> ~row;
    while (gaps == 0) {
      index = (word(index) == -1 ? first(runFrom(index)) : index) - 1;
      gaps = ~word(index);
    }
    return index << 6 | highestBit(gaps);
  }

  private static int highestBit(long bits) {
    return 63 - Long.numberOfLeadingZeros(bits);
  }

  /// Sets or clears bit `i` of `mask` for each member `begin + i`, and leaves the others.
  public void paint(Mask mask, long begin, boolean value) {
    long endIndex = (begin + mask.length() + 63) >>> 6;
    for (int run = runFrom(begin >>> 6); run < count && first(run) < endIndex; run++) {
      long to = Math.min(end(run), endIndex);
      for (long index = Math.max(first(run), begin >>> 6); index < to; index++) {
        int word = (int) (((index << 6) - begin) >> 6);
        paintWord(mask, word, bits(run) << -begin, value);
        if ((begin & 63) != 0) {
          paintWord(mask, word + 1, bits(run) >>> begin, value);
        }
      }
    }
    mask.clearPadding();
  }

  private static void paintWord(Mask mask, int index, long bits, boolean value) {
    if (index >= 0 && index < mask.wordCount()) {
      mask.setWord(index, value ? mask.word(index) | bits : mask.word(index) & ~bits);
    }
  }

  /// Empties it, and gives its memory back. It can be used again.
  public void release() {
    clear();
    storage.release();
  }

  /// The set bits among the first `rows` of some words, which `words` gives by their numbers.
  public static RowSet ofWords(long rows, LongUnaryOperator words, MemoryAccount memory) {
    RowSet set = new RowSet(memory);
    try {
      for (long index = 0; 64 * index < rows; index++) {
        long bits = words.applyAsLong(index) & Mask.lowBits((int) Math.min(64, rows - 64 * index));
        if (bits != 0) {
          set.addWord(index, bits);
        }
      }
      return set.finish();
    } catch (RuntimeException e) {
      set.release();
      throw e;
    }
  }
}
