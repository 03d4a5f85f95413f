package dev.eddy.table.index;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.hash.BytesHashTable;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.table.part.Derived;
import dev.eddy.table.part.Part;
import java.util.Arrays;
import java.util.List;

/// An off-heap hash table from keys to the rows of some parts, which it numbers one part after
/// another. One thread fills it, and any may then read it.
///
/// It takes memory a page at a time as keys are added, so no call does much work. In the end a key
/// that is a word takes 24 bytes, and any other 36 bytes more than its length. If any key repeats,
/// each row takes 8 more.
public final class KeyIndex extends Derived {
  public static final long ABSENT = LongHashTable.ABSENT;

  private final List<Part> parts;
  private final long[] starts;
  private final boolean hasWords;

  // Keys are of one kind, so the two share their slots. They give a key's first row.
  private final LongHashTable words;
  private final BytesHashTable strings;

  /// For each row, the next that has its key; and for a key's first row, also its last. Each is an
  /// int, which is 0 if there is none.
  private final PagedBuffer links;

  /// @param mostlyDistinct whether to plan for a key in each row
  /// @throws LimitReachedException if the account has no room for the slots of so many
  public KeyIndex(
      KeyFormat format, List<Part> parts, boolean mostlyDistinct, MemoryAccount memory) {
    this.parts = parts;
    hasWords = format.isWord();
    starts = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).rowCount();
    }
    if (mostlyDistinct) {
      memory.checkRoom(LongHashTable.expectedBytes(rowCount()));
    }
    words =
        mostlyDistinct ? LongHashTable.expecting(memory, rowCount()) : new LongHashTable(memory);
    strings = new BytesHashTable(memory, words);
    links = new PagedBuffer(memory, Long.BYTES);
  }

  List<Part> parts() {
    return parts;
  }

  long rowCount() {
    return starts[parts.size()];
  }

  /// Its number for the first row of one of its parts.
  long start(int part) {
    return starts[part];
  }

  /// Which of its parts has a row. None is empty.
  int partOf(long row) {
    int found = Arrays.binarySearch(starts, row);
    return found >= 0 ? found : -found - 2;
  }

  /// The hash of a key that is not void.
  public long hash(KeyBuffer keys, int key) {
    return hasWords
        ? words.hash(keys.word(key))
        : strings.hash(keys.bytes(), keys.offset(key), keys.length(key));
  }

  /// Reads what searches for keys with these hashes will read, in short loops, so that their cache
  /// misses overlap. The result means nothing.
  public long prefetch(KeyBuffer keys, int from, int count, long[] hashes) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += words.prefetch(hashes[i]);
    }
    for (int i = 0; !hasWords && i < count; i++) {
      sum += strings.prefetchEntry(hashes[i], keys.length(from + i));
    }
    return sum;
  }

  /// The first row of a key with this [#hash], or [#ABSENT].
  public long first(KeyBuffer keys, int key, long hash) {
    return hasWords
        ? words.get(hash)
        : strings.get(keys.bytes(), keys.offset(key), keys.length(key), hash);
  }

  /// The next row that has the key of `row`, or [#ABSENT].
  public long next(long row) {
    int next = row < links.size() ? links.getInt((int) row) : 0;
    return next == 0 ? ABSENT : next;
  }

  /// Adds the key of a row that comes after all those so far. Returns the key's first row if it has
  /// one already, and otherwise [#ABSENT].
  public long add(KeyBuffer keys, int key, long row) {
    long hash = hash(keys, key);
    long first =
        hasWords
            ? words.putIfAbsent(hash, row)
            : strings.putIfAbsent(keys.bytes(), keys.offset(key), keys.length(key), hash, row);
    if (first != ABSENT) {
      link((int) first, row);
    }
    return first;
  }

  private void link(int first, long row) {
    if (row >= Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "an index that is built in memory can repeat keys only in its first 2^31 - 1 rows. Store it in the files");
    }
    links.grow((int) row + 1);
    int last = (int) (links.getLong(first) >>> 32);
    links.setInt(last == 0 ? first : last, (int) row);
    links.setLong(first, row << 32 | links.getInt(first));
  }

  @Override
  protected void free() {
    strings.release();
    links.release();
  }
}
