package dev.eddy.encodings.workspace;

import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// Finds the patch on a row in one load, where a search takes several. For each 32 rows it has a
/// word: a bit for each that is patched, and above those the number of patches before them.
///
/// @param patches what it is an index of
/// @param words borrowed from whoever has pinned the array
/// @param next that of the array's other patches
public record PatchIndex(Object patches, Span words, @Nullable PatchIndex next) {
  public static long byteSize(int rows) {
    return placeOf(rows) + 8;
  }

  public static long placeOf(int row) {
    return 8L * (row >>> 5);
  }

  /// Notes patch `number`. Patches come in the order of their rows, into words that start as zeros.
  public void add(int row, int number) {
    long word = words.getLong(placeOf(row));
    words.setLong(placeOf(row), (word == 0 ? (long) number << 32 : word) | 1L << (row & 31));
  }

  /// The number of the patch on `row`, or -1.
  public int find(int row) {
    long word = words.getLong(placeOf(row));
    int upTo = (int) word << ~row;
    return upTo < 0 ? (int) (word >>> 32) + Integer.bitCount(upTo) - 1 : -1;
  }
}
