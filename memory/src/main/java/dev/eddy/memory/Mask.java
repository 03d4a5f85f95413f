package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/// A flyweight over off-heap bits, least significant first, as in Arrow's validity buffers.
///
/// The bits fill whole 64-bit words, and those past [#length] are always zero.
public final class Mask {
  private static final OwnCompilation COUNT_WORDS =
      new OwnCompilation(MethodHandles.lookup(), "countWords", int.class, int.class);

  private static final OwnCompilation MERGE_WORDS =
      new OwnCompilation(
          MethodHandles.lookup(),
          "mergeWords",
          int.class,
          Mask.class,
          int.class,
          int.class,
          long.class,
          long.class);

  // Long stretches are filled by copying these.
  private static final long[] ZEROS = new long[128];
  private static final long[] ONES = new long[ZEROS.length];

  static {
    Arrays.fill(ONES, -1L);
  }

  /// So few words are dealt with sooner than a copy or a call through an [OwnCompilation] is made.
  private static final int FEW_WORDS = 16;

  private final Span words = new Span();
  private int length;

  public static int wordCount(int bits) {
    return (int) ((bits + 63L) >>> 6);
  }

  public static long byteSize(int bits) {
    return 8L * wordCount(bits);
  }

  /// A word with its lowest `count` bits set, for `count` from 1 to 64.
  public static long lowBits(int count) {
    return -1L >>> -count;
  }

  /// Views the start of `storage` as `length` bits, leaving them as they are.
  public Mask wrap(Span storage, int length) {
    words.wrap(storage, 0, byteSize(length));
    this.length = length;
    return this;
  }

  public Span words() {
    return words;
  }

  public int length() {
    return length;
  }

  public int wordCount() {
    return wordCount(length);
  }

  public long word(int index) {
    return words.getLong(8L * index);
  }

  /// The caller keeps the bits past the length zero, or calls [#clearPadding] afterwards.
  public void setWord(int index, long word) {
    words.setLong(8L * index, word);
  }

  public void clearPadding() {
    if ((length & 63) != 0) {
      setWord(length >>> 6, word(length >>> 6) & lowBits(length & 63));
    }
  }

  public boolean get(int bit) {
    return (word(bit >>> 6) >>> bit & 1) != 0;
  }

  public void set(int bit) {
    setWord(bit >>> 6, word(bit >>> 6) | 1L << bit);
  }

  public void clear(int bit) {
    setWord(bit >>> 6, word(bit >>> 6) & ~(1L << bit));
  }

  public void put(int bit, boolean value) {
    setWord(bit >>> 6, (word(bit >>> 6) & ~(1L << bit)) | (value ? 1L : 0L) << bit);
  }

  public Mask fill(boolean value) {
    fillWords(0, wordCount(), value ? -1L : 0L);
    clearPadding();
    return this;
  }

  /// Sets or clears the bits of `[from, to)`.
  public void fill(int from, int to, boolean value) {
    if (from >= to) {
      return;
    }
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    long pattern = value ? -1L : 0L;
    long head = -1L << from;
    long tail = -1L >>> -to;
    blend(first, first == last ? head & tail : head, pattern);
    if (first < last) {
      fillWords(first + 1, last, pattern);
      blend(last, tail, pattern);
    }
  }

  private void blend(int index, long bits, long pattern) {
    setWord(index, (word(index) & ~bits) | (pattern & bits));
  }

  private void fillWords(int from, int to, long pattern) {
    int index = from;
    for (int step; to - index >= FEW_WORDS; index += step) {
      step = Math.min(to - index, ZEROS.length);
      words.copyFrom(8L * index, pattern == 0 ? ZEROS : ONES, step);
    }
    for (; index < to; index++) {
      setWord(index, pattern);
    }
  }

  /// Clears each bit that is clear in `other`, which has the same length.
  public void and(Mask other) {
    and(0, other, 0, length);
  }

  public void andNot(Mask other) {
    merge(0, other, 0, wordCount(), -1L, 0);
  }

  public void or(Mask other) {
    merge(0, other, 0, wordCount(), -1L, -1L);
  }

  public void invert() {
    for (int i = 0, n = wordCount(); i < n; i++) {
      setWord(i, ~word(i));
    }
    clearPadding();
  }

  /// ANDs `count` words of `other` into these, with the bits of `theirs` flipped in those, and the
  /// bits of `ours` in these before and after.
  private void merge(int at, Mask other, int from, int count, long theirs, long ours) {
    if (count < FEW_WORDS) {
      mergeWords(at, other, from, count, theirs, ours);
      return;
    }
    try {
      MERGE_WORDS.method().invokeExact(this, at, other, from, count, theirs, ours);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  private void mergeWords(int at, Mask other, int from, int count, long theirs, long ours) {
    MemorySegment target = words.segment();
    MemorySegment source = other.words.segment();
    long targetAt = words.offset() + 8L * at;
    long sourceAt = other.words.offset() + 8L * from;
    for (int i = 0; i < count; i++) {
      long own = target.get(Span.I64, targetAt + 8L * i) ^ ours;
      long given = source.get(Span.I64, sourceAt + 8L * i) ^ theirs;
      target.set(Span.I64, targetAt + 8L * i, (own & given) ^ ours);
    }
  }

  /// ANDs `count` bits of `source`, starting at `from`, into the bits starting at `at`.
  public void and(int at, Mask source, int from, int count) {
    int done = 0;
    if (((at | from) & 63) == 0) {
      int whole = count >>> 6;
      merge(at >>> 6, source, from >>> 6, whole, 0, 0);
      done = whole << 6;
    }
    while (done < count) {
      int bit = at + done;
      int step = Math.min(64 - (bit & 63), count - done);
      long rejected = ~bitsAt(source.words, from + done) & lowBits(step);
      setWord(bit >>> 6, word(bit >>> 6) & ~(rejected << bit));
      done += step;
    }
  }

  /// Overwrites `count` bits from `at` with those of a bitmap, starting at its bit `from`.
  public void copy(int at, Span bitmap, long from, int count) {
    int done = 0;
    if (((at | from) & 7) == 0) {
      words.copyFrom(at >>> 3, bitmap, from >>> 3, count >>> 3);
      done = count & -8;
    }
    while (done < count) {
      int bit = at + done;
      int step = Math.min(64 - (bit & 63), count - done);
      long range = lowBits(step) << bit;
      setWord(bit >>> 6, (word(bit >>> 6) & ~range) | (bitsAt(bitmap, from + done) << bit & range));
      done += step;
    }
  }

  /// The 64 bits of a bitmap that start at any bit; zeros past its end.
  public static long bitsAt(Span bitmap, long bit) {
    long at = bit >>> 6 << 3;
    long low = bitmap.getLongPadded(at) >>> bit;
    return (bit & 63) == 0 ? low : low | bitmap.getLongPadded(at + 8) << -bit;
  }

  public int count() {
    return count(0, length);
  }

  /// The number of set bits in `[from, to)`.
  public int count(int from, int to) {
    if (from >= to) {
      return 0;
    }
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    return (last - first < FEW_WORDS ? countWords(first, last + 1) : countMany(first, last + 1))
        - Long.bitCount(word(first) & ~(-1L << from))
        - Long.bitCount(word(last) & ~(-1L >>> -to));
  }

  private int countMany(int from, int to) {
    try {
      return (int) COUNT_WORDS.method().invokeExact(this, from, to);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  private int countWords(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += Long.bitCount(word(i));
    }
    return count;
  }

  /// The first set bit in `[from, to)`, or `to`.
  public int nextSet(int from, int to) {
    if (from >= to) {
      return to;
    }
    int index = from >>> 6;
    int last = (to - 1) >>> 6;
    long word = word(index) & -1L << from;
    while (word == 0 && index < last) {
      word = word(++index);
    }
    return word == 0 ? to : Math.min(to, (index << 6) + Long.numberOfTrailingZeros(word));
  }

  /// The first set bit at or after `from`, or the length.
  public int nextSet(int from) {
    return nextSet(from, length);
  }

  /// The last set bit before `to`, or -1.
  public int previousSet(int to) {
    if (to == 0) {
      return -1;
    }
    int index = (to - 1) >>> 6;
    long word = word(index) & -1L >>> -to;
    while (word == 0 && index > 0) {
      word = word(--index);
    }
    return (index << 6) + 63 - Long.numberOfLeadingZeros(word);
  }

  /// Clears all but the first `count` set bits, or all but the last.
  public void keepOnly(long count, boolean last) {
    long wanted = count;
    for (int i = 0, words = wordCount(); i < words; i++) {
      int index = last ? words - 1 - i : i;
      long word = wanted == 0 ? 0 : word(index);
      while (Long.bitCount(word) > wanted) {
        word ^= last ? Long.lowestOneBit(word) : Long.highestOneBit(word);
      }
      setWord(index, word);
      wanted -= Long.bitCount(word);
    }
  }

  /// A set bit for each clear one among the 64 from `from`, a multiple of 64, that lie before `to`.
  public long clearBits(int from, int to) {
    return ~word(from >>> 6) & lowBits(Math.min(64, to - from));
  }

  /// Sets `values[i]` wherever bit `from + i` is clear, for `count` bits from a multiple of 64.
  public void fillWhereClear(int from, int count, long[] values, long value) {
    for (int start = 0; start < count; start += 64) {
      for (long rest = clearBits(from + start, from + count); rest != 0; rest &= rest - 1) {
        values[start + Long.numberOfTrailingZeros(rest)] = value;
      }
    }
  }

  public boolean isEmpty() {
    return nextSet(0) == length;
  }

  /// Clears the bit of each listed row whose own bit in `keep`, by its place in the list, is clear.
  public void keepListed(Rows rows, Mask keep) {
    for (int index = 0, words = keep.wordCount(); index < words; index++) {
      long dropped = keep.clearBits(index << 6, keep.length);
      for (; dropped != 0; dropped &= dropped - 1) {
        clear(rows.get((index << 6) + Long.numberOfTrailingZeros(dropped)));
      }
    }
  }

  /// Lists the set bits of `[from, to)` in `rows`, as distances from `from`, until `rows` is full.
  /// Shortens `rows` to the number listed.
  public void list(int from, int to, Rows rows) {
    int capacity = rows.count();
    int listed = 0;
    int last = (to - 1) >> 6;
    for (int index = from >>> 6; index <= last && listed < capacity; index++) {
      index = (index & 3) == 0 ? skipClearWords(index, last) : index;
      int base = (index << 6) - from;
      long word =
          word(index) & (base < 0 ? -1L << from : -1L) & (index == last ? -1L >>> -to : -1L);
      int found = Math.min(Long.bitCount(word), capacity - listed);
      int i = 0;
      if (listed + 4 <= capacity) {
        // Four rows whatever the word holds: sparse masks then have no branch to mispredict.
        word = listTwo(word, base, rows, listed);
        word = listTwo(word, base, rows, listed + 2);
        i = 4;
      }
      for (; i < found; i++) {
        rows.set(listed + i, base + Long.numberOfTrailingZeros(word));
        word &= word - 1;
      }
      listed += found;
    }
    rows.truncate(listed);
  }

  /// Passes clear words four at a time, a test that only a very sparse mask ever meets.
  private int skipClearWords(int index, int last) {
    int at = index;
    while (at + 4 <= last && (word(at) | word(at + 1) | word(at + 2) | word(at + 3)) == 0) {
      at += 4;
    }
    return at;
  }

  /// Lists the two lowest bits of `word` in one store, and returns the others.
  private static long listTwo(long word, int base, Rows rows, int index) {
    long rest = word & word - 1;
    long first = base - rows.base() + Long.numberOfTrailingZeros(word);
    long second = base - rows.base() + Long.numberOfTrailingZeros(rest);
    rows.distances().setLong(4L * index, (first & 0xFFFF_FFFFL) | second << 32);
    return rest & rest - 1;
  }
}
