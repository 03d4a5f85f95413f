package dev.eddy.memory.hash;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PageOrder;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.vector.Blocks;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/// An off-heap hash table from longs to longs that are not negative. One thread at a time may
/// change it; any may then read it.
///
/// It uses extendible hashing. The high half of a hash picks a *partition* from a directory, and
/// the low half picks a slot there, from which collisions probe linearly. A partition is at most
/// one page. A full one splits in two by the next bit of the hash, so no insertion moves more than
/// a page of entries. The first partition starts small, and is replaced by larger ones up to a
/// page.
///
/// A slot holds a hash and a value. It needs no key, since no two keys have the same [#hash].
public final class LongHashTable {
  /// In place of the value of a key that the table does not have.
  public static final long ABSENT = -1;

  private static final int SLOT_BYTES = 16;
  private static final int FIRST_SLOTS = 64;
  private static final int PAGE_SLOTS = Pages.PAGE_BYTES / SLOT_BYTES;

  /// A small table grows fourfold, and keeps its memory when it is cleared.
  private static final int SMALL_SLOTS = 1024;

  /// In place of the value of a key whose search has met only other keys so far.
  private static final long DISPLACED = -2;

  /// So many slots stay in the processor's own cache.
  private static final int CACHED_SLOTS = 1 << 15;

  private static final int[] NO_DISTANCES = {};

  private static final OwnCompilation TOUCH =
      new OwnCompilation(MethodHandles.lookup(), "touch", int[].class, Search.class);

  private static final OwnCompilation READ_HOMES =
      new OwnCompilation(
          MethodHandles.lookup(), "readHomes", long[].class, long[].class, PageOrder.class);

  private static final OwnCompilation FIND_DISPLACED =
      new OwnCompilation(
          MethodHandles.lookup(), "findDisplaced", int.class, Blocks.class, int[].class);

  private static final OwnCompilation MOVE_ALL =
      new OwnCompilation(
          MethodHandles.lookup(), "moveAll", Span.class, long.class, Partition.class);

  /// The entries whose hashes agree in `depth` bits.
  private static final class Partition {
    final GrowableBuffer buffer;
    final Span slots;
    int depth;

    /// The value of those bits.
    int prefix;

    /// How many more entries it takes before it must grow or split.
    int room;

    Partition(MemoryAccount memory) {
      buffer = new GrowableBuffer(memory);
      slots = buffer.span();
    }
  }

  private final MemoryAccount memory;
  final long seed = Hash.randomSeed();

  /// The depth at which the partitions hold the expected keys; -1 if their number is unknown.
  private final int expectedDepth;

  /// The slots in a partition of full size.
  private final int fullSlots;

  /// Those from [#partitionCount] on hold no memory, and wait to be used again.
  private Partition[] partitions;

  private int partitionCount;
  private Partition[] directory;
  private int directoryMask;

  /// The slots in each partition; 0 while the table holds no memory.
  private int slotCount;

  // What it starts with, if it has been told what to [#expect].
  private int firstSlots;
  private long firstPartitions;

  private final Search own = new Search();

  /// What one thread needs in order to search for a block of keys.
  public static final class Search {
    final PageOrder order = new PageOrder();

    /// How far from its first slot each search of the last block ended.
    private int[] distances = NO_DISTANCES;

    /// Keeps the compiler from dropping reads that only fill the cache.
    @SuppressWarnings("unused")
    long touched;
  }

  /// A table for any number of keys. It takes memory as they come.
  public LongHashTable(MemoryAccount memory) {
    this(memory, -1, PAGE_SLOTS);
  }

  private LongHashTable(MemoryAccount memory, int expectedDepth, int fullSlots) {
    this.memory = memory;
    this.expectedDepth = expectedDepth;
    this.fullSlots = fullSlots;
    partitions = new Partition[] {new Partition(memory), new Partition(memory)};
    directory = new Partition[] {partitions[0]};
  }

  /// A table for any number of keys that is searched by [#getAll]. Its partitions are half the size
  /// of a large page, since splitting one is more work than copying it.
  public static LongHashTable withLargePages(MemoryAccount memory) {
    int slots = Pages.largePageBytes(memory) / 2 / SLOT_BYTES;
    return new LongHashTable(memory, -1, Math.max(slots, PAGE_SLOTS));
  }

  /// A table whose slots are two thirds full once it has `keys` keys. It takes memory as they come,
  /// and can take more keys.
  public static LongHashTable expecting(MemoryAccount memory, long keys) {
    long slots = expectedBytes(keys) / SLOT_BYTES;
    int depth = Long.SIZE - Long.numberOfLeadingZeros((slots - 1) / PAGE_SLOTS);
    return new LongHashTable(memory, depth, (int) Math.ceilDiv(slots, 1L << depth));
  }

  /// About the memory that a table [#expecting] `keys` keys holds in the end.
  public static long expectedBytes(long keys) {
    return SLOT_BYTES * Math.max(FIRST_SLOTS, Math.min(keys, Long.MAX_VALUE / 64) * 3 / 2);
  }

  /// The size of a full partition, and so of the pages that suit this table's user.
  int pageBytes() {
    return Math.max(SLOT_BYTES * fullSlots, Pages.PAGE_BYTES);
  }

  /// The hash by which this table knows a key.
  public long hash(long key) {
    return Hash.ofLong(key, seed);
  }

  private Partition partitionOf(long hash) {
    return directory[(int) (hash >>> 32) & directoryMask];
  }

  /// The position of the first slot that a search looks at.
  private long home(long hash) {
    return SLOT_BYTES * (((hash & 0xFFFF_FFFFL) * slotCount) >>> 32);
  }

  private long next(long slot) {
    return slot + SLOT_BYTES == (long) SLOT_BYTES * slotCount ? 0 : slot + SLOT_BYTES;
  }

  /// The slot that lies less than a partition's bytes after another, wrapping around.
  private long after(long slot, int bytes) {
    long pastEnd = slot + bytes - (long) SLOT_BYTES * slotCount;
    return pastEnd + ((long) SLOT_BYTES * slotCount & pastEnd >> 63);
  }

  /// Reads the first slot that a search for `hash` looks at, and returns its value. Doing so for
  /// many keys before searching for any lets their cache misses overlap.
  public long prefetch(long hash) {
    return slotCount == 0 ? ABSENT : partitionOf(hash).slots.getLong(home(hash) + 8);
  }

  /// Folds the next word of each of `count` keys into its hash. Starting from 0, a key of one word
  /// gets its [#hash]. Longer keys may collide.
  public void hashInto(long[] hashes, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(hashes[i] + words[i]);
    }
  }

  /// Does a [#get] for each of the first `count` hashes in the block's `longs`, and puts the
  /// results in its `moreLongs`. Their cache misses overlap. It overwrites the block's `ints`. Only
  /// the thread that changes the table may call it.
  public void getAll(int count, Blocks block) {
    getAll(count, block, own);
  }

  Search ownSearch() {
    return own;
  }

  /// As [#getAll(int, Blocks)], for any thread that may read the table.
  public void getAll(int count, Blocks block, Search search) {
    if (search.distances.length == 0) {
      search.distances = new int[Blocks.LENGTH];
    }
    Arrays.fill(search.distances, 0, count, 0);
    PageOrder order = search.order;
    if (slotCount == 0) {
      Arrays.fill(block.moreLongs, 0, count, ABSENT);
      return;
    }
    if (partitionCount == 1) {
      order.setOnePage(0, count);
    } else {
      for (int i = 0; i < count; i++) {
        block.ints[i] = (int) (block.longs[i] >>> 32) & directoryMask;
      }
      order.sort(block.ints, 0, count);
    }
    try {
      if (slotCount > CACHED_SLOTS || partitionCount > 1) {
        findHomes(block.longs, count, block.ints);
        TOUCH.method().invokeExact(this, order.arrange(block.ints), search);
      }
      READ_HOMES.method().invokeExact(this, block.longs, block.moreLongs, order);
      FIND_DISPLACED.method().invokeExact(this, count, block, search.distances);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
  }

  private void findHomes(long[] hashes, int count, int[] homes) {
    for (int i = 0; i < count; i++) {
      homes[i] = (int) home(hashes[i]);
    }
  }

  /// Brings slots, which are in page order, into the cache. The shorter this loop is, the more
  /// misses overlap.
  @SuppressWarnings("unused") // It is called through TOUCH.
  private void touch(int[] homes, Search search) {
    PageOrder order = search.order;
    long sum = 0;
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span slots = directory[order.page(run)].slots;
      for (int end = order.end(run); i < end; i++) {
        sum += slots.getLong(homes[i]);
      }
    }
    search.touched = sum;
  }

  /// Looks at each key's first slot.
  @SuppressWarnings("unused") // It is called through READ_HOMES.
  private void readHomes(long[] hashes, long[] values, PageOrder order) {
    int[] rows = order.rows();
    for (int run = 0, i = 0; run < order.runs(); run++) {
      Span slots = directory[order.page(run)].slots;
      for (int end = order.end(run); i < end; i++) {
        int row = rows[i];
        values[row] = read(slots, home(hashes[row]), hashes[row]);
      }
    }
  }

  /// The value in a slot, or [#DISPLACED] if it is another key's. No branch must wait for it.
  private static long read(Span slots, long slot, long hash) {
    long difference = slots.getLong(slot) ^ hash;
    long value = slots.getLong(slot + 8);
    long displaced = ((difference | -difference) & ~value) >> 63;
    return value ^ ((value ^ DISPLACED) & displaced);
  }

  /// Goes on in rounds, each of which takes every unfinished search one slot further.
  @SuppressWarnings("unused") // It is called through FIND_DISPLACED.
  private void findDisplaced(int count, Blocks block, int[] distances) {
    long[] values = block.moreLongs;
    int[] rows = block.ints;
    int listed = 0;
    for (int i = 0; i < count; i++) {
      rows[listed] = i;
      listed += (int) ((values[i] - ABSENT) >>> 63);
    }
    for (int distance = SLOT_BYTES; listed > 0; distance += SLOT_BYTES) {
      int kept = 0;
      for (int i = 0; i < listed; i++) {
        int row = rows[i];
        long hash = block.longs[row];
        values[row] = read(partitionOf(hash).slots, after(home(hash), distance), hash);
        distances[row] = distance;
        rows[kept] = row;
        kept += (int) ((values[row] - ABSENT) >>> 63);
      }
      listed = kept;
    }
  }

  /// The value of the key with this [#hash], or [#ABSENT].
  public long get(long hash) {
    if (slotCount == 0) {
      return ABSENT;
    }
    Span slots = partitionOf(hash).slots;
    for (long slot = home(hash); ; slot = next(slot)) {
      long value = slots.getLong(slot + 8);
      if (slots.getLong(slot) == hash || value == ABSENT) {
        return value;
      }
    }
  }

  /// Returns the value of the key with this [#hash]. If it has none, gives it `value` and returns
  /// [#ABSENT].
  public long putIfAbsent(long hash, long value) {
    return putIfAbsent(hash, value, 0);
  }

  /// As [#putIfAbsent], for the key at `index` in the last [#getAll]. It goes on from where that
  /// search ended, and so seldom mispredicts a branch.
  public long putIfStillAbsent(int index, long hash, long value) {
    return putIfAbsent(hash, value, own.distances[index]);
  }

  /// @param distance the bytes of slots, from the key's first, that are known to hold other keys
  private long putIfAbsent(long hash, long value, int distance) {
    Partition partition = partitionOf(hash);
    if (partition.room <= 0) {
      long found = get(hash);
      if (found == ABSENT) {
        insert(hash, value);
      }
      return found;
    }
    Span slots = partition.slots;
    for (long slot = after(home(hash), distance); ; slot = next(slot)) {
      long found = slots.getLong(slot + 8);
      if (found == ABSENT) {
        slots.setLong(slot, hash);
        slots.setLong(slot + 8, value);
        partition.room--;
        return ABSENT;
      }
      if (slots.getLong(slot) == hash) {
        return found;
      }
    }
  }

  /// Adds a key that the table does not have.
  private void insert(long hash, long value) {
    Partition partition = partitionOf(hash);
    while (partition.room <= 0) {
      // Entries are about to move.
      Arrays.fill(own.distances, 0);
      if (slotCount < fullSlots) {
        growFirst();
      } else {
        split(partition);
      }
      partition = partitionOf(hash);
    }
    place(partition, hash, value);
  }

  private void place(Partition partition, long hash, long value) {
    Span slots = partition.slots;
    long slot = home(hash);
    while (slots.getLong(slot + 8) != ABSENT) {
      slot = next(slot);
    }
    slots.setLong(slot, hash);
    slots.setLong(slot + 8, value);
    partition.room--;
  }

  /// Moves the only partition to a larger one.
  private void growFirst() {
    Partition old = partitions[0];
    Partition grown = partitions[1];
    long oldBytes = (long) SLOT_BYTES * slotCount;
    int slots =
        expectedDepth >= 0
            ? fullSlots
            : Math.clamp(
                (slotCount < SMALL_SLOTS ? 4L : 2L) * slotCount,
                Math.max(FIRST_SLOTS, firstSlots),
                fullSlots);
    grown.buffer.reserve((long) SLOT_BYTES * slots);
    slotCount = slots;
    empty(grown, 0, 0);
    try {
      MOVE_ALL.method().invokeExact(this, old.slots, oldBytes, grown);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    old.buffer.release();
    partitions[0] = grown;
    partitions[1] = old;
    partitionCount = 1;
    directory[0] = grown;
    // Splitting costs least while there is nothing to move.
    while (partitionCount < firstPartitions) {
      for (int i = 0, count = partitionCount; i < count; i++) {
        split(partitions[i]);
      }
    }
  }

  @SuppressWarnings("unused") // It is called through MOVE_ALL.
  private void moveAll(Span slots, long bytes, Partition target) {
    for (long slot = 0; slot < bytes; slot += SLOT_BYTES) {
      long value = slots.getLong(slot + 8);
      if (value != ABSENT) {
        place(target, slots.getLong(slot), value);
      }
    }
  }

  private void empty(Partition partition, int depth, int prefix) {
    partition.slots.fill(0, (long) SLOT_BYTES * slotCount, ABSENT);
    assign(partition, depth, prefix);
  }

  private void assign(Partition partition, int depth, int prefix) {
    partition.depth = depth;
    partition.prefix = prefix;
    // Partitions fill at the same rate. Limits that differ, from 3/8 to 5/8 full, keep them from
    // all splitting in the same batch of keys.
    partition.room = slotCount / 8 * 3 + (int) (((long) slotCount / 4 * prefix) >>> depth);
    if (depth == expectedDepth) {
      partition.room = slotCount / 4 * 3;
    } else if (depth == 0 && (slotCount == fullSlots || slotCount == firstSlots)) {
      // One partition is quicker to search than two.
      partition.room = slotCount / 8 * 5;
    }
  }

  /// Moves the entries whose next bit is set to a new partition.
  private void split(Partition low) {
    int bit = 1 << low.depth;
    Partition high = addPartition();
    empty(high, low.depth + 1, low.prefix | bit);
    assign(low, low.depth + 1, low.prefix);
    if (bit > directoryMask) {
      doubleDirectory();
    }
    for (int entry = high.prefix; entry <= directoryMask; entry += 2 * bit) {
      directory[entry] = high;
    }
    // The walk starts from an empty slot, so it meets each cluster from its start. An entry that
    // stays then moves only backwards, to a slot that the walk has passed.
    int start = 0;
    while (low.slots.getLong((long) SLOT_BYTES * start + 8) != ABSENT) {
      start++;
    }
    redistribute(low, high, start, slotCount);
    redistribute(low, high, 0, start);
  }

  /// Places again the entries in a range of `low`'s slots. Bit masks of 64 slots stand in for
  /// branches, which would be mispredicted half the time.
  private void redistribute(Partition low, Partition high, int from, int to) {
    Span slots = low.slots;
    int bit = 32 + low.depth - 1;
    for (int first = from; first < to; first += 64) {
      long used = 0;
      long leaving = 0;
      for (int i = 0, count = Math.min(64, to - first); i < count; i++) {
        long slot = (long) SLOT_BYTES * (first + i);
        used |= ~slots.getLong(slot + 8) >>> 63 << i;
        leaving |= (slots.getLong(slot) >>> bit & 1) << i;
      }
      move(slots, first, used & leaving, high);
      move(slots, first, used & ~leaving, low);
    }
  }

  /// Empties the slots that `mask` lists from number `first`, and places their entries in `target`.
  private void move(Span slots, int first, long mask, Partition target) {
    for (; mask != 0; mask &= mask - 1) {
      long slot = (long) SLOT_BYTES * (first + Long.numberOfTrailingZeros(mask));
      long hash = slots.getLong(slot);
      long value = slots.getLong(slot + 8);
      slots.setLong(slot + 8, ABSENT);
      place(target, hash, value);
    }
  }

  private Partition addPartition() {
    if (partitionCount == partitions.length) {
      partitions = Arrays.copyOf(partitions, 2 * partitionCount);
      for (int i = partitionCount; i < partitions.length; i++) {
        partitions[i] = new Partition(memory);
      }
    }
    partitions[partitionCount].buffer.reserve((long) SLOT_BYTES * slotCount);
    return partitions[partitionCount++];
  }

  private void doubleDirectory() {
    int size = directoryMask + 1;
    if (directory.length == size) {
      directory = Arrays.copyOf(directory, 2 * size);
    }
    System.arraycopy(directory, 0, directory, size, size);
    directoryMask = 2 * size - 1;
  }

  /// Has a table that holds no memory start with room for about so many keys, until it is released.
  public void expect(int keys) {
    firstSlots = (int) Math.min(2L * keys, fullSlots);
    firstPartitions = Math.ceilDiv(2L * keys, fullSlots);
  }

  /// Forgets the keys. A small table keeps its memory.
  public void clear() {
    if (partitionCount == 1 && slotCount < SMALL_SLOTS) {
      empty(partitions[0], 0, 0);
    } else {
      release();
    }
  }

  /// Forgets the keys, and gives all memory back. It can be used again, and makes no garbage until
  /// it is larger than before.
  public void release() {
    while (partitionCount > 0) {
      partitions[--partitionCount].buffer.release();
    }
    partitions[0].room = 0;
    directory[0] = partitions[0];
    directoryMask = 0;
    slotCount = 0;
    firstSlots = 0;
    firstPartitions = 0;
  }
}
