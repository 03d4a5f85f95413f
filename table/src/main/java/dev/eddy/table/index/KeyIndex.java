package dev.eddy.table.index;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/// An off-heap hash table from the values of one column to their rows. One thread fills it, and any
/// may then read it. It is freed when the last reference goes.
///
/// A slot is a word for its key and a word for its row. An integer is its own word. For bytes, the
/// word holds part of the hash and where a copy of them lies, so a key that is absent seldom costs
/// a comparison. Collisions probe linearly, and at most two thirds of the slots are used.
public final class KeyIndex {
  public static final long ABSENT = -1;

  private static final int SLOT_BYTES = 16;

  // A copy is found by its page and its offset there, in 8-byte units.
  private static final int OFFSET_BITS = 17;
  private static final int PLACE_BITS = 40;
  private static final long PAGE_BYTES = 8L << OFFSET_BITS;
  private static final long FIRST_PAGE_BYTES = 4096;

  private final MemoryAccount memory;
  private final AtomicInteger references = new AtomicInteger(1);

  /// Unknown to whoever chose the keys, so that no choice is slow.
  private final long seed = ThreadLocalRandom.current().nextLong();

  private final GrowableBuffer table;
  private final Span slots;
  private final long capacity;

  /// Copies of keys: each a length and then the bytes.
  private final List<GrowableBuffer> pages = new ArrayList<>();

  private long pageUsed;

  /// Makes room for `keys` keys. The caller holds the first reference.
  public KeyIndex(MemoryAccount memory, long keys) {
    this.memory = memory;
    capacity = Math.min(keys, Long.MAX_VALUE / 64) * 3 / 2 + 1;
    table = new GrowableBuffer(memory);
    slots = table.reserve(SLOT_BYTES * capacity);
    slots.fill(0, SLOT_BYTES * capacity, ABSENT);
  }

  public static boolean supports(Type type) {
    return type.isInteger() || (type.shape() == Shape.VIEWS && type.kind() != Kind.VARIANT);
  }

  private static long mix(long value) {
    long factor = 0x9E3779B97F4A7C15L;
    return Math.multiplyHigh(value, factor) ^ (value * factor);
  }

  /// The hash of an integer key.
  public long hash(long key) {
    return mix(mix(key ^ seed) + seed);
  }

  public long hash(Span bytes, long at, int length) {
    long hash = seed + length;
    for (int done = 0; done < length; done += 8) {
      long word = bytes.getLongPadded(at + done) & Mask.lowBits(8 * Math.min(8, length - done));
      hash = mix(hash ^ word) + seed;
    }
    return mix(hash);
  }

  private long home(long hash) {
    return SLOT_BYTES * Math.unsignedMultiplyHigh(hash, capacity);
  }

  private long following(long slot) {
    return slot + SLOT_BYTES == SLOT_BYTES * capacity ? 0 : slot + SLOT_BYTES;
  }

  /// The row in the first slot that a search for `hash` looks at. Reading it for many keys before
  /// searching for any lets their cache misses overlap.
  public long firstRow(long hash) {
    return slots.getLong(home(hash) + 8);
  }

  /// The slot that holds a key, or else the empty one where it belongs.
  private long slotOf(long key, long hash) {
    long slot = home(hash);
    while (slots.getLong(slot + 8) != ABSENT && slots.getLong(slot) != key) {
      slot = following(slot);
    }
    return slot;
  }

  private long slotOf(Span bytes, long at, int length, long hash) {
    long slot = home(hash);
    while (slots.getLong(slot + 8) != ABSENT
        && !holds(slots.getLong(slot), bytes, at, length, hash)) {
      slot = following(slot);
    }
    return slot;
  }

  private boolean holds(long word, Span bytes, long at, int length, long hash) {
    if ((word ^ hash << PLACE_BITS) >>> PLACE_BITS != 0) {
      return false;
    }
    Span page = pages.get((int) ((word & Mask.lowBits(PLACE_BITS)) >>> OFFSET_BITS)).span();
    long copy = 8 * (word & Mask.lowBits(OFFSET_BITS));
    return page.getInt(copy) == length
        && Span.compare(page, copy + 4, length, bytes, at, length) == 0;
  }

  /// The row of a key with this hash, or [#ABSENT].
  public long find(long key, long hash) {
    return slots.getLong(slotOf(key, hash) + 8);
  }

  public long find(Span bytes, long at, int length, long hash) {
    return slots.getLong(slotOf(bytes, at, length, hash) + 8);
  }

  /// Files a value that is not null under `row`, and returns [#ABSENT]; or, if an equal value has
  /// been filed, returns its row.
  public long add(Vector keys, int index, long row) {
    long slot;
    long word;
    if (keys.type().shape() == Shape.VIEWS) {
      Span bytes = keys.byteSpan(index);
      long at = keys.byteOffset(index);
      int length = keys.byteLength(index);
      long hash = hash(bytes, at, length);
      slot = slotOf(bytes, at, length, hash);
      word = hash << PLACE_BITS | copy(bytes, at, length);
    } else {
      word = keys.longAt(index);
      slot = slotOf(word, hash(word));
    }
    long earlier = slots.getLong(slot + 8);
    if (earlier == ABSENT) {
      slots.setLong(slot, word);
      slots.setLong(slot + 8, row);
    }
    return earlier;
  }

  private long copy(Span bytes, long at, int length) {
    long size = (4L + length + 7) & -8;
    long room = pages.isEmpty() ? 0 : Math.min(pages.getLast().capacity(), PAGE_BYTES);
    if (pageUsed + size > room) {
      pages.add(new GrowableBuffer(memory));
      pages.getLast().reserve(Math.max(size, Math.clamp(2 * room, FIRST_PAGE_BYTES, PAGE_BYTES)));
      pageUsed = 0;
    }
    Span page = pages.getLast().span();
    page.setInt(pageUsed, length);
    page.copyFrom(pageUsed + 4, bytes, at, length);
    long place = (pages.size() - 1L) << OFFSET_BITS | pageUsed / 8;
    pageUsed += size;
    return place;
  }

  /// Takes a further reference, for a caller that has one.
  public KeyIndex retain() {
    references.incrementAndGet();
    return this;
  }

  public void release() {
    if (references.decrementAndGet() == 0) {
      table.release();
      pages.forEach(GrowableBuffer::release);
    }
  }
}
