package dev.eddy.io.index;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;

/// The hash and the Bloom filter of stored indexes. Both are part of the file format, so unlike the
/// engine's other hashes they have no seed. An index is searched by bisection, so keys that are
/// made to collide cost only logarithmic time.
public final class IndexHash {
  /// A filter is an array of *cells* of two words. Each key sets four bits in both words of one.
  public static final int CELL_BYTES = 16;

  static final int KEYS_PER_CELL = 8;

  private IndexHash() {}

  /// SplitMix64's finalizer. No two words have the same hash.
  public static long ofWord(long word) {
    long hash = (word ^ word >>> 30) * 0xBF58476D1CE4E5B9L;
    hash = (hash ^ hash >>> 27) * 0x94D049BB133111EBL;
    return hash ^ hash >>> 31;
  }

  /// Undoes [#ofWord].
  public static long wordOf(long hash) {
    long word = (hash ^ hash >>> 31 ^ hash >>> 62) * 0x319642B2D24D8EC3L;
    word = (word ^ word >>> 27 ^ word >>> 54) * 0x96DE1B173F119089L;
    return word ^ word >>> 30 ^ word >>> 60;
  }

  public static long ofBytes(Span bytes, long at, int length) {
    long hash = ofWord(length);
    for (long done = 0; done < length; done += 8) {
      int bits = 8 * (int) Math.min(length - done, 8);
      hash = ofWord(hash ^ (bytes.getLongPadded(at + done) & Mask.lowBits(bits)));
    }
    return hash;
  }

  public static long cellCount(long keys) {
    return Math.ceilDiv(keys, KEYS_PER_CELL);
  }

  /// Cells ascend with the hashes, so a filter can be written as its keys come.
  public static long cellOf(long hash, long cells) {
    return Math.unsignedMultiplyHigh(hash, cells);
  }

  /// The bits that a hash sets in word 0 or 1 of its cell.
  public static long bitsOf(long hash, int word) {
    long picks = ofWord(hash) >>> (32 * word);
    return 1L << picks | 1L << (picks >>> 6) | 1L << (picks >>> 12) | 1L << (picks >>> 18);
  }

  /// Whether the cell at `at` has all the bits of a hash.
  public static boolean isIn(Span cells, long at, long hash) {
    return ((bitsOf(hash, 0) & ~cells.getLong(at)) | (bitsOf(hash, 1) & ~cells.getLong(at + 8)))
        == 0;
  }
}
