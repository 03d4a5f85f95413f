package dev.eddy.table.tail;

import dev.eddy.memory.Prefetcher;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.lang.invoke.VarHandle;

/// Finds the rows of a chunk that have some value in one column, newest first. The column holds
/// integers or bytes. One thread adds rows while others search, and they must pass over the rows
/// that have not been published to them.
public final class TailIndex {
  public static final int NO_ROW = -1;

  /// At most, for each row of the chunk's capacity.
  static final int BYTES_PER_ROW = 16;

  private static final long TAG = -1L << 32;

  private final long seed = Hash.randomSeed();
  private final Vector values;
  private final boolean hasBytes;

  /// Open addressing, with a slot for each value: the low half of its hash, over its newest row
  /// plus 1.
  private final Span slots;

  private final long slotCount;

  /// For each row, the one before it that has its value.
  private final Span earlier;

  private final long[] hashes = new long[64];
  private final int mostValues;
  private int valueCount;

  /// @param mostValues how many distinct values it has room for
  TailIndex(TailColumn column, int capacity, int mostValues, TailColumn.Sizing sizing) {
    this.mostValues = mostValues;
    values = column.values();
    hasBytes = column.type().shape() == Shape.VIEWS;
    slotCount = mostValues + mostValues / 2 + 1L;
    slots = sizing.allocate(8 * slotCount);
    slots.fill(0, slots.length(), 0);
    earlier = sizing.allocate(4L * capacity);
  }

  public static boolean supports(Type type) {
    return type.isIntegerBacked() || type.shape() == Shape.VIEWS;
  }

  /// The distinct values. It is for the thread that adds rows, or for any once no more can come.
  int valueCount() {
    return valueCount;
  }

  boolean hasRoomFor(long rows) {
    return rows <= mostValues - valueCount;
  }

  public long hash(long value) {
    return Hash.ofLong(value, seed);
  }

  public long hash(Span bytes, long at, int length) {
    return Hash.ofBytes(bytes, at, length, seed);
  }

  private long hashOf(int row) {
    if (!hasBytes) {
      return hash(values.longAt(row));
    }
    int length = values.byteLength(row);
    return length < Long.BYTES
        ? Hash.ofShort(values.data().getLong(16L * row + 4), length, seed)
        : hash(values.byteSpan(row), values.byteOffset(row), length);
  }

  private long home(long hash) {
    return 8 * (((hash >>> 32) * slotCount) >>> 32);
  }

  private long next(long slot) {
    return slot + 8 == slots.length() ? 0 : slot + 8;
  }

  public void prefetch(long hash, Prefetcher lines) {
    lines.add(slots, home(hash));
  }

  /// Follows [#prefetch], for the value that a search will compare. Returns false if no row that
  /// has been published has this hash.
  public boolean prefetchValue(long hash, Prefetcher lines) {
    for (long slot = home(hash), entry; (entry = slots.getLong(slot)) != 0; slot = next(slot)) {
      if ((entry & TAG) == hash << 32) {
        lines.add(values.data(), (long) values.type().width() * ((int) entry - 1));
        return true;
      }
    }
    return false;
  }

  /// Adds a row that comes after all those so far, and returns the one before it with its value, or
  /// [#NO_ROW].
  int add(int row) {
    return add(row, hashOf(row));
  }

  /// Adds the rows from `first` that were copied from `packed`, but for its nulls. Hashing them
  /// beforehand lets the searches overlap.
  void addAll(int first, Vector packed) {
    int count = packed.length();
    for (int done = 0; done < count; done += hashes.length) {
      int size = Math.min(hashes.length, count - done);
      for (int i = 0; i < size; i++) {
        hashes[i] = hashOf(first + done + i);
      }
      for (int i = 0; i < size; i++) {
        if (!packed.isNull(done + i)) {
          add(first + done + i, hashes[i]);
        }
      }
    }
  }

  private int add(int row, long hash) {
    long slot = home(hash);
    long entry = slots.getLong(slot);
    while (entry != 0 && !((entry & TAG) == hash << 32 && areEqual(row, (int) entry - 1))) {
      slot = next(slot);
      entry = slots.getLong(slot);
    }
    valueCount += entry == 0 ? 1 : 0;
    earlier.setInt(4L * row, (int) entry - 1);
    VarHandle.releaseFence();
    slots.setLong(slot, hash << 32 | (row + 1));
    return (int) entry - 1;
  }

  private boolean areEqual(int row, int other) {
    if (!hasBytes) {
      return values.longAt(row) == values.longAt(other);
    }
    // The views of a packed vector are padded with zeros.
    Span views = values.data();
    long head = views.getLong(16L * row);
    if (head != views.getLong(16L * other)) {
      return false;
    }
    return (int) head <= Views.INLINE_BYTES
        ? views.getLong(16L * row + 8) == views.getLong(16L * other + 8)
        : holds(other, values.byteSpan(row), values.byteOffset(row), (int) head);
  }

  private boolean holds(int row, Span bytes, long at, int length) {
    return values.byteLength(row) == length
        && Span.compare(values.byteSpan(row), values.byteOffset(row), length, bytes, at, length)
            == 0;
  }

  /// The newest row of an integer that has this [#hash(long)], or [#NO_ROW].
  public int newest(long value, long hash) {
    for (long slot = home(hash); ; slot = next(slot)) {
      long entry = load(slot);
      if (entry == 0 || ((entry & TAG) == hash << 32 && values.longAt((int) entry - 1) == value)) {
        return (int) entry - 1;
      }
    }
  }

  /// As for an integer, for bytes.
  public int newest(Span bytes, long at, int length, long hash) {
    for (long slot = home(hash); ; slot = next(slot)) {
      long entry = load(slot);
      if (entry == 0
          || ((entry & TAG) == hash << 32 && holds((int) entry - 1, bytes, at, length))) {
        return (int) entry - 1;
      }
    }
  }

  private long load(long slot) {
    long entry = slots.getLong(slot);
    VarHandle.acquireFence();
    return entry;
  }

  /// The row before `row` that has its value, or [#NO_ROW].
  public int before(int row) {
    return earlier.getInt(4L * row);
  }

  /// Numbers the values in the order in which they came. It sets each row's number in `numbers`,
  /// and lists each value's first row in `firsts`. The column has no null.
  public void numberValues(Rows numbers, Rows firsts) {
    int found = 0;
    for (int row = 0, count = numbers.count(); row < count; row++) {
      int before = before(row);
      // Stores stand in for branches.
      firsts.set(found, row);
      numbers.set(row, found);
      numbers.set(row, numbers.get(before == NO_ROW ? row : before));
      found += before >>> 31;
    }
    firsts.truncate(found);
  }
}
