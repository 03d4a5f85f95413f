package dev.eddy.exec.sort;

import static dev.eddy.exec.sort.Block.ROW_BITS;
import static dev.eddy.memory.Span.I64;
import static java.lang.invoke.MethodHandles.lookup;

import dev.eddy.memory.Span;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Sorts a range of a [BlockSort]'s entries by their key bits, and keeps equal keys in order. One
/// thread at a time.
///
/// It sorts on as few of the top digits as leave few ties, least significant first. An insertion
/// sort then mends the small groups that tie, and it starts again on each large one.
final class RadixSort {
  private static final int MAX_DIGIT_BITS = 11;
  private static final int MAX_DIGITS = 4;

  /// The furthest that an insertion moves an entry.
  private static final int MAX_INSERTION = 24;

  /// Another digit costs more than mending so many ties for each entry.
  private static final double FEW_TIES = 0.4;

  /// If the top digit leaves groups so large, each is sorted by itself. They are often of one key.
  private static final double MANY_TIES = 128;

  private static final Loop SKIP_ASCENDING = new Loop(lookup(), "skipAscending");
  private static final Loop COUNT = new Loop(lookup(), "count");
  private static final Loop PLACE = new Loop(lookup(), "place");
  private static final Loop MOVE = new Loop(lookup(), "move");
  private static final Loop INSERT = new Loop(lookup(), "insert");

  private final Span entries;
  private final Span spare;

  /// For each digit, a count or a position for each of its values. None passes a block's rows.
  private char[] counts = {};

  /// Where the next few entries go.
  private char[] places = {};

  // The loops' input. The digit is `entry >>> shift & mask`, and its counts start at `base`.
  private Span source;
  private Span target;
  private int shift;
  private int mask;
  private int base;
  private long targetAt;

  /// @param spare as long as `entries`; a sort overwrites only its own range of it
  RadixSort(Span entries, Span spare) {
    this.entries = entries;
    this.spare = spare;
    source = entries;
    target = spare;
  }

  private static int digitBits(int count) {
    return Math.min(MAX_DIGIT_BITS, 32 - Integer.numberOfLeadingZeros(count));
  }

  /// Makes ready for ranges of up to `count` entries.
  void reserve(int count) {
    if (count > MAX_INSERTION && counts.length < MAX_DIGITS << digitBits(count)) {
      counts = new char[MAX_DIGITS << digitBits(count)];
      places = new char[1 << (digitBits(count) - 1)];
    }
  }

  /// Sorts entries that differ only in their low `bits` key bits, and returns whether any moved.
  boolean sort(int from, int to, int bits) {
    int ascending = SKIP_ASCENDING.run(this, from, to);
    if (ascending == to) {
      return false;
    }
    if (to - from <= MAX_INSERTION) {
      INSERT.run(this, from, to);
    } else if (ascending > from + 1 || !reverseIfDescending(from, to)) {
      int unsorted = sortTopDigits(from, to, bits);
      if (unsorted > 0) {
        mendTies(from, to, unsorted);
      }
    }
    return true;
  }

  private long entry(int position) {
    return entries.getLong(8L * position);
  }

  /// Returns the position of the first entry that is below the one before it, or `to`.
  int skipAscending(int from, int to) {
    MemorySegment in = entries.segment();
    long inAt = entries.offset() + 8L * from;
    long last = 0;
    for (int i = 0, count = to - from; i < count; i++) {
      long entry = in.get(I64, inAt + 8L * i);
      if (entry < last) {
        return from + i;
      }
      last = entry;
    }
    return to;
  }

  /// Entries of equal keys ascend, so those that descend have none.
  private boolean reverseIfDescending(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (entry(i) > entry(i - 1)) {
        return false;
      }
    }
    for (int low = from, high = to - 1; low < high; low++, high--) {
      long first = entry(low);
      entries.setLong(8L * low, entry(high));
      entries.setLong(8L * high, first);
    }
    return true;
  }

  /// Returns how many low key bits it has left unsorted.
  private int sortTopDigits(int from, int to, int bits) {
    int count = to - from;
    int widest = digitBits(count);
    boolean takesAll = bits <= 2 * widest;
    int width = takesAll ? Math.ceilDiv(bits, Math.ceilDiv(bits, widest)) : widest;
    int digits = 0;
    // The other entries that one is expected to tie with, if the digits are independent.
    double ties = count;
    do {
      selectDigit(digits++, width, bits);
      Arrays.fill(counts, base, base + mask + 1, (char) 0);
      COUNT.run(this, from, to);
      ties *= toPositions() / ((double) count * count);
    } while (digits * width < bits
        && (takesAll || (digits < MAX_DIGITS && ties > FEW_TIES && ties < MANY_TIES)));
    source = entries;
    target = spare;
    for (int digit = digits - 1; digit >= 0; digit--) {
      selectDigit(digit, width, bits);
      scatter(from, to);
      Span written = target;
      target = source;
      source = written;
    }
    if (source != entries) {
      entries.copyFrom(8L * from, spare, 8L * from, 8L * count);
    }
    return Math.max(0, bits - digits * width);
  }

  /// Digit 0 is the top one. The last may overlap the one above it.
  private void selectDigit(int digit, int width, int bits) {
    shift = ROW_BITS + Math.max(0, bits - (digit + 1) * width);
    mask = (1 << width) - 1;
    base = digit << width;
  }

  void count(int from, int to) {
    MemorySegment in = entries.segment();
    long inAt = entries.offset() + 8L * from;
    char[] counted = counts;
    int first = base;
    int low = shift;
    int kept = mask;
    for (int i = 0, count = to - from; i < count; i++) {
      counted[first + ((int) (in.get(I64, inAt + 8L * i) >>> low) & kept)]++;
    }
  }

  /// Turns the digit's counts into where each value starts, and returns the sum of their squares.
  private int toPositions() {
    char[] counted = counts;
    int position = 0;
    int squares = 0;
    for (int i = base, end = base + mask + 1; i < end; i++) {
      int count = counted[i];
      counted[i] = (char) position;
      position += count;
      squares += count * count;
    }
    return squares;
  }

  /// It finds the places of a few entries before it moves them. In one loop, the processor would
  /// hold each count's load until it knew where the entry before was going.
  private void scatter(int from, int to) {
    targetAt = 8L * from;
    for (int at = from; at < to; at += places.length) {
      int end = Math.min(to, at + places.length);
      PLACE.run(this, at, end);
      MOVE.run(this, at, end);
    }
  }

  void place(int from, int to) {
    MemorySegment in = source.segment();
    long inAt = source.offset() + 8L * from;
    char[] positions = counts;
    char[] found = places;
    int first = base;
    int low = shift;
    int kept = mask;
    for (int i = 0, count = to - from; i < count; i++) {
      found[i] = positions[first + ((int) (in.get(I64, inAt + 8L * i) >>> low) & kept)]++;
    }
  }

  void move(int from, int to) {
    MemorySegment in = source.segment();
    MemorySegment out = target.segment();
    long inAt = source.offset() + 8L * from;
    long outAt = target.offset() + targetAt;
    char[] found = places;
    for (int i = 0, count = to - from; i < count; i++) {
      out.set(I64, outAt + 8L * found[i], in.get(I64, inAt + 8L * i));
    }
  }

  /// Finishes entries that are in order but for their low `bits` key bits.
  private void mendTies(int from, int to, int bits) {
    for (int at = from; (at = INSERT.run(this, at, to)) < to; ) {
      long group = entry(at) >>> (ROW_BITS + bits);
      int start = firstAtLeast(group, bits, from, at);
      at = firstAtLeast(group + 1, bits, at, to);
      sort(start, at, bits);
    }
  }

  private int firstAtLeast(long group, int bits, int from, int to) {
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (entry(middle) >>> (ROW_BITS + bits) < group) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /// An insertion sort that gives up at an entry that is far from its place. Returns the position
  /// where it did, or `to`.
  int insert(int from, int to) {
    MemorySegment all = entries.segment();
    long allAt = entries.offset() + 8L * from;
    long greatest = 0;
    for (int i = 0, count = to - from; i < count; i++) {
      long entry = all.get(I64, allAt + 8L * i);
      if (entry >= greatest) {
        greatest = entry;
        continue;
      }
      if (i > MAX_INSERTION && entry < all.get(I64, allAt + 8L * (i - MAX_INSERTION))) {
        return from + i;
      }
      long hole = allAt + 8L * i;
      long above = greatest;
      do {
        all.set(I64, hole, above);
        hole -= 8;
      } while (hole > allAt && (above = all.get(I64, hole - 8)) > entry);
      all.set(I64, hole, entry);
    }
    return to;
  }
}
