package dev.eddy.memory.hash;

import static dev.eddy.memory.hash.LongHashTable.ABSENT;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PageOrder;
import dev.eddy.memory.paged.PagedBytes;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/// An off-heap hash table from byte strings to longs that are not negative. It owns a copy of each
/// key. One thread at a time may change it; any may then search it.
///
/// Each key has an *entry*: its value, its length and its bytes, at an address that never changes.
/// A [LongHashTable] maps the key's hash to that address. A key of up to seven bytes is told by its
/// hash alone, so its slot holds the value itself. If two longer keys have the same hash, the later
/// one is stored under a hash of that hash.
public final class BytesHashTable {
  // Within an entry, after the value.
  private static final int LENGTH_AT = 8;
  private static final int BYTES_AT = 12;

  /// Entries of more bytes than this are unlikely to be in the processor's own cache.
  private static final long CACHED_BYTES = 256 << 10;

  private static final OwnCompilation HASH_ALL = loop("hashAll");
  private static final OwnCompilation CONFIRM = loop("confirm");
  private static final OwnCompilation PREFETCH =
      new OwnCompilation(
          MethodHandles.lookup(), "prefetch", int[].class, LongHashTable.Search.class);

  private final LongHashTable slots;
  private final PagedBytes entries;

  private long lastEntry;

  /// @param slots an empty table, which this one clears and releases along with itself
  public BytesHashTable(MemoryAccount memory, LongHashTable slots) {
    this.slots = slots;
    entries = new PagedBytes(memory, slots.pageBytes());
  }

  private static OwnCompilation loop(String name) {
    return new OwnCompilation(
        MethodHandles.lookup(), name, Vector.class, int.class, int.class, Blocks.class);
  }

  /// The hash by which this table knows a key. It suits [LongHashTable#prefetch].
  public long hash(Span bytes, long at, int length) {
    return Hash.ofBytes(bytes, at, length, slots.seed);
  }

  /// As [LongHashTable#prefetch], for the entry of a key whose slot has been prefetched.
  public long prefetchEntry(long hash, int length) {
    long entry = length < Long.BYTES ? ABSENT : slots.get(hash);
    return entry == ABSENT ? 0 : value(entry);
  }

  /// The value of a key that has this [#hash], or [LongHashTable#ABSENT].
  public long get(Span bytes, long at, int length, long hash) {
    for (; ; hash = rehash(hash)) {
      long found = slots.get(hash);
      if (found == ABSENT || length < Long.BYTES) {
        return found;
      }
      if (holds(found, bytes, at, length)) {
        return value(found);
      }
    }
  }

  /// Looks for `count` strings of a flat vector at once, so that their cache misses overlap. It
  /// leaves each one's [#hash] in the block's `longs`, and its value or [LongHashTable#ABSENT] in
  /// `moreLongs`. It overwrites the block's ints. Only the thread that changes the table may call
  /// it.
  public void getAll(Vector strings, int from, int count, Blocks block) {
    getAll(strings, from, count, block, slots.ownSearch());
  }

  /// As [#getAll(Vector, int, int, Blocks)], for any thread that may search the table.
  public void getAll(
      Vector strings, int from, int count, Blocks block, LongHashTable.Search search) {
    try {
      int longKeys = (int) HASH_ALL.method().invokeExact(this, strings, from, count, block);
      slots.getAll(count, block, search);
      int found = keepFound(block.moreLongs, block.moreInts, longKeys);
      if (found > 0 && entries.byteCount() > CACHED_BYTES) {
        PREFETCH
            .method()
            .invokeExact(
                this,
                locate(block.moreLongs, block.moreInts, found, block.ints, search.order),
                search);
      }
      CONFIRM.method().invokeExact(this, strings, from, found, block);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  /// Lists the keys that have an entry to compare in `moreInts`, and returns their number.
  @SuppressWarnings("unused") // It is called through HASH_ALL.
  private int hashAll(Vector strings, int from, int count, Blocks block) {
    Span views = strings.data();
    int listed = 0;
    for (int i = 0; i < count; i++) {
      long view = 16L * (from + i);
      int length = views.getInt(view);
      block.longs[i] = Hash.ofShort(views.getLong(view + 4), length, slots.seed);
      block.moreInts[listed] = i;
      listed += (Long.BYTES - 1 - length) >>> 31;
    }
    for (int i = 0; i < listed; i++) {
      int row = from + block.moreInts[i];
      block.longs[row - from] =
          hash(strings.byteSpan(row), strings.byteOffset(row), strings.byteLength(row));
    }
    return listed;
  }

  /// Shortens a list of keys to those that have an entry, and returns its length.
  private static int keepFound(long[] found, int[] keys, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int key = keys[i];
      keys[kept] = key;
      kept += (int) (~found[key] >>> 63);
    }
    return kept;
  }

  /// Orders the listed keys' entries by page, and returns their offsets in that order.
  private static int[] locate(long[] found, int[] keys, int count, int[] spare, PageOrder order) {
    for (int i = 0; i < count; i++) {
      spare[i] = (int) found[keys[i]];
    }
    order.sort(spare, 0, count);
    int[] sorted = order.rows();
    for (int i = 0; i < count; i++) {
      spare[i] = (int) PagedBytes.offset(found[keys[sorted[i]]]);
    }
    return spare;
  }

  /// Reads the first two cache lines of each entry.
  @SuppressWarnings("unused") // It is called through PREFETCH.
  private void prefetch(int[] offsets, LongHashTable.Search search) {
    PageOrder order = search.order;
    long sum = 0;
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span page = entries.page(order.page(run));
      int last = (int) page.length() - 1;
      for (int end = order.end(run); i < end; i++) {
        sum += page.getByte(offsets[i]) + page.getByte(Math.min(offsets[i] + 63, last));
      }
    }
    search.touched = sum;
  }

  /// Puts values in place of the entries that were found for the listed keys.
  @SuppressWarnings("unused") // It is called through CONFIRM.
  private void confirm(Vector strings, int from, int listed, Blocks block) {
    long[] found = block.moreLongs;
    for (int i = 0; i < listed; i++) {
      int index = block.moreInts[i];
      long entry = found[index];
      Span bytes = strings.byteSpan(from + index);
      long at = strings.byteOffset(from + index);
      int length = strings.byteLength(from + index);
      found[index] =
          holds(entry, bytes, at, length)
              ? value(entry)
              : get(bytes, at, length, block.longs[index]);
    }
  }

  /// Returns the value of a key that has this [#hash]. If it has none, copies it, gives it `value`
  /// and returns [LongHashTable#ABSENT].
  public long putIfAbsent(Span bytes, long at, int length, long hash, long value) {
    long found = get(bytes, at, length, hash);
    if (found == ABSENT) {
      insert(bytes, at, length, hash, value);
    }
    return found;
  }

  /// As [#putIfAbsent], for a row that was at `index` in the last [#getAll]. See
  /// [LongHashTable#putIfStillAbsent]. A key of up to seven bytes gets no entry.
  public long putIfStillAbsent(int index, Vector strings, int row, long hash, long value) {
    int length = strings.byteLength(row);
    if (length < Long.BYTES) {
      return slots.putIfStillAbsent(index, hash, value);
    }
    long entry = entries.nextAddress((long) BYTES_AT + Math.max(length, Views.INLINE_BYTES));
    if (entry < 0 || slots.putIfStillAbsent(index, hash, entry) != ABSENT) {
      return putIfAbsent(strings.byteSpan(row), strings.byteOffset(row), length, hash, value);
    }
    if (length > Views.INLINE_BYTES) {
      addEntry(strings.byteSpan(row), strings.byteOffset(row), length, value);
      return ABSENT;
    }
    // A short view is a length and bytes, as in an entry. The next entry overwrites what is spare.
    lastEntry = entries.allocate((long) BYTES_AT + length);
    Span page = entries.page(entry);
    long at = PagedBytes.offset(entry);
    page.setLong(at, value);
    page.setLong(at + LENGTH_AT, strings.data().getLong(16L * row));
    page.setLong(at + LENGTH_AT + 8, strings.data().getLong(16L * row + 8));
    return ABSENT;
  }

  private void insert(Span bytes, long at, int length, long hash, long value) {
    addEntry(bytes, at, length, value);
    while (slots.putIfAbsent(hash, length < Long.BYTES ? value : lastEntry) != ABSENT) {
      hash = rehash(hash);
    }
  }

  private void addEntry(Span bytes, long at, int length, long value) {
    long entry = entries.allocate((long) BYTES_AT + length);
    Span page = entries.page(entry);
    page.setLong(PagedBytes.offset(entry), value);
    page.setInt(PagedBytes.offset(entry) + LENGTH_AT, length);
    page.copyFrom(keyOffset(entry), bytes, at, length);
    lastEntry = entry;
  }

  /// The set bit keeps the result apart from the hashes of short keys.
  private long rehash(long hash) {
    return slots.hash(hash | Long.MIN_VALUE);
  }

  /// Whether an entry has this key, of at least eight bytes.
  private boolean holds(long entry, Span bytes, long at, int length) {
    Span page = entries.page(entry);
    long key = keyOffset(entry);
    if (page.getInt(key - BYTES_AT + LENGTH_AT) != length) {
      return false;
    }
    MemorySegment ours = page.segment();
    MemorySegment theirs = bytes.segment();
    long start = page.offset() + key;
    long shift = bytes.offset() + at - start;
    long last = start + length - Long.BYTES;
    long difference = 0;
    // C2 would unroll a loop of even steps, and setting that up takes longer than a few words do.
    for (long word = start; ; word = Math.min(word + Long.BYTES, last)) {
      difference |= ours.get(Span.I64, word) ^ theirs.get(Span.I64, word + shift);
      if (word == last) {
        return difference == 0;
      }
    }
  }

  private long value(long entry) {
    return entries.page(entry).getLong(PagedBytes.offset(entry));
  }

  /// The entry of the key that was added last.
  public long lastEntry() {
    return lastEntry;
  }

  /// The span that holds an entry's key, at [#keyOffset].
  public Span keySpan(long entry) {
    return entries.page(entry);
  }

  public static long keyOffset(long entry) {
    return PagedBytes.offset(entry) + BYTES_AT;
  }

  public int keyLength(long entry) {
    return entries.page(entry).getInt(PagedBytes.offset(entry) + LENGTH_AT);
  }

  /// The second word of a view of an entry's key, which is too long to lie in the view.
  public static long keyAddress(long entry) {
    return entry + ((long) BYTES_AT << 32);
  }

  /// See [PagedBytes#lendTo]. The views hold [#keyAddress]es, and last until [#clear] or
  /// [#release].
  public void lendTo(Vector strings, Scratch scratch) {
    entries.lendTo(strings, scratch);
  }

  /// Forgets the keys. A small table keeps its memory.
  public void clear() {
    slots.clear();
    entries.clear();
  }

  /// Forgets the keys, and gives all memory back. It can be used again.
  public void release() {
    slots.release();
    entries.release();
  }
}
