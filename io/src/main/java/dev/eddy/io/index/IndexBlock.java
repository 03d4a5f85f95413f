package dev.eddy.io.index;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;

/// The bytes of one segment of a stored index. Its entries ascend by hash, then key, then row.
///
/// A u64 count is followed by 16 bytes for each entry, and then by the keys' bytes, end to end. An
/// entry has a u64 hash, a u48 row, and as a u16 where its key starts among those bytes. Keys that
/// are words have no bytes, since their hashes tell them apart.
public final class IndexBlock {
  /// A block ends with the entry that takes it to this size, so every key starts below it.
  public static final int TARGET_BYTES = 1 << 16;

  public static final int HEADER_BYTES = 8;
  public static final int ENTRY_BYTES = 16;
  public static final int ROW_BITS = 48;

  /// So many guesses find a hash, unless keys were chosen to collide.
  private static final int GUESSES = 6;

  private IndexBlock() {}

  /// The number of entries. It checks that they lie within the block.
  public static int count(Span block) {
    long count = block.getLongPadded(0);
    Corrupt.unless(
        count > 0 && count <= mostEntries(block),
        "a block of an index has an impossible number of keys");
    return (int) count;
  }

  static int mostEntries(Span block) {
    return (int) ((block.length() - HEADER_BYTES) / ENTRY_BYTES);
  }

  public static long place(int entry) {
    return HEADER_BYTES + ENTRY_BYTES * (long) entry;
  }

  public static long hash(Span block, int entry) {
    return block.getLong(place(entry));
  }

  public static long row(Span block, int entry) {
    return block.getLong(place(entry) + 8) & Mask.lowBits(ROW_BITS);
  }

  /// Where an entry's key starts in the block. One past the last entry gives the block's end.
  public static long keyOffset(Span block, int count, int entry) {
    return entry == count
        ? block.length()
        : place(count) + (block.getLong(place(entry) + 8) >>> ROW_BITS);
  }

  /// It checks that the key lies within the block.
  public static int keyLength(Span block, int count, int entry) {
    long end = keyOffset(block, count, entry + 1);
    long length = end - keyOffset(block, count, entry);
    Corrupt.unless(length >= 0 && end <= block.length(), "a key lies outside its index's block");
    return (int) length;
  }

  /// Orders an entry against a key that has this hash.
  static int compare(Span block, int count, int entry, KeyBuffer keys, int key, long hash) {
    int order = Long.compareUnsigned(hash(block, entry), hash);
    if (order != 0 || keys.format().isWord()) {
      return order;
    }
    int length = keyLength(block, count, entry);
    long at = keyOffset(block, count, entry);
    return Span.compare(block, at, length, keys.bytes(), keys.offset(key), keys.length(key));
  }

  /// The first entry that is not below a key, or `count`.
  ///
  /// @param below a hash that no entry is under
  /// @param above a hash that no entry is over
  static int firstAtLeast(
      Span block, int count, KeyBuffer keys, int key, long hash, long below, long above) {
    int low = 0;
    int high = count;
    double entriesPerHash = density(count, below, above);
    int guess = (int) ((double) ((hash >>> 1) - (below >>> 1)) * entriesPerHash);
    for (int step = 0; low < high; step++) {
      int entry = step < GUESSES ? Math.clamp(guess, low, high - 1) : (low + high) >>> 1;
      if (compare(block, count, entry, keys, key, hash) < 0) {
        low = entry + 1;
      } else {
        high = entry;
      }
      // Hashes are spread evenly, so their difference tells how far off the guess was.
      guess = entry + (int) ((double) ((hash >>> 1) - (hash(block, entry) >>> 1)) * entriesPerHash);
    }
    return low;
  }

  /// Entries for each two values of a hash, which unlike one fit in a signed difference.
  static double density(int count, long below, long above) {
    return count / ((double) ((above >>> 1) - (below >>> 1)) + 1);
  }
}
