package dev.eddy.exec.aggregate;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.concurrent.ThreadLocalRandom;

/// An off-heap hash table from longs to ids, with linear probing. One thread at a time.
final class LongIds {
  /// A key, then its id plus one; 0 marks an empty slot.
  private static final int SLOT_BYTES = 12;

  private static final int FIRST_SLOTS = 64;
  private static final int MAX_SLOTS = 1 << 30;

  /// Unknown to whoever made the file, so that no choice of keys is slow.
  private final long seed = ThreadLocalRandom.current().nextLong();

  private Slots table;
  private Slots spare;
  private Span slots = new Span();
  private int capacity;
  private int size;

  LongIds(MemoryAccount memory) {
    table = new Slots(memory, SLOT_BYTES);
    spare = new Slots(memory, SLOT_BYTES);
  }

  static long mix(long value) {
    long factor = 0x9E3779B97F4A7C15L;
    return Math.multiplyHigh(value, factor) ^ (value * factor);
  }

  /// The id of `key`. If it has none, it is given `fresh`.
  int idOf(long key, int fresh) {
    if (size >= capacity >>> 1) {
      grow();
    }
    int mask = capacity - 1;
    for (int slot = (int) ((mix(key ^ seed) * 0xD6E8FEB86659FD93L) >>> 32) & mask;
        ;
        slot = (slot + 1) & mask) {
      long at = (long) SLOT_BYTES * slot;
      int stored = slots.getInt(at + 8);
      if (stored == 0) {
        slots.setLong(at, key);
        slots.setInt(at + 8, fresh + 1);
        size++;
        return fresh;
      }
      if (slots.getLong(at) == key) {
        return stored - 1;
      }
    }
  }

  private void grow() {
    if (capacity == MAX_SLOTS) {
      throw new LimitReachedException("there are more than " + MAX_SLOTS / 2 + " distinct values");
    }
    Span old = slots;
    int oldCapacity = capacity;
    slots = spare.reserve(Math.max(FIRST_SLOTS, 2 * oldCapacity));
    capacity = Math.max(FIRST_SLOTS, 2 * oldCapacity);
    size = 0;
    for (long at = 0; at < (long) SLOT_BYTES * oldCapacity; at += SLOT_BYTES) {
      if (old.getInt(at + 8) != 0) {
        idOf(old.getLong(at), old.getInt(at + 8) - 1);
      }
    }
    Slots emptied = table;
    table = spare;
    spare = emptied;
    spare.release();
  }

  void release() {
    table.release();
    spare.release();
    capacity = 0;
    size = 0;
  }
}
