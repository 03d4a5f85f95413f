package dev.eddy.exec.join;

import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Blocks;
import java.lang.invoke.MethodHandles;

/// Numbers a set of longs from 0. One thread fills it, and any may then search it.
///
/// Words that lie close together are kept as a bitmap, and a word's id is its rank there. That
/// takes a fraction of a hash table's memory, and so mostly stays in the cache. Each entry has 32
/// bits, and above them the number of bits in the entries before.
final class WordIds {
  /// The id of a word that is not in the set.
  static final int NONE = -1;

  // The most entries of a bitmap: for any set, for one that is not tiny, and for each word.
  private static final int FEW_ENTRIES = 1 << 13;
  private static final int CACHED_ENTRIES = 1 << 18;
  private static final int ENTRIES_PER_WORD = 6;
  private static final int FEW_WORDS = 128;

  private static final int ENTRIES_PER_STEP = 1 << 17;
  private static final int HASHED_BYTES = 48;

  private static final OwnCompilation SET_BITS =
      new OwnCompilation(MethodHandles.lookup(), "setBits", long[].class, int.class);
  private static final OwnCompilation FIND_RANKS =
      new OwnCompilation(MethodHandles.lookup(), "findRanks", long[].class, int.class, int[].class);
  private static final OwnCompilation TEST_BITS =
      new OwnCompilation(MethodHandles.lookup(), "testBits", Span.class, Span.class, Mask.class);
  private static final OwnCompilation RANK =
      new OwnCompilation(MethodHandles.lookup(), "rank", Span.class, long.class, int.class);

  private enum Form {
    /// It has every word from the least to the greatest.
    RANGE,
    BITMAP,
    HASHED
  }

  private final long memoryLimit;
  private final PagedBuffer entries;
  private final LongHashTable hashed;

  private Form form = Form.RANGE;
  private long min;

  /// How many words lie from the least to the greatest, unless it is hashed.
  private long span;

  private int count;
  private int ranked;
  private boolean sized;

  WordIds(MemoryAccount memory, long memoryLimit) {
    this.memoryLimit = memoryLimit;
    entries = new PagedBuffer(memory, 8, Pages.largePageBytes(memory));
    hashed = LongHashTable.withLargePages(memory);
  }

  private boolean suitsBitmap(long least, long greatest, long words) {
    long anyway = Math.min(words > FEW_WORDS ? CACHED_ENTRIES : FEW_ENTRIES, memoryLimit / 1024);
    return (greatest - least) >>> 5 < Math.min(Math.max(anyway, ENTRIES_PER_WORD * words), 1 << 30);
  }

  /// About the memory that it would take after [#start].
  long expectedBytes(long least, long greatest, long words) {
    return suitsBitmap(least, greatest, words) ? (greatest - least) / 4 : HASHED_BYTES * words;
  }

  /// Has it hold all of so many words from `least`. It is then complete.
  void setRange(long least, int words) {
    form = Form.RANGE;
    min = least;
    span = words;
    count = words;
  }

  /// Starts on about so many words, counting repeats, that lie between two bounds.
  void start(long least, long greatest, int words) {
    form = suitsBitmap(least, greatest, words) ? Form.BITMAP : Form.HASHED;
    min = least;
    span = greatest - least + 1;
    count = 0;
    ranked = 0;
    if (form == Form.HASHED) {
      hashed.expect(Math.min(words, JoinTable.STEP_ROWS));
    }
    sized = form != Form.HASHED || words < 2 * JoinTable.STEP_ROWS;
  }

  /// Called after the first words. If those were nearly all distinct, it makes room for all at
  /// once, which spares growing in steps, and returns true: the words must then be added again.
  boolean startsOver(int added, int words) {
    boolean distinct = !sized && count > added - added / 64;
    sized = true;
    if (distinct) {
      hashed.release();
      hashed.expect(words);
      count = 0;
    }
    return distinct;
  }

  /// One more than the words need, for a bit that is never set.
  private int entryCount() {
    return (int) (span >>> 5) + 1;
  }

  /// Does a bounded part of making room, and returns whether words can be added.
  boolean prepare() {
    return form != Form.BITMAP || entries.growTowards(entryCount());
  }

  /// Adds the first words of the block's `longs`. It overwrites the block.
  void add(int size, Blocks block) {
    if (form == Form.BITMAP) {
      try {
        SET_BITS.method().invokeExact(this, block.longs, size);
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
      return;
    }
    hashAll(block.longs, size);
    hashed.getAll(size, block);
    for (int i = 0; i < size; i++) {
      if (block.moreLongs[i] == LongHashTable.ABSENT
          && hashed.putIfStillAbsent(i, block.longs[i], count) == LongHashTable.ABSENT) {
        count++;
      }
    }
  }

  private void hashAll(long[] words, int size) {
    for (int i = 0; i < size; i++) {
      words[i] = hashed.hash(words[i]);
    }
  }

  @SuppressWarnings("unused") // It is called through SET_BITS.
  private void setBits(long[] words, int size) {
    Span only = entries.onlyPage();
    for (int i = 0; i < size; i++) {
      long bit = words[i] - min;
      int entry = (int) (bit >>> 5);
      Span page = only != null ? only : entries.page(entry);
      long at = entries.offset(entry);
      page.setInt(at, page.getInt(at) | 1 << (int) bit);
    }
  }

  /// Does a bounded part of numbering the words that have been added, and returns whether that is
  /// done.
  boolean seal() {
    if (form != Form.BITMAP) {
      return true;
    }
    int part =
        Math.min(Math.min(entryCount() - ranked, ENTRIES_PER_STEP), entries.restOfPage(ranked));
    try {
      RANK.method().invokeExact(this, entries.page(ranked), entries.offset(ranked), part);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    ranked += part;
    if (count == span) {
      entries.release();
      form = Form.RANGE;
    }
    return form == Form.RANGE || ranked == entryCount();
  }

  @SuppressWarnings("unused") // It is called through RANK.
  private void rank(Span page, long first, int part) {
    int before = count;
    for (int i = 0; i < part; i++) {
      page.setInt(first + 8L * i + 4, before);
      before += Integer.bitCount(page.getInt(first + 8L * i));
    }
    count = before;
  }

  int count() {
    return count;
  }

  boolean isRange() {
    return form == Form.RANGE;
  }

  boolean isHashed() {
    return form == Form.HASHED;
  }

  /// Puts the id of each of the first words of the block's `longs` in its `ints`, or [#NONE]. It
  /// overwrites the block's longs.
  void find(int size, Blocks block, LongHashTable.Search search) {
    if (form == Form.RANGE) {
      findInRange(block.longs, size, block.ints);
    } else if (form == Form.BITMAP) {
      try {
        FIND_RANKS.method().invokeExact(this, block.longs, size, block.ints);
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
    } else {
      hashAll(block.longs, size);
      hashed.getAll(size, block, search);
      narrow(block.moreLongs, size, block.ints);
    }
  }

  static void narrow(long[] ids, int size, int[] ints) {
    for (int i = 0; i < size; i++) {
      ints[i] = (int) ids[i];
    }
  }

  /// A word's distance from the least; or [#span], if it lies outside.
  private long bitOf(long word) {
    return Math.min((word - min) ^ Long.MIN_VALUE, span ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
  }

  private void findInRange(long[] words, int size, int[] ids) {
    for (int i = 0; i < size; i++) {
      long bit = bitOf(words[i]);
      ids[i] = (int) (bit | ~((bit - span) >> 63));
    }
  }

  @SuppressWarnings("unused") // It is called through FIND_RANKS.
  private void findRanks(long[] words, int size, int[] ids) {
    Span only = entries.onlyPage();
    if (only != null) {
      for (int i = 0; i < size; i++) {
        long bit = bitOf(words[i]);
        ids[i] = idIn(only.getLong(bit >>> 5 << 3), (int) bit);
      }
      return;
    }
    for (int i = 0; i < size; i++) {
      long bit = bitOf(words[i]);
      ids[i] = idIn(entries.getLong((int) (bit >>> 5)), (int) bit);
    }
  }

  private static int idIn(long entry, int bit) {
    return rankIn(entry, bit) | (((int) entry >>> bit & 1) - 1);
  }

  private static int rankIn(long entry, int bit) {
    return (int) (entry >>> 32) + Integer.bitCount((int) entry & ((1 << bit) - 1));
  }

  /// How many words of a bitmap lie between two that are within its bounds.
  int countBetween(long low, long high) {
    long from = low - min;
    long to = high - min + 1;
    return rankIn(entries.getLong((int) (to >>> 5)), (int) to)
        - rankIn(entries.getLong((int) (from >>> 5)), (int) from);
  }

  /// Clears the bit of each of some longs that is not in the set, and returns true; or returns
  /// false if it has no quicker way to than [#find].
  boolean keepMembers(Span words, Mask mask) {
    Span only = form == Form.BITMAP ? entries.onlyPage() : null;
    if (only != null) {
      try {
        TEST_BITS.method().invokeExact(this, only, words, mask);
      } catch (Throwable e) {
        throw OwnCompilation.rethrow(e);
      }
    }
    return only != null;
  }

  @SuppressWarnings("unused") // It is called through TEST_BITS.
  private void testBits(Span page, Span words, Mask mask) {
    for (int index = 0, end = mask.wordCount(); index < end; index++) {
      long wanted = mask.word(index);
      long first = 512L * index;
      long found = 0;
      if (wanted == -1L) {
        for (int i = 0; i < 64; i++) {
          found |= bitAt(page, bitOf(words.getLong(first + 8L * i))) << i;
        }
      } else {
        for (; wanted != 0; wanted &= wanted - 1) {
          int i = Long.numberOfTrailingZeros(wanted);
          found |= bitAt(page, bitOf(words.getLong(first + 8L * i))) << i;
        }
      }
      mask.setWord(index, found);
    }
  }

  private static long bitAt(Span page, long bit) {
    return page.getInt(bit >>> 5 << 3) >>> (int) bit & 1;
  }

  /// Forgets the words, and gives all memory back. It can be used again.
  void release() {
    entries.release();
    hashed.release();
    setRange(0, 0);
  }
}
