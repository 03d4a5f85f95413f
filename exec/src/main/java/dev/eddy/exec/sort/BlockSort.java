package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.ROW_BITS;
import static dev.eddy.exec.sort.Block.ROW_MASK;
import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A stable sort of one block's rows that runs a little at a time. One thread at a time.
///
/// It sorts *entries*: longs with a row in their low bits, and above it the leading bits of that
/// row's keys. Only the bits that vary are kept, so several keys often fit. Each range of entries
/// that tie then gets the next bits of its keys, and is sorted in the same way.
final class BlockSort {
  private static final int KEY_BITS = 63 - ROW_BITS;

  /// Later keys are packed until there are so many more bits than would just number the entries.
  private static final int SURPLUS_BITS = 4;

  // In the units of [Work].
  private static final int MAX_PACKING_COST = 4 * Block.MAX_ROWS;
  private static final int RANGE_COST = 32;
  private static final int ENTRY_COST = 4;

  /// So few rows are sooner compared than have their keys packed.
  private static final int MAX_COMPARED_ROWS = 5;

  private static final int NONE = -1;

  private static final Loop NUMBER = new Loop(lookup(), "number");
  private static final Loop PACK = new Loop(lookup(), "pack");
  private static final Loop PACK_IN_PLACE = new Loop(lookup(), "packInPlace");
  private static final Loop QUEUE_TIES = new Loop(lookup(), "queueTies");

  private final SortContext context;
  private final GrowableBuffer entries;
  private final GrowableBuffer words;

  /// Room for the radix sort. A range that waits for its turn keeps a note in its own part: its end
  /// and the next such range, and then its level.
  private final GrowableBuffer spare;

  private final KeyWords keys;
  private final RadixSort radix;
  private final PlaneGather gather = new PlaneGather();

  private boolean started;
  private int capacity;

  /// Where the first waiting range starts.
  private int waiting = NONE;

  private boolean moved;
  private int planesMoved;

  // Of the range that is being sorted: the key bits in its entries, how many of those the last
  // word gave, whether that word has more, and the level after it.
  private int packedBits;
  private int newBits;
  private boolean truncated;
  private long nextLevel;

  BlockSort(SortContext context) {
    this.context = context;
    entries = new GrowableBuffer(context.memory);
    words = new GrowableBuffer(context.memory);
    spare = new GrowableBuffer(context.memory);
    keys = new KeyWords(context, entries.span(), words.span());
    radix = new RadixSort(entries.span(), spare.span());
  }

  /// The memory for each row of a block.
  static int bytesPerRow() {
    return 3 * 8;
  }

  /// Takes the memory for a block of up to `rows` rows.
  void reserve(int rows) {
    if (rows > capacity) {
      release();
      long bytes = 8L * Math.max(rows, 2);
      entries.reserve(bytes);
      words.reserve(bytes);
      spare.reserve(bytes);
      radix.reserve(rows);
      capacity = rows;
    }
  }

  /// Makes ready for another block.
  void reset() {
    started = false;
    waiting = NONE;
    moved = false;
    planesMoved = 0;
  }

  /// Does a bounded part of finding the block's [#order], and returns whether that is done.
  boolean findOrder(Block block) {
    if (!started && block.size() > 1 && keys.endLevel() != KeyWords.FIRST_LEVEL) {
      reserve(block.size());
      NUMBER.run(this, 0, block.size());
      queue(0, block.size(), KeyWords.FIRST_LEVEL);
    }
    started = true;
    for (long work = 0; waiting != NONE && work < Work.PER_STEP; ) {
      int from = waiting;
      long note = spare.span().getLong(8L * from);
      waiting = (int) (note >> 32);
      work += sortRange(block, from, (int) note, spare.span().getLong(8L * from + 8));
    }
    return waiting == NONE;
  }

  /// The entries, once sorted; null if the rows are in order as they lie.
  @Nullable Span order() {
    return moved ? entries.span() : null;
  }

  /// Does a bounded part of putting the block's rows in order, and returns whether that is done.
  ///
  /// @param shrinks whether the block should also give up the room that it does not use
  boolean sortInPlace(Block block, boolean shrinks) {
    if (!started || waiting != NONE) {
      findOrder(block);
      return false;
    }
    if (!moved && !shrinks) {
      return true;
    }
    int rows = block.size();
    Span sorted = spare.reserve(8L * Math.max(rows, 2));
    for (int work = 0; planesMoved < block.planeCount() && work < Work.PER_STEP; planesMoved++) {
      int plane = planesMoved;
      if (block.uses(plane)) {
        gather.copy(block, plane, order(), 0, rows, sorted, 0, block.width(plane));
        if (shrinks) {
          block.shrink(plane);
        }
        block.plane(plane).copyFrom(0, sorted, 0, (long) rows * block.width(plane));
        work += rows;
      }
    }
    return planesMoved == block.planeCount();
  }

  void number(int from, int to) {
    MemorySegment out = entries.span().segment();
    long outAt = entries.span().offset() + 8L * from;
    for (int i = 0, count = to - from; i < count; i++) {
      out.set(I64, outAt + 8L * i, from + i);
    }
  }

  private void queue(int from, int to, long level) {
    spare.span().setLong(8L * from, (long) waiting << 32 | to);
    spare.span().setLong(8L * from + 8, level);
    waiting = from;
  }

  /// Sorts entries whose keys are equal before `level`, and returns the work done.
  private long sortRange(Block block, int from, int to, long level) {
    if (to - from <= MAX_COMPARED_ROWS) {
      return insertionSort(block, from, to, KeyWords.keyOf(level));
    }
    int enoughBits = 32 - Integer.numberOfLeadingZeros(to - from) + SURPLUS_BITS;
    long work = 0;
    packedBits = 0;
    nextLevel = level;
    do {
      nextLevel = keys.load(block, nextLevel, from, to, !moved);
      work += RANGE_COST + keys.cost();
      newBits = Math.min(keys.usefulBits(), KEY_BITS - packedBits);
      truncated = newBits < keys.usefulBits();
      if (newBits > 0) {
        (moved || packedBits > 0 ? PACK : PACK_IN_PLACE).run(this, from, to);
        packedBits += newBits;
      }
    } while (packedBits < enoughBits && nextLevel != keys.endLevel() && work < MAX_PACKING_COST);
    boolean hasLaterWords = nextLevel != keys.endLevel();
    if (packedBits == 0) {
      if (hasLaterWords) {
        queue(from, to, nextLevel);
      }
      return work;
    }
    moved |= radix.sort(from, to, packedBits);
    if (truncated || hasLaterWords) {
      QUEUE_TIES.run(this, from, to);
    }
    return work + (long) ENTRY_COST * (to - from);
  }

  private long insertionSort(Block block, int from, int to, int firstKey) {
    Span all = entries.span();
    long work = 0;
    for (int next = from + 1; next < to; next++) {
      int row = all.getInt(8L * next) & ROW_MASK;
      int hole = next;
      for (; hole > from; hole--) {
        int above = all.getInt(8L * hole - 8) & ROW_MASK;
        if (context.compareFrom(firstKey, block, above, block, row) <= 0) {
          break;
        }
        all.setLong(8L * hole, above);
        moved = true;
      }
      all.setLong(8L * hole, row);
      work += (next - hole + 1) * context.comparisonCost(block, row);
    }
    return work;
  }

  /// Appends the top [#newBits] of each word's distance from the least to its entry's key bits.
  void pack(int from, int to) {
    MemorySegment all = entries.span().segment();
    MemorySegment in = words.span().segment();
    long allAt = entries.span().offset() + 8L * from;
    long inAt = words.span().offset();
    long min = keys.min();
    int dropped = keys.rangeBits() - newBits;
    int added = newBits;
    long earlier = packedBits == 0 ? 0 : ~(long) ROW_MASK;
    for (int i = 0, count = to - from; i < count; i++) {
      long entry = all.get(I64, allAt + 8L * i);
      long row = entry & ROW_MASK;
      long bits = (in.get(I64, inAt + 8 * row) - min) >>> dropped;
      all.set(I64, allAt + 8L * i, (entry & earlier) << added | bits << ROW_BITS | row);
    }
  }

  /// As [#pack], for the first bits of entries that are still at the positions of their rows.
  void packInPlace(int from, int to) {
    MemorySegment all = entries.span().segment();
    MemorySegment in = words.span().segment();
    long allAt = entries.span().offset() + 8L * from;
    long inAt = words.span().offset() + 8L * from;
    long min = keys.min();
    int dropped = keys.rangeBits() - newBits;
    for (int i = 0, count = to - from; i < count; i++) {
      long bits = (in.get(I64, inAt + 8L * i) - min) >>> dropped;
      all.set(I64, allAt + 8L * i, bits << ROW_BITS | (from + i));
    }
  }

  /// Queues each range of sorted entries that tie, if more of their keys could tell them apart.
  void queueTies(int from, int to) {
    MemorySegment all = entries.span().segment();
    MemorySegment in = words.span().segment();
    long allAt = entries.span().offset() + 8L * from;
    long inAt = words.span().offset();
    boolean checksWords = truncated;
    boolean hasLaterWords = nextLevel != keys.endLevel();
    int start = 0;
    long last = all.get(I64, allAt);
    long differences = 0;
    for (int i = 1, count = to - from; i < count; i++) {
      long entry = all.get(I64, allAt + 8L * i);
      if ((entry ^ last) > ROW_MASK) {
        if (differences != 0 || (hasLaterWords && i - start > 1)) {
          queue(from + start, from + i, differences != 0 ? keys.level() : nextLevel);
        }
        start = i;
        differences = 0;
      } else if (checksWords) {
        differences |=
            in.get(I64, inAt + 8 * (entry & ROW_MASK)) ^ in.get(I64, inAt + 8 * (last & ROW_MASK));
      }
      last = entry;
    }
    if (differences != 0 || (hasLaterWords && to - from - start > 1)) {
      queue(from + start, to, differences != 0 ? keys.level() : nextLevel);
    }
  }

  /// Gives the memory back. It can be used again.
  void release() {
    reset();
    capacity = 0;
    entries.release();
    words.release();
    spare.release();
  }
}
